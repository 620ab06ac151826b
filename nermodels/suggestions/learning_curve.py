"""Whether more labelling is worth it: the quick model's score on nested parts of the data."""

import random
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from nermodels.metrics.evaluation import evaluate
from nermodels.metrics.intervals import Score
from nermodels.records import Record
from nermodels.suggestions.retraining import QUICK_MODEL
from nermodels.training.train import train

SHARES = (1 / 16, 1 / 8, 1 / 4, 1 / 2, 1)


class Point(NamedTuple):
    sentences: int
    score: Score


def learning_curve(
    records: Sequence[Record], held_out: Sequence[Record], *, terms: Sequence[str] = ()
) -> Iterator[Point]:
    shuffled = random.Random(0).sample(records, len(records))
    for size in sorted({int(len(records) * share) for share in SHARES}):
        if any(record.spans for record in shuffled[:size]):
            model = train(QUICK_MODEL, shuffled[:size], terms=terms)
            found = [p.markup for p in model.predict(r.text for r in held_out)]
            yield Point(size, evaluate(held_out, found, examples=0).overall)
