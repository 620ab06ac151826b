"""Bootstrap intervals for the many figures of one agreement report."""

from dataclasses import dataclass

import numpy as np

from nermodels.metrics.intervals import RESAMPLES, Interval
from nermodels.quality.comparisons import Table

BLOCKS = 200


@dataclass(frozen=True, slots=True)
class Estimate:
    value: float | None  #: None where the figure is not defined
    interval: Interval | None  #: 95%; None where there are too few sentences to resample


class Resampler:
    """Deals sentences into blocks and resamples those, so that cost does not grow with the corpus.

    Up to BLOCKS sentences, each is a block of its own and this is the plain bootstrap.
    """

    def __init__(self, sentence_of_pair: Table) -> None:
        sentences, self.sentence_rank = np.unique(sentence_of_pair, return_inverse=True)
        self.sentences = len(sentences)
        self.blocks = max(1, min(BLOCKS, self.sentences))
        random = np.random.default_rng(0)
        self.block_of_pair = random.permutation(self.sentences)[self.sentence_rank] % self.blocks
        draws = random.multinomial(self.blocks, [1 / self.blocks] * self.blocks, RESAMPLES)
        self._draws = np.vstack([np.ones(self.blocks), draws]).T

    def tally(self, group: Table, groups: int, block: Table, amount: Table | None = None) -> Table:
        """Sum rows into an array of [group, block]."""
        sums = np.bincount(group * self.blocks + block, amount, groups * self.blocks)
        return sums.reshape(groups, self.blocks).astype(np.float64, copy=False)

    def resample(self, tally: Table) -> Table:
        """Turn [..., block] into [..., sample]. Sample 0 is the data as it is."""
        sums: Table = tally.reshape(-1, self.blocks) @ self._draws
        return sums.reshape(*tally.shape[:-1], RESAMPLES + 1)


def estimate(part: Table, whole: Table, sentences: int) -> Estimate:
    """The ratio of two resampled sums."""
    defined = whole > 1e-9
    if not defined[0]:
        return Estimate(None, None)
    ratios = part[defined] / whole[defined]
    if sentences < 2:
        return Estimate(float(ratios[0]), None)
    ordered, tail = np.sort(ratios), len(ratios) // 40
    return Estimate(float(ratios[0]), (float(ordered[tail]), float(ordered[-1 - tail])))
