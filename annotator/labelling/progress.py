"""One person's own work."""

from datetime import datetime
from typing import Any

from django.db.models import Count, Q, QuerySet

from annotator.corpus.models import Sentence
from annotator.corpus.reading import count_states
from annotator.labelling.models import Annotation, Author, Claim
from annotator.labelling.queue import skipped
from annotator.projects.models import Project


def own_annotations(project: Project, author: Author) -> QuerySet[Annotation]:
    return Annotation.objects.current(project).filter(author=author)


def progress_of(project: Project, author: Author, since: datetime) -> dict[str, Any]:
    states = count_states(project)
    return {
        **own_annotations(project, author).aggregate(
            labelled=Count("id"), recent=Count("id", filter=Q(created_at__gte=since))
        ),
        "skipped": skipped(project, author).count(),
        "assigned": Claim.objects.of(project).filter(author=author, kind__in=Claim.GIVEN).count(),
        "remaining": states[Sentence.State.OPEN] + states[Sentence.State.PARTIAL],
        "total": sum(states.values()),
    }
