"""Writing, replacing and deleting terminologies, in batches that hold up no save."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from datetime import timedelta
from typing import Any

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from annotator.api.errors import Conflict
from annotator.bulk import as_json, batched, insert_rows, refresh_statistics
from annotator.labelling.pacing import rest_between
from annotator.projects.models import Project
from annotator.terminology.models import IndexPart, StoredConcept, Terminology
from nermodels.terminology.concepts import Concept, check_concepts

State = Terminology.State
#: Is told the share that is done, and may raise an exception to stop the work.
Progress = Callable[[float], None]
ROWS_AT_ONCE = 2000
PART_BYTES = 1 << 20
#: A pending terminology that has had no write for this long was left by a worker that died.
LONGEST_SILENCE = timedelta(minutes=10)


def store_terminology(
    project: Project, name: str, concepts: Sequence[Concept], report: Progress = lambda _: None
) -> Terminology:
    """Make these concepts the project's terminology."""
    with pending_terminology(project, name, concepts, report) as terminology:
        activate(terminology)
    return terminology


@contextmanager
def pending_terminology(
    project: Project, name: str, concepts: Sequence[Concept], report: Progress
) -> Iterator[Terminology]:
    """Write a terminology that nobody sees until the block calls `activate`.

    Afterwards, whichever of the old and the new is not in use is deleted.
    """
    # Imported here, since it loads numpy, which an idle site does without.
    from nermodels.terminology.index import TerminologyIndex

    check_concepts(concepts)
    index = TerminologyIndex.build(concepts).to_bytes()
    terminology = Terminology.objects.create(
        project=project,
        name=name[-255:],
        code_count=len(concepts),
        synonym_count=sum(len(concept.synonyms) for concept in concepts),
        index_bytes=len(index),
    )
    try:
        _write_rows(terminology, concepts, index, report)
        yield terminology
    finally:
        _while_pending(terminology).update(state=State.DISCARDED)
        delete_discarded(Terminology.objects.filter(project=project))


def _write_rows(
    terminology: Terminology, concepts: Sequence[Concept], index: bytes, report: Progress
) -> None:
    for done, batch in enumerate(rest_between(batched(concepts, ROWS_AT_ONCE))):
        report(done * ROWS_AT_ONCE / len(concepts))
        rows = [(terminology.pk, c.code, c.name, as_json(c.synonyms or None)) for c in batch]
        with transaction.atomic():
            _update_pending(terminology)
            insert_rows(StoredConcept, "terminology_id code name synonyms", rows)
    for number, start in enumerate(rest_between(range(0, len(index), PART_BYTES))):
        report(1)
        with transaction.atomic():
            _update_pending(terminology)
            content = index[start : start + PART_BYTES]
            IndexPart.objects.create(terminology=terminology, number=number, content=content)
    refresh_statistics(StoredConcept, Terminology)


@transaction.atomic
def activate(terminology: Terminology) -> None:
    discard_active(terminology.project)
    _update_pending(terminology, State.ACTIVE)
    terminology.state = State.ACTIVE


def discard_active(project: Project) -> None:
    """Take the project's terminology out of use. Call it in a transaction."""
    project.lock_and_refresh()
    Terminology.objects.filter(project=project, state=State.ACTIVE).update(state=State.DISCARDED)


def _while_pending(terminology: Terminology) -> QuerySet[Terminology]:
    return Terminology.objects.filter(pk=terminology.pk, state=State.PENDING)


def _update_pending(terminology: Terminology, state: str = State.PENDING) -> None:
    if not _while_pending(terminology).update(state=state, written_at=timezone.now()):
        raise Conflict(
            "The terminology was discarded before it was whole. Upload it again.",
            "术语集尚未写完即被丢弃，请重新上传。",
        )


def left_over(among: QuerySet[Terminology]) -> QuerySet[Terminology]:
    is_cut_off = Q(state=State.PENDING, written_at__lt=timezone.now() - LONGEST_SILENCE)
    return among.filter(Q(state=State.DISCARDED) | is_cut_off)


def delete_discarded(among: QuerySet[Terminology]) -> None:
    """Delete those that are `left_over`."""
    left_over(among).update(state=State.DISCARDED)
    for terminology in among.filter(state=State.DISCARDED):
        _delete_rows(IndexPart.objects.filter(terminology=terminology), 4)
        _delete_rows(StoredConcept.objects.filter(terminology=terminology), ROWS_AT_ONCE)
        terminology.delete()


def delete_terminologies(project: Project) -> None:
    """Delete all of a project's, whatever their state."""
    every = Terminology.objects.filter(project=project)
    every.update(state=State.DISCARDED)
    delete_discarded(every)


def _delete_rows(rows: QuerySet[Any], at_once: int) -> None:
    for _ in rest_between(iter(rows.exists, False)):
        rows.model.objects.filter(pk__in=rows.values("pk")[:at_once]).delete()
