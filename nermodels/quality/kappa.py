"""Chance-corrected agreement on each character's label, "no label" being one of them.

Each coefficient is 1 - observed / expected disagreement: Cohen (1960), Fleiss (1971) and
Krippendorff's nominal alpha. They differ in how they expect people to disagree by chance.
"""

from dataclasses import dataclass

import numpy as np

from nermodels.metrics.intervals import RESAMPLES
from nermodels.quality.comparisons import Comparisons, Table
from nermodels.quality.resampling import Estimate, Resampler, estimate

#: Rows in one matrix product. Many small products leave BLAS's threads waiting on a busy machine,
#: and a single one would take memory in proportion to the number of couples.
ROWS_AT_ONCE = 1500


@dataclass(frozen=True, slots=True)
class Coefficients:
    characters: int
    cohen: Estimate  #: with more than two people, both disagreements are summed over the pairs
    fleiss: Estimate
    krippendorff: Estimate


class CharacterTable:
    """The coefficients of some comparisons. Each sum has a value for each resample."""

    def __init__(
        self, comparisons: Comparisons, resampler: Resampler, *, of_rows: bool = False
    ) -> None:
        """With `of_rows`, the things labelled are not characters but the rows of one layer."""
        self._resampler = resampler
        rows = comparisons.spans if of_rows else comparisons.characters
        self._spread = comparisons.for_spans if of_rows else comparisons.for_characters
        labels = np.union1d(rows["first"], rows["second"])
        self._labels = len(labels)
        self._first = np.searchsorted(labels, rows["first"])
        self._second = np.searchsorted(labels, rows["second"])
        self._count = np.ones(len(rows)) if of_rows else rows["count"].astype(np.float64)
        self._block = self._spread(resampler.block_of_pair)

    def measure(self, couple: Table, sentences: list[int]) -> tuple[Coefficients, list[Estimate]]:
        """Return the coefficients of everyone, and Cohen's kappa of each couple of people.

        `couple` gives each pair of readings its couple's number, and `sentences` says how many
        sentences each couple shares.
        """
        resampler, spread = self._resampler, self._spread
        couples, observed, expected = self._cohen(spread(couple), sentences)
        pairs = np.bincount(resampler.sentence_rank)[resampler.sentence_rank]
        people = (1 + np.sqrt(1 + 8 * pairs)) / 2  # since n people make n(n - 1) / 2 pairs

        # Fleiss weighs each character alike, and Krippendorff each person's label for it.
        differing, values, by_chance = self._pooled(spread(1 / pairs))
        characters = round(values[0] / 2)
        fleiss = self._coefficient(differing * values, by_chance, resampler.sentences)
        differing, values, by_chance = self._pooled(spread(1 / (people - 1)))
        alpha = self._coefficient(differing * (values - 1), by_chance, resampler.sentences)
        cohen = self._coefficient(observed, expected, resampler.sentences)
        return Coefficients(characters, cohen, fleiss, alpha), couples

    def cohen(self, couple: Table, sentences: list[int]) -> Estimate:
        """Only everyone's Cohen's kappa. It alone does not need all pairs to label each thing."""
        _, observed, expected = self._cohen(self._spread(couple), sentences)
        return self._coefficient(observed, expected, self._resampler.sentences)

    def _cohen(self, couple: Table, sentences: list[int]) -> tuple[list[Estimate], Table, Table]:
        kappas: list[Estimate] = []
        all_observed = all_expected = np.zeros(RESAMPLES + 1)
        step = 1 + ROWS_AT_ONCE // (2 * self._labels + 1)
        for start in range(0, len(sentences), step):
            sizes = sentences[start : start + step]
            rows = np.flatnonzero((couple >= start) & (couple < start + step))
            observed, first, second = self._margins(
                rows, self._count[rows], couple[rows] - start, len(sizes)
            )
            total = first.sum(axis=1)
            expected = (total**2 - (first * second).sum(axis=1)) / np.maximum(total, 1)
            kappas += map(self._coefficient, observed, expected, sizes, strict=True)
            all_observed = all_observed + observed.sum(axis=0)
            all_expected = all_expected + expected.sum(axis=0)
        return kappas, all_observed, all_expected

    def _pooled(self, weight: Table) -> tuple[Table, Table, Table]:
        """Of the coincidence matrix: off-diagonal sum, total, and pairs of unlike values."""
        (differing,), (first,), (second,) = self._margins(slice(None), self._count * weight, 0, 1)
        margin = first + second
        total = margin.sum(axis=0)
        return 2 * differing, total, (margin * (total - margin)).sum(axis=0)

    def _margins(
        self, rows: Table | slice, amount: Table, group: Table | int, groups: int
    ) -> tuple[Table, Table, Table]:
        """For each group, resampled: the characters that differ, and each side's by label."""
        tally, labels = self._resampler.tally, self._labels
        first, second, block = self._first[rows], self._second[rows], self._block[rows]
        width = 2 * labels + 1
        cells = (
            (np.zeros_like(first), amount * (first != second)),
            (1 + first, amount),
            (1 + labels + second, amount),
        )
        tallies = [tally(group * width + cell, groups * width, block, n) for cell, n in cells]
        sums = self._resampler.resample(np.sum(tallies, axis=0)).reshape(groups, width, -1)
        return sums[:, 0], sums[:, 1 : 1 + labels], sums[:, 1 + labels :]

    @staticmethod
    def _coefficient(observed: Table, expected: Table, sentences: int) -> Estimate:
        return estimate(expected - observed, expected, sentences)
