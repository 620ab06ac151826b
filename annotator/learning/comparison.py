"""Comparing two versions on the same held-out set."""

from dataclasses import asdict
from typing import Any

import numpy as np

from annotator.jobs.running import RunningJob
from annotator.learning.datasets import read_datasets
from annotator.learning.model_cache import predict
from annotator.learning.models import Version
from annotator.projects.label_set import LabelSet
from nermodels.messages import UserError
from nermodels.metrics.counts import count_spans
from nermodels.metrics.evaluation import evaluate
from nermodels.metrics.intervals import resample_sums
from nermodels.suggestions.retraining import Tier


def compare_versions(running: RunningJob, first: Version, second: Version) -> dict[str, Any]:
    """Score two versions on today's held-out set, since each one's own scores are on its day's."""
    labels, gold = LabelSet(first.project), read_datasets(first.project, Tier.QUICK).held_out
    if not any(record.spans for record in gold):
        raise UserError(
            "There are no held-out spans to compare on yet.", "还没有可用于比较的留出实体。"
        )
    sides, outcomes, texts = [], [], [record.text for record in gold]
    for version in (first, second):
        found = [p.markup for p in predict(version, texts, labels, running.report)]
        scores = asdict(evaluate(gold, found, examples=0))
        sides.append({"number": version.number, **{k: scores[k] for k in ("overall", "by_label")}})
        counts = (
            count_spans([record], [markup]) for record, markup in zip(gold, found, strict=True)
        )
        outcomes.append([[2 * c.correct, 2 * c.correct + c.spurious + c.missed] for c in counts])
    # Both are scored on each resample, which cancels the luck that they share.
    sums = resample_sums(*np.unique(np.hstack(outcomes), axis=0, return_counts=True))
    f1 = sums[:, ::2] / sums[:, 1::2].clip(1)
    interval = np.quantile(f1[:, 1] - f1[:, 0], (0.025, 0.975)).tolist()
    return {"held_out": len(gold), "sides": sides, "gain_interval": interval}
