"""`nermodels.train`: train a model by its name."""

import pkgutil
from collections.abc import Callable, Iterable
from pathlib import Path

from nermodels.environment import TRAINING_SETTINGS, set_defaults
from nermodels.messages import UserError
from nermodels.records import Record
from nermodels.taggers.base import Tagger
from nermodels.taggers.registry import model_info
from nermodels.training.progress import Progress
from nermodels.training.run import TrainingRun


def train(
    name: str,
    records: Iterable[Record],
    *,
    dev: Iterable[Record] = (),
    unlabelled: Iterable[str] = (),
    terms: Iterable[str] = (),
    seed: int = 0,
    encoder: str | None = None,
    vectors: str | Path | None = None,
    epochs: int | None = None,
    warm_start: Tagger | None = None,
    on_progress: Callable[[Progress], None] | None = None,
) -> Tagger:
    """Train the model called `name` on those of `records` that are labelled.

    `dev` decides when to stop and calibrates confidences; a neural model without it sets aside a
    slice of `records`. Character vectors come from the word2vec file `vectors`, or are trained on
    the `unlabelled` texts. `terms` are words without labels, used as features. `encoder` is a hub
    name or a folder. A neural model starts from `warm_start` if that is of the same kind.
    To cancel, raise from `on_progress`.
    """
    trainer = model_info(name).trainer
    labelled = _labelled(records)
    labels = sorted({span.label for record in labelled for span in record.spans or ()})
    if not labels:
        raise UserError(
            "There is nothing to learn from: no training record has a labelled span.",
            "没有可学习的内容：训练数据中没有任何已标注的实体。",
        )
    run = TrainingRun(
        name=name,
        labels=labels,
        records=labelled,
        dev=_labelled(dev),
        unlabelled=unlabelled,
        terms=list(terms),
        seed=seed,
        encoder=encoder,
        vectors=Path(vectors) if vectors else None,
        epochs=epochs,
        warm_start=warm_start,
        report=on_progress or (lambda _: None),
    )
    set_defaults(TRAINING_SETTINGS)  # before the trainer imports torch
    fit: Callable[[TrainingRun], Tagger] = pkgutil.resolve_name(f"nermodels.training.{trainer}")
    return fit(run)


def _labelled(records: Iterable[Record]) -> list[Record]:
    """Those that are labelled and have text. Of spans that overlap, taggers learn the longer."""
    labelled = []
    for number, record in enumerate(records, 1):
        if not all(0 <= span.start < span.end <= len(record.text) for span in record.spans or ()):
            raise UserError(
                f"Record {number} has a span that is empty or leaves its text.",
                f"第 {number} 条记录中有实体为空或超出文本范围。",
            )
        if record.markup is not None and record.text:
            labelled.append(record.flat())
    return labelled
