"""A score as counts that can be added up."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass

from nermodels.records import Record
from nermodels.spans import Span


@dataclass(frozen=True, slots=True)
class Counts:
    correct: int = 0
    spurious: int = 0
    missed: int = 0

    def __add__(self, other: "Counts") -> "Counts":
        return Counts(
            self.correct + other.correct,
            self.spurious + other.spurious,
            self.missed + other.missed,
        )

    @property
    def precision(self) -> float | None:
        return ratio(self.correct, self.correct + self.spurious)

    @property
    def recall(self) -> float | None:
        return ratio(self.correct, self.correct + self.missed)

    @property
    def f1(self) -> float | None:
        return ratio(2 * self.correct, 2 * self.correct + self.spurious + self.missed)


def ratio(part: float, whole: float) -> float | None:
    return part / whole if whole else None


def compare(gold: Iterable[Hashable], predicted: Iterable[Hashable]) -> Counts:
    wanted, found = set(gold), set(predicted)
    correct = len(wanted & found)
    return Counts(correct, len(found) - correct, len(wanted) - correct)


def count_spans(gold: Iterable[Record], predicted: Iterable[Iterable[Span]]) -> Counts:
    """Count exact matches. A label that a record could not have had is not held against a model."""
    total = Counts()
    for record, spans in zip(gold, predicted, strict=True):
        known = (span for span in spans if span.label not in record.unknown_labels)
        total += compare(record.spans or (), known)
    return total
