"""When each of a project's two models is retrained, and on what."""

from collections.abc import Callable, Iterable, Sequence
from enum import StrEnum
from typing import NamedTuple

from nermodels.records import Record

QUICK_MODEL = "crf"
DEFAULT_MODEL = "bilstm-att-crf"
#: The quick model learns from the latest text only, so that it stays quick in a large corpus.
QUICK_CHARACTERS = 300_000
#: Character vectors gain little from more unlabelled text than this.
UNLABELLED_CHARACTERS = 2_000_000
#: The head of the queue is refilled when fewer sentences than this are ready.
HEAD_LOW_WATER = 60


class Tier(StrEnum):
    """A project serves a quick model, which retrains in seconds, beside its main one."""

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


class WaitsFor(StrEnum):
    """What keeps a tier's next run from starting."""

    NOTHING = "nothing"
    REQUEST = "request"
    RUN = "run"  #: one that is under way
    SENTENCES = "sentences"
    SPANS = "spans"
    PAUSE = "pause"
    HOUR = "hour"


def missing_data(*, new: int, wanted: int, has_spans: Callable[[], bool]) -> WaitsFor:
    """A run is due once enough sentences are new, and there is a span to learn from."""
    if new < wanted:
        return WaitsFor.SENTENCES
    return WaitsFor.NOTHING if has_spans() else WaitsFor.SPANS


def take_characters[T](items: Iterable[tuple[T, str]], characters: int) -> list[T]:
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
    return take_characters(((r, r.text) for r in reversed(accepted)), QUICK_CHARACTERS)[::-1]


def unlabelled_texts(tier: Tier, pool: Iterable[str]) -> list[str]:
    """The texts from which a run learns character vectors. The quick model has none."""
    characters = UNLABELLED_CHARACTERS if tier == Tier.MAIN else 0
    return take_characters(((text, text) for text in pool), characters)


def is_ranking_due(*, is_new_model: bool, ranked_left: Callable[[], int]) -> bool:
    """Whether active order should choose the head of the queue afresh."""
    return is_new_model or ranked_left() < HEAD_LOW_WATER
