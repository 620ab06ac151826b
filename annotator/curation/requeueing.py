"""Sentences that were accepted before a label was added, and who has them to complete."""

from datetime import datetime
from typing import Any

from django.db import transaction
from django.db.models import Count, QuerySet
from django.utils import timezone

from annotator.corpus.clock import lock
from annotator.corpus.models import Sentence
from annotator.jobs.models import Job
from annotator.labelling.models import Annotation, Claim
from annotator.labelling.passes import awaiting_review, count_lacking
from annotator.projects.models import Project

PASS_JOB = "pass"


def _claims(project: Project) -> QuerySet[Claim]:
    return Claim.objects.of(project).filter(kind=Claim.Kind.REQUEUED)


def requeued(project: Project) -> list[dict[str, Any]]:
    rows = _claims(project).values_list("author__name").annotate(Count("id"))
    return [{"author": name, "sentences": count} for name, count in rows.order_by("author__name")]


def _start_of_last_pass(project: Project) -> datetime:
    job = Job.objects.filter(project_id=project.pk, kind=PASS_JOB).order_by("pk").last()
    return datetime.fromisoformat(job.params["since"]) if job else timezone.now()


def start_of_next_pass(project: Project) -> datetime:
    """Sentences that are given out while a pass is under way join it, and keep its progress."""
    return _start_of_last_pass(project) if _claims(project).exists() else timezone.now()


def pass_status(project: Project) -> dict[str, Any]:
    left = {row["author"]: row["sentences"] for row in requeued(project)}
    done = {}
    if left:
        saves = Annotation.objects.filter(
            project=project, in_pass__isnull=False, created_at__gte=_start_of_last_pass(project)
        )
        done = dict(saves.values_list("author__name").annotate(Count("sentence", distinct=True)))
    return {
        "lacking": [
            {"labels": sorted(ids), "sentences": count}
            for ids, count in count_lacking(project).items()
        ],
        "people": [
            {"author": name, "sentences": left.get(name, 0), "done": done.get(name, 0)}
            for name in sorted(left | done)
        ],
        **{
            state: awaiting_review(project, state).count()
            for state in (Sentence.State.DISPUTED, Sentence.State.UNREVIEWED)
        },
    }


def withdraw_requeued(project: Project) -> None:
    while batch := list(_claims(project).values_list("pk", flat=True)[:5000]):
        with transaction.atomic():
            lock(project)
            _claims(project).filter(pk__in=batch).delete()
