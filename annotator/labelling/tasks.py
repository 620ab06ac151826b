"""The sweep that finishes or clears away changesets."""

from datetime import timedelta
from typing import Any

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from annotator.corpus.clock import lock
from annotator.corpus.models import Changeset, Document, RepeatedDocument
from annotator.jobs.control import submit
from annotator.jobs.registry import job, periodic
from annotator.jobs.running import RunningJob
from annotator.labelling.changesets import settle_changeset
from annotator.labelling.models import Annotation

State = Changeset.State
#: A pending changeset that nothing has written to for this long is abandoned.
SILENCE = timedelta(minutes=15)
#: After this long, whatever was settling a changeset's sentences is taken to have died.
SETTLING = timedelta(minutes=1)
#: An undone import's rows stay this long, for saves that are still in someone's browser.
GRACE = timedelta(days=7)
SWEPT: tuple[Any, ...] = (Document, Annotation, RepeatedDocument)


def _to_sweep() -> QuerySet[Changeset]:
    now = timezone.now()
    mine = {"changeset": OuterRef("pk")}
    has_rows = Q(*(Exists(model.objects.filter(**mine)) for model in SWEPT), _connector=Q.OR)
    return Changeset.objects.filter(
        Q(state=State.ABANDONED)
        | Q(unsettled=True, changed_at__lt=now - SETTLING)
        | Q(has_rows, state=State.UNDONE, changed_at__lt=now - GRACE)
    )


@periodic(seconds=30)
def check_changesets() -> None:
    silent = Changeset.objects.filter(state=State.PENDING, changed_at__lt=timezone.now() - SILENCE)
    silent.update(state=State.ABANDONED)
    if _to_sweep().exists():
        submit(sweep_changesets, None, key="sweep-changesets")


@job("sweep-changesets", resumes=True, quiet=True)
def sweep_changesets(running: RunningJob) -> None:
    for changeset in _to_sweep():
        if changeset.unsettled:
            settle_changeset(changeset)
            continue
        for model in SWEPT:
            while _delete_some(changeset, model.objects.filter(changeset=changeset)):
                running.report()
        if changeset.state == State.ABANDONED:
            changeset.delete()


@transaction.atomic
def _delete_some(changeset: Changeset, rows: QuerySet[Any]) -> int:
    lock(changeset.project)  # a late save may be about to keep one of these documents
    ids = list(rows.values_list("pk", flat=True)[:200])
    return int(rows.model.objects.filter(pk__in=ids).delete()[0])
