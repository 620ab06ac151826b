"""Removing a document, and all work on it, for good.

It is hidden at once, so that no model or release takes it in while a job removes its copies.
"""

import time
from collections.abc import Callable

from django.db import transaction
from django.db.models import QuerySet

from annotator.accounts.audit import audit
from annotator.accounts.models import User
from annotator.corpus.clock import tick
from annotator.corpus.models import Changeset, Document, Entity, Sentence
from annotator.corpus.signals import document_purged
from annotator.curation.scrubbing import scrub
from annotator.jobs.models import Job, Queue
from annotator.jobs.registry import KINDS
from annotator.labelling.models import Annotation, Decision

#: The kind and state of the changeset that holds a document until its purge has ended. Its rows are
#: invisible and take no saves, and no sweep deletes them before their copies.
PURGE = "purge"


def unfinished_purges() -> QuerySet[Changeset]:
    return Changeset.objects.filter(state=PURGE)


@transaction.atomic
def begin_purge(document: Document, *, by: User | None) -> Changeset:
    """Hide a document and its duplicates, those in undone imports included."""
    project = document.project
    tick(project, bulk=True)
    documents = Document.objects.filter(project=project, digest=document.digest)
    documents = documents.exclude(changeset__in=unfinished_purges())
    sentences = Sentence.objects.filter(document__in=documents)
    origins = set(documents.values_list("changeset", flat=True))
    for model in (Annotation, Decision):
        work = model.objects.filter(sentence__in=sentences, changeset__isnull=False)
        origins.update(work.values_list("changeset", flat=True))
    purge = Changeset.objects.create(
        project=project, kind=PURGE, state=PURGE, details={"origins": sorted(origins)}
    )
    Entity.objects.filter(sentence__in=sentences).update(changeset=purge)
    count = sentences.update(changeset=purge)
    documents.update(changeset=purge)
    audit(
        by,
        project.pk,
        "purge",
        f"Purged document #{document.pk} (sentences: {count})",
        f"彻底清除了文档 #{document.pk}（{count} 句）",
    )
    return purge


def finish_purge(purge: Changeset, report: Callable[..., None]) -> None:
    """It is safe to repeat."""
    _await_readers(purge, report)
    texts = dict(Sentence.objects.filter(changeset=purge).order_by("pk").values_list("pk", "text"))
    for origin in purge.details["origins"] if texts else ():
        document_purged.send(
            Document,
            project=purge.project,
            texts=list(dict.fromkeys(texts.values())),
            sentence_ids=list(texts),
            changeset_id=origin,
        )
    with transaction.atomic():
        tick(purge.project, bulk=True)
        Document.objects.filter(changeset=purge).delete()
        # Housekeeping jobs, such as trying a model on a text, may quote it.
        quiet = [kind.name for kind in KINDS.values() if kind.quiet]
        jobs = Job.objects.filter(project_id=purge.project_id, kind__in=quiet)
        jobs.filter(finished_at__isnull=False).delete()
    report(0.5)
    scrub(report)
    purge.delete()


def _await_readers(purge: Changeset, report: Callable[..., None]) -> None:
    """A release that was being made has read the document, and has yet to store its copy."""
    readers = Job.objects.filter(
        project_id=purge.project_id,
        queue=Queue.SHORT,
        state=Job.State.RUNNING,
        started_at__lte=purge.created_at,
    )
    while readers.exclude(kind=PURGE).exists():
        report()
        time.sleep(0.5)
