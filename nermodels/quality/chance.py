"""Chance-corrected agreement on each character's label, "no label" being one of them.

Each coefficient is 1 - observed / expected disagreement: Cohen (1960), Fleiss (1971) and
Krippendorff's nominal alpha. They differ in how they expect people to disagree by chance.
"""

from dataclasses import dataclass

import numpy as np

from nermodels.quality.comparisons import Comparisons, Table
from nermodels.quality.resampling import Estimate, Resampler, estimate


@dataclass(frozen=True, slots=True)
class Coefficients:
    characters: int
    cohen: Estimate  #: with more than two people, both disagreements are summed over the pairs
    fleiss: Estimate
    krippendorff: Estimate


class CharacterTable:
    def __init__(self, comparisons: Comparisons, resampler: Resampler) -> None:
        self._comparisons, self._resampler = comparisons, resampler
        rows = comparisons.characters
        labels = np.union1d(rows["first"], rows["second"])
        self._labels = len(labels)
        self._first = np.searchsorted(labels, rows["first"])
        self._second = np.searchsorted(labels, rows["second"])
        self._count = rows["count"].astype(np.float64)
        self._block = comparisons.for_characters(resampler.block_of_pair)

    def measure(self, couple: Table, sentences: list[int]) -> tuple[Coefficients, list[Estimate]]:
        """Return the coefficients of everyone, and Cohen's kappa of each couple of people."""
        resampler, spread = self._resampler, self._comparisons.for_characters
        couples, observed, expected = self._cohen(spread(couple), sentences)
        pairs = np.bincount(resampler.sentence_rank)[resampler.sentence_rank]
        people = (1 + np.sqrt(1 + 8 * pairs)) / 2

        # Fleiss weighs each character alike, and Krippendorff each person's label for it.
        differing, values, by_chance = self._pooled(spread(1 / pairs))
        characters = round(values[0] / 2)
        fleiss = self._coefficient(differing * values, by_chance, resampler.sentences)
        differing, values, by_chance = self._pooled(spread(1 / (people - 1)))
        alpha = self._coefficient(differing * (values - 1), by_chance, resampler.sentences)
        cohen = self._coefficient(observed, expected, resampler.sentences)
        return Coefficients(characters, cohen, fleiss, alpha), couples

    def _cohen(self, couple: Table, sentences: list[int]) -> tuple[list[Estimate], Table, Table]:
        order = np.argsort(couple.astype(np.min_scalar_type(len(sentences))), kind="stable")
        ends = np.cumsum(np.bincount(couple, minlength=len(sentences)))
        kappas = []
        all_observed = all_expected = self._resampler.resample(np.zeros(self._resampler.blocks))
        for rows, size in zip(np.split(order, ends), sentences, strict=False):
            observed, first, second = self._margins(rows, self._count[rows])
            total = first.sum(axis=0)
            expected = (total**2 - (first * second).sum(axis=0)) / np.maximum(total, 1)
            kappas.append(self._coefficient(observed, expected, size))
            all_observed, all_expected = all_observed + observed, all_expected + expected
        return kappas, all_observed, all_expected

    def _pooled(self, weight: Table) -> tuple[Table, Table, Table]:
        """Of the coincidence matrix: off-diagonal sum, total, and pairs of unlike values."""
        differing, first, second = self._margins(slice(None), self._count * weight)
        margin = first + second
        total = margin.sum(axis=0)
        return 2 * differing, total, (margin * (total - margin)).sum(axis=0)

    def _margins(self, rows: Table | slice, amount: Table) -> tuple[Table, Table, Table]:
        """Resampled characters that differ, and each side's characters by label."""
        tally, resample = self._resampler.tally, self._resampler.resample
        first, second, block = self._first[rows], self._second[rows], self._block[rows]
        return (
            resample(tally(first != second, 2, block, amount)[1]),
            resample(tally(first, self._labels, block, amount)),
            resample(tally(second, self._labels, block, amount)),
        )

    @staticmethod
    def _coefficient(observed: Table, expected: Table, sentences: int) -> Estimate:
        return estimate(expected - observed, expected, sentences)
