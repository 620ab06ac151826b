"""Beginning and finishing the purge of a document or a string.

Each purge has a `Changeset` of kind `PURGE`, in state `PURGING`, until nothing is left, so a purge
that fails or is cut off is taken up again. Its `details` say what is still to be looked for:

- `document` and `origins`: a document's id, and the ids of the changesets that brought it;
- `phrase`: the path of the stored file that holds a string;
- nothing, once every copy has been removed.
"""

import time
from datetime import datetime
from typing import Any
from uuid import uuid4

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from annotator.accounts.audit import audit
from annotator.accounts.models import User
from annotator.api.errors import Conflict
from annotator.corpus.clock import tick
from annotator.corpus.models import Changeset, Document, RepeatedDocument, Sentence
from annotator.deletion.vacuum import vacuum
from annotator.jobs.models import Job, Queue
from annotator.jobs.registry import KINDS
from annotator.labelling.models import Annotation, Decision
from annotator.learning.weights import clear_left_behind
from annotator.projects.models import Project
from annotator.purging import string_search
from annotator.purging.document_copies import remove_copies
from annotator.purging.matching import Phrase
from annotator.purging.places.base import (
    AUDIT_ACTION,
    PURGE_JOB,
    SEARCH_JOB,
    Progress,
    Search,
    purging_folder,
)
from annotator.purging.places.documents import delete_hidden_documents, hide_documents
from annotator.purging.places.registry import find_everywhere
from annotator.storage import confirm_deleted, delete_stored
from nermodels.messages import Message


def unfinished_purges() -> QuerySet[Changeset]:
    return Changeset.objects.filter(state=Changeset.State.PURGING)


def _new_purge(project: Project, **details: Any) -> Changeset:
    return Changeset.objects.create(
        project=project, kind=Changeset.Kind.PURGE, state=Changeset.State.PURGING, details=details
    )


@transaction.atomic
def begin_document_purge(document: Document, *, by: User | None) -> None:
    """Hide a document and its duplicates, those in undone imports included."""
    project = document.project
    tick(project, bulk=True)
    documents = Document.objects.filter(project=project, digest=document.digest)
    documents = documents.exclude(changeset__state=Changeset.State.PURGING)
    if not documents.filter(pk=document.pk).exists():  # someone else has just purged it
        return
    sentences = Sentence.objects.filter(document__in=documents)
    changeset_ids = set(documents.values_list("changeset", flat=True))
    repeats = RepeatedDocument.objects.filter(document__in=documents)
    changeset_ids.update(repeats.values_list("changeset", flat=True))
    for model in (Annotation, Decision):
        work = model.objects.filter(sentence__in=sentences, changeset__isnull=False)
        changeset_ids.update(work.values_list("changeset", flat=True))
    count = sentences.count()
    purge = _new_purge(project, document=document.pk, origins=sorted(changeset_ids))
    hide_documents(purge, list(documents.values_list("pk", flat=True)))
    audit(
        by,
        project.pk,
        AUDIT_ACTION,
        f"Purged document #{document.pk} (sentences: {count})",
        f"彻底清除了文档 #{document.pk}（{count} 句）",
    )


@transaction.atomic
def begin_string_purge(project: Project, search: Job, *, by: User | None) -> None:
    """Purge what a finished search has shown. That ends the search."""
    tick(project)
    findings = string_search.findings_of(search)
    if not findings["places"]:
        raise Conflict("The search found nothing to purge.", "此次查找没有可清除的内容。")
    if findings["arrivals"] != string_search.content_fingerprint(project):
        raise Conflict(
            "Imports, uploads or releases have changed since this search. Search again, to see "
            "all that will go.",
            "此次查找之后，导入、上传或发布版本有过变动。请重新查找，以确认将被清除的全部内容。",
        )
    if not Job.objects.filter(pk=search.pk).delete()[0]:
        raise string_search.search_expired()
    counts = [(*place["title"], place["count"]) for place in findings["places"]]
    audit(
        by,
        project.pk,
        AUDIT_ACTION,
        f"Purged a string ({'; '.join(f'{en}: {count}' for en, _, count in counts)})",
        f"彻底清除了一个字符串（{'；'.join(f'{zh}：{count}' for _, zh, count in counts)}）",
    )
    path = string_search.store(f"{purging_folder(project.pk)}{uuid4().hex}", findings["text"])
    _new_purge(project, phrase=path)


def finish_purges(project: Project, report: Progress) -> None:
    """Finish all of a project's purges. It is safe to repeat, but not to run twice at once."""
    while purges := list(unfinished_purges().filter(project=project).order_by("pk")):
        for purge in purges:
            if purge.details:
                _remove_everywhere(purge, report)
            delete_hidden_documents(purge, report)
        _await_copying_jobs(project, report)
        string_search.delete_searches(project)
        clear_left_behind()
        vacuum(report)
        confirm_deleted(f"projects/{project.pk}/")
        Changeset.objects.filter(pk__in=[purge.pk for purge in purges]).delete()


def _remove_everywhere(purge: Changeset, report: Progress) -> None:
    """Remove the copies. If a job ran meanwhile it may have stored new ones, so start again."""
    while True:
        _await_copying_jobs(purge.project, report)
        started = timezone.now()
        report(note=Message("Removing its copies", "正在删除各处副本"))
        if "phrase" in purge.details:
            search = Search(purge.project, _phrase_of(purge), report, purge)
            for place, hits in find_everywhere(search):
                place.remove(search, hits)
        else:
            remove_copies(purge, report)
        if not _copying_jobs(purge.project, started).exists():
            break
    with transaction.atomic():
        tick(purge.project, bulk=True)  # so that caches of terms and labels start afresh
        delete_stored(purge.details.get("phrase", ""))
        purge.details = {}
        purge.save(update_fields=["details"])


def _phrase_of(purge: Changeset) -> Phrase:
    """If a restored backup lacks the string's file, fail once, and hold up no later purge."""
    try:
        return Phrase(string_search.load(purge.details["phrase"]))
    except Conflict:
        Changeset.objects.filter(pk=purge.pk).update(details={})
        raise


def _await_copying_jobs(project: Project, report: Progress) -> None:
    while _copying_jobs(project, timezone.now()).exists():
        report(note=Message("Waiting for an import or release", "正在等待导入或发布结束"))
        time.sleep(0.5)


def _copying_jobs(project: Project, since: datetime) -> QuerySet[Job]:
    """The imports, previews, releases and searches that run, or have ended since some moment."""
    quiet = [kind.name for kind in KINDS.values() if kind.quiet and kind.name != SEARCH_JOB]
    jobs = Job.objects.filter(project_id=project.pk, queue=Queue.SHORT)
    recent = Q(state=Job.State.RUNNING) | Q(finished_at__gt=since, started_at__isnull=False)
    return jobs.filter(recent).exclude(kind__in=[PURGE_JOB, *quiet])
