"""Scores with 95% bootstrap intervals. Sentences are resampled, as their spans are correlated."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from nermodels.metrics.counts import Counts

RESAMPLES = 1000

Interval = tuple[float, float]


@dataclass(frozen=True, slots=True)
class Score:
    """Figures run from 0 to 1, and are None where there is nothing to measure."""

    correct: int
    spurious: int
    missed: int
    precision: float | None
    recall: float | None
    f1: float | None
    precision_interval: Interval | None = None
    recall_interval: Interval | None = None
    f1_interval: Interval | None = None


def counts_to_score(
    counts: Counts,
    precision: Interval | None = None,
    recall: Interval | None = None,
    f1: Interval | None = None,
) -> Score:
    figures = (counts.precision, counts.recall, counts.f1)
    return Score(counts.correct, counts.spurious, counts.missed, *figures, precision, recall, f1)


def score_sentences(sentences: Mapping[Counts, int]) -> Score:
    """Score sentences, given how many of them had each outcome."""
    outcomes = sorted((c.correct, c.spurious, c.missed, n) for c, n in sentences.items() if n)
    table = np.array(outcomes, dtype=np.int64).reshape(-1, 4)
    rows, weights = table[:, :3], table[:, 3]
    total = Counts(*(weights @ rows).tolist())
    if weights.sum() < 2:
        return counts_to_score(total)
    if not total.correct or not total.spurious + total.missed:
        return _unvarying_score(total)
    correct, spurious, missed = resample_sums(rows, weights).T
    return counts_to_score(
        total,
        ratio_interval(correct, correct + spurious),
        ratio_interval(correct, correct + missed),
        ratio_interval(2 * correct, 2 * correct + spurious + missed),
    )


def _unvarying_score(total: Counts) -> Score:
    """For all right or all wrong, where a bootstrap would claim certainty from a few spans."""
    correct, spurious, missed = total.correct, total.spurious, total.missed
    return counts_to_score(
        total,
        wilson_interval(correct, correct + spurious),
        wilson_interval(correct, correct + missed),
        wilson_f1_interval(correct, correct + spurious + missed),
    )


def wilson_f1_interval(matched: float, distinct: float) -> Interval | None:
    """F1 is 2J / (1 + J), where J is the plain share of all distinct spans that both sides have."""
    jaccard = wilson_interval(matched, distinct)
    return jaccard and (2 * jaccard[0] / (1 + jaccard[0]), 2 * jaccard[1] / (1 + jaccard[1]))


def resample_sums(rows: NDArray[np.number], weights: NDArray[np.int64]) -> NDArray[np.float64]:
    """Column sums of each resample, where row `i` stands for `weights[i]` like units.

    Drawing how often each distinct row occurs is the plain bootstrap at a cost that does not grow
    with the corpus. The seed is fixed so that the same data always gives the same report.
    """
    size = int(weights.sum())
    draws = np.random.default_rng(0).multinomial(size, weights / size, RESAMPLES)
    sums: NDArray[np.float64] = draws.astype(np.float64) @ rows.astype(np.float64)
    return sums


def ratio_interval(parts: NDArray[np.float64], wholes: NDArray[np.float64]) -> Interval | None:
    defined = wholes > 0
    if not defined.any():
        return None
    low, high = np.quantile(parts[defined] / wholes[defined], (0.025, 0.975))
    return float(low), float(high)


def wilson_interval(part: float, whole: float) -> Interval | None:
    """For a plain share. Unlike a bootstrap's, it is not a point when none or all succeeded."""
    if not whole:
        return None
    z = 1.96
    centre = (part + z * z / 2) / (whole + z * z)
    half = z * (part * (whole - part) / whole + z * z / 4) ** 0.5 / (whole + z * z)
    return max(0.0, centre - half), min(1.0, centre + half)
