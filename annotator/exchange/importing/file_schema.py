"""What an upload shows of a schema, in its records or in brat's `annotation.conf`."""

from collections import Counter

from annotator.exchange.importing.label_mapping import LabelMapping, LabelName
from nermodels.formats.report import Place
from nermodels.formats.schema import Schema
from nermodels.layers import SWITCH_NAMES, LabelKind
from nermodels.markup import Markup

#: A label, and the span label that takes it or the two that it joins.
type Use = tuple[LabelKind, str, tuple[str, ...]]


class FileSchema:
    """It names labels as they are stored: see `KindMapping`."""

    def __init__(self, mapping: LabelMapping) -> None:
        self._mapping = mapping
        #: How many marks each use has. One that is only declared has none.
        self.uses: Counter[Use] = Counter()
        #: How many records have more than one category.
        self.several_categories = 0
        #: How many spans have each code, and where the first is.
        self.codes: Counter[str] = Counter()
        self.code_places: dict[str, Place] = {}
        #: The labels that a configuration declares; those of them that go with any span label;
        #: and the values that it makes defaults.
        self.declared: set[LabelName] = set()
        self.unrestricted: set[LabelName] = set()
        self.defaults: set[LabelName] = set()

    def add(self, markup: Markup, place: Place) -> None:
        spans, uses = markup.spans, self.uses
        for span in spans:
            for value in span.attributes:
                uses[LabelKind.ATTRIBUTE, value, (span.label,)] += 1
            for code in span.codes:
                uses[LabelKind.CODES, SWITCH_NAMES[LabelKind.CODES], (span.label,)] += 1
                self.codes[code] += 1
                self.code_places.setdefault(code, place)
        for r in markup.relations:
            uses[LabelKind.RELATION, r.label, (spans[r.head].label, spans[r.tail].label)] += 1
        self.several_categories += len(markup.categories) > 1

    def declare(self, schema: Schema, place: Place, *, creates: bool) -> None:
        """Take in a configuration. Unless the import `creates` labels, new ones are passed over."""
        span_names = self._mapping.spans.stored_as
        for label in sorted(schema, key=lambda label: label.kind != LabelKind.SPAN):
            kind, mapping = label.kind, self._mapping.of_kind[label.kind]
            is_possible = creates or not mapping.is_new(mapping.target_of(label.name))
            if not (is_possible and mapping.learn(label.name, place)):
                continue
            stored = LabelName(kind, mapping.stored_as[label.name])
            self.declared.add(stored)
            if label.is_default:
                self.defaults.add(stored)
            if label.applies_to is None and label.pairs is None:
                self.unrestricted.add(stored)
            for ends in [*(label.pairs or ()), *((name,) for name in label.applies_to or ())]:
                if all(end in span_names for end in ends):
                    self.uses[kind, stored.name, tuple(span_names[end] for end in ends)] += 0
