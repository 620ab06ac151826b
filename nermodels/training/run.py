"""`TrainingRun`: the data and options that each model's trainer is given."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from nermodels.records import Record
from nermodels.taggers.base import Tagger
from nermodels.training.progress import Progress


@dataclass(frozen=True)
class TrainingRun:
    """The checked arguments of `nermodels.train`, which describes them."""

    name: str
    #: Those of the spans in `records`, sorted.
    labels: Sequence[str]
    records: Sequence[Record]
    dev: Sequence[Record]
    unlabelled: Iterable[str]
    terms: Sequence[str]
    seed: int
    encoder: str | None
    vectors: Path | None
    epochs: int | None
    warm_start: Tagger | None
    report: Callable[[Progress], None]
