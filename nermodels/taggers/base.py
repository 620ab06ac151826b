"""What every model learns from, and what it can do once trained."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple, Self

from nermodels.messages import Message, UserError
from nermodels.metrics.counts import count_spans
from nermodels.records import Record
from nermodels.spans import Span, Suggestion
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

    def renamed(self, names: Mapping[str, str]) -> "Prediction":
        spans, candidates = rename_labels(self.spans, names), rename_labels(self.candidates, names)
        return Prediction(spans, self.uncertainty, candidates)


def rename_labels(found: Iterable[Suggestion], names: Mapping[Any, str]) -> list[Suggestion]:
    """A label that `names` lacks is left out. Where two become one, their chances add up."""
    renamed: dict[Span, Suggestion] = {}
    for start, end, label, confidence, source in found:
        if label in names:
            span = Span(start, end, names[label])
            if span in renamed:
                confidence = min(1.0, round(confidence + renamed[span].confidence, 3))
            renamed[span] = Suggestion(*span, confidence, source)
    return list(renamed.values())


class EncoderError(UserError):
    """A pretrained encoder is unusable. The site and the commands add where to choose another."""


class Download(NamedTuple):
    """Bytes of the file that is being fetched. Both are 0 until the hub answers."""

    done: int
    total: int

    @property
    def share(self) -> float:
        """The small files that come before the weights count for nothing."""
        return self.done / self.total if self.total > 2e6 else 0

    def describe(self) -> Message:
        size = f"{self.done / 1e6:,.0f} / {self.total / 1e6:,.0f} MB"
        if not self.share:
            return Message("Downloading the encoder", "正在下载编码器")
        return Message(f"Downloading the encoder: {size}", f"正在下载编码器：{size}")


@dataclass(frozen=True, slots=True)
class Progress:
    """`loss` (for each character) and `dev_f1` are given only as an epoch ends."""

    fraction: float
    epoch: int
    loss: float | None = None
    dev_f1: float | None = None
    #: Given only while an encoder is being downloaded.
    download: Download | None = None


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
        #: A model's features hash its labels' names, so it keeps them when they are renamed.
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
        for batch in batched(texts, BATCH_CHARACTERS):
            cuts = [cut(text, PASSAGE) for text in batch]
            passages = (t[a:b] for t, each in zip(batch, cuts, strict=True) for a, b in each)
            found = (p for part in batched(passages, BATCH_CHARACTERS) for p in self._predict(part))
            for each in cuts:
                whole = _join([(start, next(found)) for start, _ in each])
                yield whole if self._names is None else whole.renamed(self._names)

    def f1(self, records: Sequence[Record]) -> float | None:
        """Exact-span F1 on labelled records."""
        predictions = self.predict(record.text for record in records)
        return count_spans(records, ([s.span for s in p.spans] for p in predictions)).f1

    def save(self, folder: str | Path) -> None:
        write_model(Path(folder), self.name, self.trained_labels, self._write, self._names)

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
