"""Each project's `Merger`, which proposes how to settle a dispute, cached in this process."""

import time
from datetime import datetime

from annotator.corpus.models import Sentence
from annotator.projects.label_set import LabelSet
from annotator.projects.models import Project
from annotator.review.current_answers import current_answers
from annotator.review.models import Comparison
from nermodels.quality.items import Item
from nermodels.quality.merge import Merger

#: It learns from only the latest shared sentences, since a reviewer waits for the fit.
TRAINING_SENTENCES = 500
REFIT_SECONDS = 600

_fitted: dict[tuple[int, datetime], tuple[float, int, Merger]] = {}


def merger_of(project: Project, labels: LabelSet) -> Merger:
    """It is refitted when it is old, or its sentences have shrunk or grown by a fifth."""
    shared = Comparison.objects.filter(project=project).order_by("-sentence")
    ids = list(shared.values_list("sentence", flat=True)[:TRAINING_SENTENCES])
    key = project.pk, project.created_at  # a restored database may reuse an id
    fitted_at, size, merger = _fitted.get(key, (0.0, 0, Merger()))
    if time.monotonic() - fitted_at > REFIT_SECONDS or not size <= len(ids) <= size * 1.2:
        answers = current_answers(ids, labels)
        merger = Merger.fit(
            Item(
                text, {str(a.author): labels.named(a.markup) for a in answers[pk] if not a.is_check}
            )
            for pk, text in Sentence.objects.filter(pk__in=ids).values_list("pk", "text")
        )
        _fitted[key] = time.monotonic(), len(ids), merger
    return merger
