"""Sentences that were accepted before a label was added, and who has them to complete."""

from typing import Any

from django.db import transaction
from django.db.models import Count, QuerySet

from annotator.corpus.clock import lock
from annotator.labelling.models import Claim
from annotator.projects.models import Project


def _claims(project: Project) -> QuerySet[Claim]:
    return Claim.objects.of(project).filter(kind=Claim.Kind.REQUEUED)


def requeued(project: Project) -> list[dict[str, Any]]:
    rows = _claims(project).values_list("author__name").annotate(Count("id"))
    return [{"author": name, "sentences": count} for name, count in rows.order_by("author__name")]


def withdraw_requeued(project: Project) -> None:
    while batch := list(_claims(project).values_list("pk", flat=True)[:5000]):
        with transaction.atomic():
            lock(project)
            _claims(project).filter(pk__in=batch).delete()
