"""Scores on records that the model never saw: by folds, or by source."""

import statistics
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from nermodels.markup import Markup
from nermodels.messages import UserError
from nermodels.metrics.evaluation import Evaluation, evaluate
from nermodels.metrics.intervals import Score
from nermodels.records import Record
from nermodels.splits import folds
from nermodels.taggers.base import Tagger

Train = Callable[[list[Record]], Tagger]


@dataclass(frozen=True)
class CrossValidation:
    folds: list[Score]
    mean_f1: float | None
    #: The sample standard deviation over folds.
    deviation: float | None
    #: All folds' predictions together.
    pooled: Evaluation
    #: Records not scored because their text was also trained on.
    left_out: int


@dataclass(frozen=True)
class Transfer:
    trained_on: str
    tested_on: str
    evaluation: Evaluation


def cross_validate(
    train: Train, records: Sequence[Record], count: int = 10, *, seed: int = 0
) -> CrossValidation:
    predicted: dict[int, Markup] = {}
    scores = []
    for fold in folds(records, count, seed=seed):
        test = [records[index] for index in fold.test]
        found = _predict(train([records[index] for index in fold.train]), test)
        scores.append(evaluate(test, found, examples=0).overall)
        predicted.update(zip(fold.test, found, strict=True))
    # Records left out stay in place, unlabelled, so that errors cite positions in the input.
    gold = [each if index in predicted else Record(each.text) for index, each in enumerate(records)]
    f1s = [score.f1 for score in scores if score.f1 is not None]
    return CrossValidation(
        scores,
        statistics.mean(f1s) if f1s else None,
        statistics.stdev(f1s) if len(f1s) > 1 else None,
        evaluate(gold, [predicted.get(index, Markup()) for index in range(len(records))]),
        len(records) - len(predicted),
    )


def across_sources(train: Train, records: Sequence[Record]) -> Iterator[Transfer]:
    """Train on each `meta["source"]`, and test on the new texts of each other one."""
    sources: dict[str, list[Record]] = {}
    for record in records:
        sources.setdefault(str(record.meta.get("source", "")), []).append(record)
    if len(sources) < 2:
        raise UserError(
            'This needs two sources or more: give one file for each, or a "source" in each '
            'record\'s "meta".',
            '至少需要两个来源：请为每个来源提供一个文件，或在每条记录的 "meta" 中注明 "source"。',
        )
    for name, own in sources.items():
        tagger, seen = train(own), {record.text for record in own}
        for other, theirs in sources.items():
            if other != name:
                test = [record for record in theirs if record.text not in seen]
                yield Transfer(name, other, evaluate(test, _predict(tagger, test)))


def _predict(tagger: Tagger, records: Sequence[Record]) -> list[Markup]:
    return [each.markup for each in tagger.predict(record.text for record in records)]
