"""The gate, which decides whether a newly trained model is served."""

import math
from collections.abc import Iterable
from enum import StrEnum

from nermodels.metrics.counts import Counts
from nermodels.records import Record
from nermodels.suggestions.retraining import Tier

#: With fewer held-out spans, chance moves F1 by more than a new version does.
ENOUGH_SPANS = 200
#: Models of two kinds err differently, so one that is this far behind still improves the average.
FIRST_MAIN_ALLOWANCE = 0.05


def scorable(held_out: Iterable[Record], training_texts: Iterable[str]) -> list[Record]:
    """Leave out held-out texts that also occur on the training side."""
    seen = set(training_texts)
    return [record for record in held_out if record.text not in seen]


class GateVerdict(StrEnum):
    FIRST = "first"  #: served, since nothing was
    UNPROVEN = "unproven"  #: served, since the held-out set is too small to show it worse
    NO_WORSE = "no_worse"
    JOINS = "joins"  #: the first main model, and close enough to the quick one to help it
    WORSE = "worse"

    @property
    def serves(self) -> bool:
        return self != GateVerdict.WORSE


def baseline_tier(tier: Tier, served: Iterable[str]) -> Tier | None:
    """The served model that a new one is measured against."""
    present = set(served)
    return next((each for each in (tier, Tier.QUICK) if each in present), None)


def run_gate(new: Counts, baseline: Counts | None, *, same_tier: bool) -> GateVerdict:
    """Compare a new model with the baseline, both scored on today's held-out set."""
    if baseline is None:
        return GateVerdict.FIRST
    spans, behind = new.correct + new.missed, (baseline.f1 or 0) - (new.f1 or 0)
    # A share of n spans has a standard error of at most 0.5 / sqrt(n): 7 points of F1 at 50.
    if spans < ENOUGH_SPANS and behind * math.sqrt(spans) <= 0.5:
        return GateVerdict.UNPROVEN
    if behind <= 0:
        return GateVerdict.NO_WORSE
    return (
        GateVerdict.JOINS if not same_tier and behind <= FIRST_MAIN_ALLOWANCE else GateVerdict.WORSE
    )
