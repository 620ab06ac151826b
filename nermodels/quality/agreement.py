"""Inter-annotator agreement: pairwise F1, the kappas, and what people disagree about."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple

import numpy as np

from nermodels.metrics.intervals import wilson_f1_interval
from nermodels.quality.comparisons import (
    NO_LABEL,
    Comparisons,
    Pair,
    Reading,
    Table,
    compare_sentence,
)
from nermodels.quality.differences import KINDS
from nermodels.quality.items import Item
from nermodels.quality.kappa import CharacterTable, Coefficients
from nermodels.quality.resampling import Estimate, Resampler, estimate

TOP_TERMS = 20
#: Takes the second number out of a `_couple_key`.
_LOW = (1 << 32) - 1


@dataclass(frozen=True, slots=True)
class SpanAgreement:
    """Micro F1 over every pair of readings, as in YEDDA."""

    sentences: int
    spans: int  #: both people's spans in each pair, added up
    exact: Estimate  #: same offsets and label
    boundary: Estimate  #: same offsets, any label


@dataclass(frozen=True, slots=True)
class Couple[L: (str, int) = str]:
    """Two people, and their agreement on the sentences that they share."""

    first: L
    second: L
    agreement: SpanAgreement
    cohen: Estimate


@dataclass(frozen=True, slots=True)
class ConfusedLabels[L: (str, int) = str]:
    first: L
    second: L
    count: int


@dataclass(frozen=True, slots=True)
class DisputedTerm:
    term: str
    sentences: int


@dataclass(frozen=True)
class Agreement[L: (str, int) = str]:
    """People and labels are given by name for files, and by id in the site."""

    overall: SpanAgreement
    by_character: Coefficients
    couples: list[Couple[L]]  #: those who share a sentence; for the others nothing is defined
    by_person: dict[L, SpanAgreement]  #: against everyone else
    by_label: dict[L, SpanAgreement]
    differences: dict[str, int]
    confused_labels: list[ConfusedLabels[L]]
    disputed_terms: list[DisputedTerm]


class SpanTable:
    """Span agreement over any grouping of the comparisons."""

    def __init__(self, comparisons: Comparisons) -> None:
        self._comparisons = comparisons
        self.resampler = Resampler(comparisons.pairs["sentence"])
        size = len(comparisons.pairs)
        self._pair = comparisons.for_spans(np.arange(size))
        first, second = comparisons.spans["first"], comparisons.spans["second"]
        self._exact, self._same_offsets = (
            first == second,
            (first != NO_LABEL) & (second != NO_LABEL),
        )
        # Of each span row: its spans, those that match exactly, and those that match in offsets.
        amounts = (1.0 + self._same_offsets, 2.0 * self._exact, 2.0 * self._same_offsets)
        self._of_pairs = [np.bincount(self._pair, amount, size) for amount in amounts]

    def by_person(self) -> dict[int, SpanAgreement]:
        """Each person against everyone else."""
        return self.by(self._comparisons.pairs["first"], self._comparisons.pairs["second"])

    def overall(self) -> SpanAgreement:
        nothing = SpanAgreement(0, 0, Estimate(None, None), Estimate(None, None))
        return self.by(np.zeros(len(self._comparisons.pairs), dtype=int)).get(0, nothing)

    def by(self, *keys: Table) -> dict[int, SpanAgreement]:
        """Group by columns that give each pair of readings a key. A pair counts under each."""
        pair = np.tile(np.arange(len(self._comparisons.pairs)), len(keys))
        amounts = [amount[pair] for amount in self._of_pairs]
        return self._measure(np.concatenate(keys), pair, amounts)

    def by_label(self) -> dict[int, SpanAgreement]:
        spans = self._comparisons.spans
        labels = np.concatenate([spans["first"], spans["second"]])
        marked = labels != NO_LABEL
        pair, exact, same_offsets = (
            np.tile(a, 2)[marked] for a in (self._pair, self._exact, self._same_offsets)
        )
        return self._measure(labels[marked], pair, [np.ones(len(pair)), exact, same_offsets])

    def _measure(self, key: Table, pair: Table, amounts: list[Table]) -> dict[int, SpanAgreement]:
        resampler = self.resampler
        keys = np.unique(key)
        group, block = np.searchsorted(keys, key), resampler.block_of_pair[pair]
        tallies = np.stack([resampler.tally(group, len(keys), block, a) for a in amounts], axis=1)
        sentences = _count_distinct(group, resampler.sentence_rank[pair], len(keys))
        return {
            name: SpanAgreement(
                size, round(spans[0]), _f1(exact, spans, size), _f1(same_offsets, spans, size)
            )
            for name, size, (spans, exact, same_offsets) in zip(
                keys.tolist(), sentences.tolist(), resampler.resample(tallies), strict=True
            )
        }


def _f1(matching: Table, spans: Table, sentences: int) -> Estimate:
    f1 = estimate(matching, spans, sentences)
    if f1.interval and f1.value in (0, 1):
        # Every resample is all right or all wrong too, and so claims certainty from a few spans.
        matched = float(matching[0]) / 2
        return Estimate(f1.value, wilson_f1_interval(matched, float(spans[0]) - matched))
    return f1


def _count_distinct(group: Table, value: Table, groups: int) -> Table:
    """How many different values each group has."""
    cells = np.sort((group.astype(np.int64) << 32) | value)
    return np.bincount(cells[np.diff(cells, prepend=-1) != 0] >> 32, minlength=groups)


def measure_agreement[L: (str, int)](
    comparisons: Comparisons,
    *,
    text_of: Callable[[int], str],
    person: Callable[[int], L],
    label: Callable[[int], L],
) -> Agreement[L]:
    """The functions turn the numbers that were compared back into texts and names."""
    pairs, spans = comparisons.pairs, comparisons.spans
    table = SpanTable(comparisons)
    couple = _couple_key(pairs["first"], pairs["second"])
    by_couple = table.by(couple)
    coefficients, kappas = CharacterTable(comparisons, table.resampler).measure(
        np.searchsorted(list(by_couple), couple), [a.sentences for a in by_couple.values()]
    )
    kinds = np.bincount(spans["kind"][spans["term"] != 0], minlength=len(KINDS))
    return Agreement(
        overall=table.overall(),
        by_character=coefficients,
        couples=[
            Couple(person(key >> 32), person(key & _LOW), agreement, kappa)
            for (key, agreement), kappa in zip(by_couple.items(), kappas, strict=True)
        ],
        by_person={person(k): a for k, a in table.by_person().items()},
        by_label={label(k): a for k, a in table.by_label().items()},
        differences=dict(zip(KINDS, kinds.tolist(), strict=True)),
        confused_labels=_confused_labels(spans, label),
        disputed_terms=_disputed_terms(comparisons, table.resampler, text_of),
    )


class ComparedItems[L: (str, int) = str](NamedTuple):
    """Comparisons, with the people and labels that their numbers stand for."""

    comparisons: Comparisons
    people: dict[int, str]
    labels: dict[int, L]


def compare_items[L: (str, int)](items: Sequence[Item[L]]) -> ComparedItems[L]:
    names = dict.fromkeys(name for item in items for name in item.readings)
    used = {label for item in items for each in item.readings.values() for label in each.labels()}
    people, labels = dict(enumerate(names, 1)), dict(enumerate(sorted(used), 1))
    label_numbers = {label: number for number, label in labels.items()}
    person_numbers = {name: number for number, name in people.items()}
    packed = []
    for number, item in enumerate(items):
        readings = [
            Reading(
                person_numbers[name],
                item.readings[name].without(item.unknown_labels).map_labels(label_numbers),
            )
            for name in sorted(item.readings, key=person_numbers.__getitem__)
        ]
        pairs = (Pair(first, second) for first, second in combinations(readings, 2))
        packed.append(compare_sentence(number, item.text, pairs))
    return ComparedItems(Comparisons.join(packed), people, labels)


def measure_items(items: Sequence[Item]) -> Agreement:
    compared = compare_items(items)
    return measure_agreement(
        compared.comparisons,
        text_of=lambda number: items[number].text,
        person=compared.people.__getitem__,
        label=compared.labels.__getitem__,
    )


def _couple_key(a: Table, b: Table) -> Table:
    """Two 32-bit numbers as one, the same in either order."""
    key: Table = (np.minimum(a, b).astype(np.int64) << 32) | np.maximum(a, b)
    return key


def _confused_labels[L: (str, int)](
    spans: Table, label: Callable[[int], L]
) -> list[ConfusedLabels[L]]:
    rows = spans.compress(spans["kind"] == KINDS.index("label"))
    keys, counts = np.unique(_couple_key(rows["first"], rows["second"]), return_counts=True)
    ranked = sorted(zip(keys.tolist(), counts.tolist(), strict=True), key=lambda row: -row[1])
    return [ConfusedLabels(label(key >> 32), label(key & _LOW), count) for key, count in ranked]


def _disputed_terms(
    comparisons: Comparisons, resampler: Resampler, text_of: Callable[[int], str]
) -> list[DisputedTerm]:
    disputed = (comparisons.spans["term"] != 0) & (
        comparisons.spans["kind"] != KINDS.index("agreed")
    )
    rows = comparisons.spans.compress(disputed)
    pair = comparisons.for_spans(np.arange(len(comparisons.pairs)))[disputed]
    _, example, term = np.unique(rows["term"], return_index=True, return_inverse=True)
    sentences = _count_distinct(term, resampler.sentence_rank[pair], len(example))
    terms = []
    for index in np.argsort(-sentences, kind="stable")[:TOP_TERMS]:
        row = example[index]
        text = text_of(int(comparisons.pairs["sentence"][pair[row]]))
        terms.append(
            DisputedTerm(text[rows["start"][row] : rows["end"][row]], int(sentences[index]))
        )
    return terms
