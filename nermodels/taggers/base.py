"""`Tagger`: what every trained model can do."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from nermodels.markup import Markup
from nermodels.metrics.counts import count_spans
from nermodels.records import Record
from nermodels.spans import Span, Suggestion
from nermodels.taggers.storage import Manifest, write_model
from nermodels.taggers.windows import batch_by_characters, split_at_breaks

#: Longer texts are tagged in passages, so that memory does not grow with a text's length.
PASSAGE_CHARACTERS = 4_000
BATCH_CHARACTERS = 32_000


@dataclass(frozen=True, slots=True)
class Prediction:
    #: In text order and never overlapping.
    spans: list[Suggestion]
    #: The expected number of wrongly tagged characters.
    uncertainty: float
    #: Every span that the model thinks possible, `spans` included. These may overlap.
    candidates: list[Suggestion]

    @property
    def markup(self) -> Markup:
        """Its spans without their confidences, as scores take them."""
        return Markup([each.span for each in self.spans])

    def renamed(self, names: Mapping[str, str]) -> Prediction:
        spans, candidates = rename_labels(self.spans, names), rename_labels(self.candidates, names)
        return Prediction(spans, self.uncertainty, candidates)


def rename_labels(found: Iterable[Suggestion], names: Mapping[Any, str]) -> list[Suggestion]:
    """Leave out a label that `names` lacks. Where two spans become one, add their confidences."""
    renamed: dict[Span, Suggestion] = {}
    for each in found:
        if each.label in names:
            span, confidence = Span(each.start, each.end, names[each.label]), each.confidence
            if span in renamed:
                confidence = min(1.0, round(confidence + renamed[span].confidence, 3))
            renamed[span] = Suggestion(span.start, span.end, span.label, confidence, each.source)
    return list(renamed.values())


class Tagger(ABC):
    def __init__(self, name: str, labels: Sequence[str]) -> None:
        self.name = name
        #: Features hash the names of labels, so `rename` changes only `labels`.
        self.labels = self.trained_labels = tuple(labels)
        self._names: Mapping[str, str] | None = None

    def rename(self, names: Mapping[str, str]) -> None:
        """Tag with `names[label]` for each trained label, and never with one that it lacks."""
        self._names = names
        self.labels = tuple(sorted({names[old] for old in self.trained_labels if old in names}))

    def tag(self, text: str) -> list[Suggestion]:
        return next(self.predict([text])).spans

    def predict(self, texts: Iterable[str]) -> Iterator[Prediction]:
        """Yield one prediction for each text, in order, reading only a batch ahead."""
        if isinstance(texts, str):
            raise TypeError("predict() takes several texts; use tag() for one")
        for batch in batch_by_characters(texts, BATCH_CHARACTERS):
            extents = [split_at_breaks(text, PASSAGE_CHARACTERS) for text in batch]
            passages = (t[a:b] for t, each in zip(batch, extents, strict=True) for a, b in each)
            parts = batch_by_characters(passages, BATCH_CHARACTERS)
            found = (prediction for part in parts for prediction in self._predict(part))
            for each in extents:
                whole = _join([(start, next(found)) for start, _ in each])
                yield whole if self._names is None else whole.renamed(self._names)

    def f1(self, records: Sequence[Record]) -> float | None:
        """Exact-span F1 on labelled records."""
        predictions = self.predict(record.text for record in records)
        return count_spans(records, (prediction.markup for prediction in predictions)).f1

    def save(self, folder: str | Path) -> None:
        write_model(Path(folder), self.name, self.trained_labels, self._write, self._names)

    @classmethod
    def from_manifest(cls, folder: Path, manifest: Manifest) -> Self:
        """Load what `save` wrote."""
        renamed = manifest.trained_labels
        tagger = cls._read(
            folder, manifest.name, list(renamed or manifest.labels), manifest.settings
        )
        if renamed:
            tagger.rename({old: new for old, new in renamed.items() if new})
        return tagger

    @classmethod
    @abstractmethod
    def _read(
        cls, folder: Path, name: str, labels: Sequence[str], settings: dict[str, Any]
    ) -> Self:
        """Read the files and settings that `_write` wrote."""

    @abstractmethod
    def _write(self, folder: Path) -> dict[str, Any]:
        """Write the model's own files, and return the settings that go in its manifest."""

    @abstractmethod
    def _predict(self, texts: Sequence[str]) -> list[Prediction]:
        """Tag texts of 1 to PASSAGE_CHARACTERS characters."""


def _join(passages: list[tuple[int, Prediction]]) -> Prediction:
    if len(passages) == 1:
        return passages[0][1]
    return Prediction(
        [_moved(span, start) for start, part in passages for span in part.spans],
        sum((part.uncertainty for _, part in passages), 0.0),
        [_moved(span, start) for start, part in passages for span in part.candidates],
    )


def _moved(span: Suggestion, by: int) -> Suggestion:
    return span._replace(start=span.start + by, end=span.end + by)
