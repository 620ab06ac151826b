"""The few records that a preview shows."""

from math import ceil
from typing import Any

from msgspec.structs import asdict

from annotator.exchange.importing.label_mapping import LabelMapping
from nermodels.formats.report import Place
from nermodels.layers import Layer
from nermodels.markup import Markup
from nermodels.records import Record
from nermodels.spans import Span

SAMPLES_SHOWN = 4
#: Samples are kept from the first ten files or so, and the few that are shown are spread over them.
_SAMPLES_KEPT = 10 * SAMPLES_SHOWN
_SAMPLE_LENGTH = 160


class Samples:
    def __init__(self, mapping: LabelMapping) -> None:
        self._mapping = mapping
        self._kept: list[dict[str, Any]] = []
        self._left_in_file = 0
        #: The first sample that shows each layer.
        self._of_layer: dict[Layer, dict[str, Any]] = {}

    def start_file(self) -> None:
        self._left_in_file = min(SAMPLES_SHOWN, _SAMPLES_KEPT - len(self._kept))

    def offer(self, record: Record, place: Place) -> None:
        markup = record.markup
        if self._left_in_file and markup != Markup():
            self._left_in_file -= 1
            self._kept.append(self._describe(record, place))
        if self._mapping.has_layers and markup and markup.layers() - self._of_layer.keys():
            for layer in _within_sample(markup).layers() - self._of_layer.keys():
                self._of_layer[layer] = self._describe(record, place)

    def chosen(self) -> list[dict[str, Any]]:
        """One for each layer, and then others."""
        of_layers = [self._of_layer[layer] for layer in Layer if layer in self._of_layer]
        spread = self._kept[:: ceil(len(self._kept) / SAMPLES_SHOWN) or 1]
        offered = [*of_layers, *spread]
        distinct = [each for index, each in enumerate(offered) if each not in offered[:index]]
        return distinct[: max(SAMPLES_SHOWN, len(of_layers))]

    def _describe(self, record: Record, place: Place) -> dict[str, Any]:
        text = record.text
        markup = record.markup or Markup([suggestion.span for suggestion in record.suggestions])
        markup = _within_sample(self._mapping.resolve(markup))
        layers = {
            "relations": [asdict(relation) for relation in markup.relations],
            "categories": sorted(markup.categories),
        }
        return {
            "text": text[:_SAMPLE_LENGTH] + "…" * (len(text) > _SAMPLE_LENGTH),
            "spans": [_describe_span(span) for span in markup.spans],
            **{name: marks for name, marks in layers.items() if marks},
            "suggested": record.markup is None,
            "place": place.message,
        }


def _within_sample(markup: Markup) -> Markup:
    return markup.with_spans(span for span in markup.spans if span.end <= _SAMPLE_LENGTH)


def _describe_span(span: Span) -> dict[str, Any]:
    layers = {"attributes": span.attributes, "codes": span.codes}
    row = {"start": span.start, "end": span.end, "label": span.label}
    return row | {name: sorted(marks) for name, marks in layers.items() if marks}
