"""What every model learns from, and what it can do once trained."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

from nermodels.metrics.counts import count_spans
from nermodels.records import Record
from nermodels.spans import Suggestion
from nermodels.taggers.storage import write_model
from nermodels.taggers.windows import batched, cut

#: Longer texts are tagged in passages, so that memory does not grow with a text's length.
PASSAGE = 4_000
BATCH_CHARACTERS = 32_000


@dataclass(frozen=True, slots=True)
class Prediction:
    #: In text order and never overlapping.
    spans: list[Suggestion]
    #: The expected number of wrongly tagged characters.
    uncertainty: float
    #: Every span that the model thinks possible, `spans` included. These may overlap.
    candidates: list[Suggestion]


@dataclass(frozen=True, slots=True)
class Progress:
    """`loss` (for each character) and `dev_f1` are given only as an epoch ends."""

    fraction: float
    epoch: int
    loss: float | None = None
    dev_f1: float | None = None


def part_of(
    report: Callable[[Progress], None], start: float, end: float
) -> Callable[[Progress], None]:
    """Report a stage's progress as a stretch of the whole run's."""
    return lambda now: report(replace(now, fraction=start + now.fraction * (end - start)))


@dataclass(frozen=True)
class Lesson:
    """Everything that one training run is given. `nermodels.train` describes the fields."""

    name: str
    labels: Sequence[str]
    records: Sequence[Record]
    dev: Sequence[Record]
    unlabelled: Iterable[str]
    terms: Sequence[str]
    seed: int
    encoder: str | None
    vectors: Path | None
    epochs: int | None
    warm_start: "Tagger | None"
    report: Callable[[Progress], None]


class Tagger(ABC):
    def __init__(self, name: str, labels: Sequence[str]) -> None:
        self.name = name
        self.labels = tuple(labels)

    def tag(self, text: str) -> list[Suggestion]:
        return next(self.predict([text])).spans

    def predict(self, texts: Iterable[str]) -> Iterator[Prediction]:
        """Yield one prediction for each text, in order, reading only a batch ahead."""
        if isinstance(texts, str):
            raise TypeError("predict() takes several texts; use tag() for one")
        for batch in batched(texts, BATCH_CHARACTERS):
            cuts = [cut(text, PASSAGE) for text in batch]
            passages = (t[a:b] for t, each in zip(batch, cuts, strict=True) for a, b in each)
            found = (p for part in batched(passages, BATCH_CHARACTERS) for p in self._predict(part))
            for each in cuts:
                yield _join([(start, next(found)) for start, _ in each])

    def f1(self, records: Sequence[Record]) -> float | None:
        """Exact-span F1 on labelled records."""
        predictions = self.predict(record.text for record in records)
        return count_spans(records, ([s.span for s in p.spans] for p in predictions)).f1

    def save(self, folder: str | Path) -> None:
        write_model(Path(folder), self.name, self.labels, self._write)

    @classmethod
    @abstractmethod
    def learn(cls, lesson: Lesson) -> Self: ...

    @classmethod
    @abstractmethod
    def read(cls, folder: Path, name: str, labels: Sequence[str], settings: dict[str, Any]) -> Self:
        """Undo `_write`."""

    @abstractmethod
    def _write(self, folder: Path) -> dict[str, Any]:
        """Write the model's own files, and return the settings that go in its manifest."""

    @abstractmethod
    def _predict(self, texts: Sequence[str]) -> list[Prediction]:
        """Tag texts of 1 to PASSAGE characters."""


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
