"""Training and loading by name. A model's code is imported only when it is needed."""

import pkgutil
from collections.abc import Callable, Iterable
from pathlib import Path

from nermodels.messages import UserError
from nermodels.records import Record
from nermodels.taggers.base import Lesson, Progress, Tagger
from nermodels.taggers.catalogue import MODELS
from nermodels.taggers.storage import read_manifest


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
    kind = tagger_class(name)
    labelled = _labelled(records)
    labels = sorted({span.label for record in labelled for span in record.spans or ()})
    if not labels:
        raise UserError(
            "There is nothing to learn from: no training record has a labelled span.",
            "没有可学习的内容：训练数据中没有任何已标注的实体。",
        )
    lesson = Lesson(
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
    return kind.learn(lesson)


def load(folder: str | Path) -> Tagger:
    manifest = read_manifest(Path(folder))
    kind = tagger_class(manifest.name)
    renamed = manifest.trained_labels
    tagger = kind.read(
        Path(folder), manifest.name, [*(renamed or manifest.labels)], manifest.settings
    )
    if renamed:
        tagger.rename({old: new for old, new in renamed.items() if new})
    return tagger


def _labelled(records: Iterable[Record]) -> list[Record]:
    labelled = []
    for number, record in enumerate(records, 1):
        spans = sorted(record.spans or ())
        edges = [0, *(edge for span in spans for edge in span[:2]), len(record.text)]
        if edges != sorted(edges) or any(span.start == span.end for span in spans):
            raise UserError(
                f"Record {number} has a span that is empty, overlaps another or leaves its text.",
                f"第 {number} 条记录中有实体为空、相互重叠或超出文本范围。",
            )
        if record.spans is not None and record.text:
            labelled.append(record)
    return labelled


def tagger_class(name: str) -> type[Tagger]:
    if name not in MODELS:
        names = ", ".join(MODELS)
        raise UserError(
            f"There is no model called {name!r}. The models are: {names}.",
            f"没有名为 {name!r} 的模型。可用的模型：{names}。",
        )
    kind: type[Tagger] = pkgutil.resolve_name(f"nermodels.taggers.{MODELS[name].tagger}")
    return kind
