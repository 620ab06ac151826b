"""The merge model of each project, refitted as its disputes accumulate."""

import time
from datetime import datetime

from annotator.corpus.models import Sentence
from annotator.projects.label_set import LabelSet
from annotator.projects.models import Project
from annotator.review.comparing import current_work
from annotator.review.models import Comparison
from nermodels.quality.items import Item
from nermodels.quality.merge import Merger

#: The latest shared sentences that it learns from; a fit must not keep a reviewer waiting.
SENTENCES = 500
SECONDS = 600

_fitted: dict[tuple[int, datetime], tuple[float, int, Merger]] = {}


def merger_of(project: Project, labels: LabelSet) -> Merger:
    shared = Comparison.objects.filter(project=project).order_by("-sentence")
    ids = list(shared.values_list("sentence", flat=True)[:SENTENCES])
    key = project.pk, project.created_at  # a restored database may reuse an id
    fitted_at, size, merger = _fitted.get(key, (0.0, 0, Merger()))
    if time.monotonic() - fitted_at > SECONDS or not size <= len(ids) <= size * 1.2:
        work = current_work(ids, labels)
        merger = Merger.fit(
            Item(text, {str(w.reading.person): w.reading.spans for w in work[pk] if not w.is_check})
            for pk, text in Sentence.objects.filter(pk__in=ids).values_list("pk", "text")
        )
        _fitted[key] = time.monotonic(), len(ids), merger
    return merger
