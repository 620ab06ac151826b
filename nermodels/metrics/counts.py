"""Comparing markup: true positives, false positives and misses, as counts that add up."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass

from nermodels.facts import FactKind, facts_by_kind, facts_on
from nermodels.markup import Markup
from nermodels.metrics.unknown import without_unknown
from nermodels.records import Record
from nermodels.spans import Span, Suggestion

#: What was predicted for one record: whole markup, or only its spans.
Predicted = Markup | Iterable[Span | Suggestion]


@dataclass(frozen=True, slots=True)
class Counts:
    correct: int = 0
    spurious: int = 0
    missed: int = 0

    def __add__(self, other: Counts) -> Counts:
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


@dataclass(frozen=True, slots=True)
class LayerCounts:
    """Counts for each layer of markup."""

    spans: Counts = Counts()
    attributes: Counts = Counts()
    codes: Counts = Counts()
    relations: Counts = Counts()
    categories: Counts = Counts()


def ratio(part: float, whole: float) -> float | None:
    return part / whole if whole else None


def compare(gold: Iterable[Hashable], predicted: Iterable[Hashable]) -> Counts:
    """Compare two sets of facts."""
    wanted, found = frozenset(gold), frozenset(predicted)
    correct = len(wanted & found)
    return Counts(correct, len(found) - correct, len(wanted) - correct)


def compare_markup[L: (str, int)](gold: Markup[L], predicted: Markup[L]) -> LayerCounts:
    """Compare the facts of each layer.

    Attributes, codes and relations count only on spans that both sides have, so that one wrong
    boundary is one difference.
    """
    if not (gold.layers() or predicted.layers()):  # flat spans are their own facts
        return LayerCounts(compare(gold.spans, predicted.spans))
    matched = gold.bare_spans() & predicted.bare_spans()
    wanted, found = (facts_by_kind(facts_on(each.facts(), matched)) for each in (gold, predicted))
    return LayerCounts(*(compare(wanted[kind], found[kind]) for kind in FactKind))


def comparable_markup(record: Record, predicted: Predicted) -> Markup:
    """The prediction as markup, without labels that did not exist when `record` was labelled."""
    if not isinstance(predicted, Markup):
        predicted = Markup(
            [s if isinstance(s, Span) else Span(s.start, s.end, s.label) for s in predicted]
        )
    return without_unknown(predicted, record.unknown_labels, beside=record.markup or predicted)


def count_spans(gold: Iterable[Record], predicted: Iterable[Predicted]) -> Counts:
    """Count exact matches of spans. A record that is not labelled counts as having none."""
    total = Counts()
    for record, found in zip(gold, predicted, strict=True):
        total += compare_markup(record.markup or Markup(), comparable_markup(record, found)).spans
    return total
