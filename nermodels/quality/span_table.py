"""Pairwise F1 over any grouping of the comparisons."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from nermodels.facts import FactKind
from nermodels.metrics.intervals import wilson_f1_interval
from nermodels.quality.comparisons import NO_LABEL, Comparisons, Table
from nermodels.quality.resampling import Estimate, Resampler, estimate


@dataclass(frozen=True, slots=True)
class SpanAgreement:
    """Micro F1 over every pair of readings, as in YEDDA."""

    sentences: int
    spans: int  #: both people's spans in each pair, added up
    exact: Estimate  #: same offsets and label
    boundary: Estimate  #: same offsets, any label


@dataclass(frozen=True, slots=True)
class ConfusedLabels[L: (str, int) = str]:
    first: L
    second: L
    count: int


class SpanTable:
    """Agreement on spans, or on the layer that the comparisons were narrowed to."""

    def __init__(self, comparisons: Comparisons) -> None:
        if comparisons.layer is None:
            comparisons = comparisons.of_layer(FactKind.SPAN)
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

    def by_couple(self) -> dict[tuple[int, int], SpanAgreement]:
        pairs = self._comparisons.pairs
        measured = self.by(couple_key(pairs["first"], pairs["second"]))
        return {couple_of(key): agreement for key, agreement in measured.items()}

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
        sentences = count_distinct(group, resampler.sentence_rank[pair], len(keys))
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


def count_distinct(group: Table, value: Table, groups: int) -> Table:
    """How many different values each group has."""
    cells = np.sort((group.astype(np.int64) << 32) | value)
    return np.bincount(cells[np.diff(cells, prepend=-1) != 0] >> 32, minlength=groups)


def couple_key(a: Table, b: Table) -> Table:
    """Two 32-bit numbers as one, the same in either order."""
    key: Table = (np.minimum(a, b).astype(np.int64) << 32) | np.maximum(a, b)
    return key


def couple_of(key: int) -> tuple[int, int]:
    """The inverse of `couple_key`."""
    return divmod(key, 1 << 32)


def confused_labels[L: (str, int)](
    spans: Table, label: Callable[[int], L]
) -> list[ConfusedLabels[L]]:
    both = (spans["first"] != NO_LABEL) & (spans["second"] != NO_LABEL)
    rows = spans.compress(both & (spans["first"] != spans["second"]))
    keys, counts = np.unique(couple_key(rows["first"], rows["second"]), return_counts=True)
    ranked = sorted(zip(keys.tolist(), counts.tolist(), strict=True), key=lambda row: -row[1])
    couples = ((couple_of(key), count) for key, count in ranked)
    return [ConfusedLabels(label(a), label(b), count) for (a, b), count in couples]
