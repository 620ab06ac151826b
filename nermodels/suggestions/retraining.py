"""When each of a project's two models is retrained, on what, and whether the result is served."""

import math
from collections.abc import Iterable, Sequence
from enum import StrEnum
from typing import NamedTuple, TypeVar

from nermodels.metrics.counts import Counts
from nermodels.records import Record

T = TypeVar("T")

QUICK_MODEL = "crf"
DEFAULT_MODEL = "bilstm-att-crf"
#: The quick model learns from the latest text only, so that it stays quick in a large corpus.
QUICK_CHARACTERS = 300_000
#: Character vectors gain little from more unlabelled text than this.
UNLABELLED_CHARACTERS = 2_000_000
#: With fewer held-out spans, chance moves F1 by more than a new version does.
ENOUGH_SPANS = 200
#: Models of two kinds err differently, so one that is this far behind still improves the average.
FIRST_ALLOWANCE = 0.05


class Tier(StrEnum):
    QUICK = "quick"
    MAIN = "main"


class Pace(NamedTuple):
    """Retrain once the data has grown by a share, within bounds in sentences."""

    growth: float
    least: int
    most: int


PACES = {Tier.QUICK: Pace(0.1, 3, 500), Tier.MAIN: Pace(0.5, 100, 3000)}


def new_sentences_wanted(tier: Tier, trained_on: int) -> int:
    pace = PACES[tier]
    return min(max(round(trained_on * pace.growth), pace.least), pace.most)


def within(items: Iterable[tuple[T, str]], characters: int) -> list[T]:
    """Take items until their texts make up that many characters."""
    taken = []
    for item, text in items:
        if characters <= 0:
            break
        taken.append(item)
        characters -= len(text)
    return taken


def training_records(tier: Tier, accepted: Sequence[Record]) -> Sequence[Record]:
    if tier == Tier.MAIN:
        return accepted
    return within(((r, r.text) for r in reversed(accepted)), QUICK_CHARACTERS)[::-1]


def scorable(held_out: Iterable[Record], training_texts: Iterable[str]) -> list[Record]:
    """Leave out held-out texts that also occur on the training side."""
    seen = set(training_texts)
    return [record for record in held_out if record.text not in seen]


class Verdict(StrEnum):
    FIRST = "first"  #: served, since nothing was
    UNPROVEN = "unproven"  #: served, since the held-out set is too small to show it worse
    NO_WORSE = "no_worse"
    JOINS = "joins"  #: the first main model, and close enough to the quick one to help it
    WORSE = "worse"

    @property
    def serves(self) -> bool:
        return self != Verdict.WORSE


def rival_tier(tier: Tier, served: Iterable[str]) -> Tier | None:
    """The served model that a new one is measured against."""
    present = set(served)
    return next((each for each in (tier, Tier.QUICK) if each in present), None)


def judge(new: Counts, rival: Counts | None, *, same_tier: bool) -> Verdict:
    """Compare a new model with its rival, both scored on today's held-out set."""
    if rival is None:
        return Verdict.FIRST
    spans, behind = new.correct + new.missed, (rival.f1 or 0) - (new.f1 or 0)
    # A share of n spans has a standard error of at most 0.5 / sqrt(n): 7 points of F1 at 50.
    if spans < ENOUGH_SPANS and behind * math.sqrt(spans) <= 0.5:
        return Verdict.UNPROVEN
    if behind <= 0:
        return Verdict.NO_WORSE
    return Verdict.JOINS if not same_tier and behind <= FIRST_ALLOWANCE else Verdict.WORSE
