"""Deleting a project.

It is hidden at once and emptied by a job. An empty row keeps its id for ever, since a restored
database would give a free id to the next project, together with the audit entries that name it.
That row alone is hidden and has a `labels_version` of 0.
"""

import time
from collections.abc import Callable, Iterator
from datetime import timedelta
from uuid import uuid4

from django.db import transaction
from django.utils import timezone

from annotator.accounts.audit import audit
from annotator.accounts.models import Link, User
from annotator.bulk import BATCH
from annotator.corpus.models import Document, Sentence
from annotator.curation.pacing import giving_way
from annotator.curation.scrubbing import scrub
from annotator.jobs.control import cancel
from annotator.jobs.models import Job
from annotator.projects.models import Project
from annotator.storage import confirm_deleted, delete_empty_folders, delete_stored, stored_files
from nermodels.messages import UserError

#: An archive's project has no job while its file is being stored.
LONGEST_UPLOAD = timedelta(hours=1)


def job_key(project_id: int) -> str:
    """The key of the job that is filling or emptying a hidden project."""
    return f"hidden-project-{project_id}"


def left_behind() -> list[int]:
    """Hidden projects that still hold something, and on which no job is working."""
    hidden = Project.objects.filter(is_hidden=True, labels_version__gt=0)
    found = []
    for pk, created_at in hidden.values_list("pk", "created_at"):
        states = set(Job.objects.filter(key=job_key(pk)).values_list("state", flat=True))
        uploading = not states and timezone.now() - created_at < LONGEST_UPLOAD
        if not uploading and states.isdisjoint(Job.UNFINISHED):
            found.append(pk)
    return found


@transaction.atomic
def begin_deletion(project: Project, typed_name: str, *, by: User) -> None:
    if typed_name.strip() != project.name.strip():
        raise UserError(
            "That is not the project's name, so nothing was deleted.",
            "输入的名称与项目名称不符，未删除任何内容。",
        )
    name = project.name
    audit(by, project.pk, "delete-project", f"Deleted the project {name}", f"删除了项目“{name}”")
    hide(project)


def hide(project: Project) -> None:
    """Shut everyone out, and free the name."""
    Project.objects.filter(pk=project.pk).update(
        is_hidden=True, name=uuid4().hex, labels_version=max(project.labels_version, 1)
    )
    project.membership_set.all().delete()
    Link.objects.filter(invitation__project=project).delete()


def empty_project(project: Project, report: Callable[..., None]) -> None:
    """Delete all that a hidden project holds. It is safe to repeat."""
    hide(project)
    _stop_jobs(project, report)
    total = Sentence.objects.filter(project=project).count()
    for done, ids in enumerate(giving_way(_batches(Sentence, project))):
        Sentence.objects.filter(pk__in=ids).only("pk").delete()
        report(0.8 * done * BATCH / max(total, 1))
    for ids in giving_way(_batches(Document, project)):
        Document.objects.filter(pk__in=ids).only("pk").delete()
        report(0.8)
    _stop_jobs(project, report)  # the scheduler may have started more
    folder = f"projects/{project.pk}/"
    delete_stored(*stored_files(folder))
    with transaction.atomic():
        Job.objects.filter(project_id=project.pk).delete()
        Project.objects.filter(pk=project.pk).delete()
        Project.objects.create(pk=project.pk, name=uuid4().hex, is_hidden=True)
    report(0.9)
    scrub(report)
    confirm_deleted(folder)
    delete_empty_folders(folder)
    Project.objects.filter(pk=project.pk).update(labels_version=0)


def _batches(model: type[Sentence | Document], project: Project) -> Iterator[list[int]]:
    left = model.objects.filter(project=project).values_list("pk", flat=True)
    while ids := list(left.all()[:BATCH]):
        yield ids


def _stop_jobs(project: Project, report: Callable[..., None]) -> None:
    """Wait, since a job that still ran could store a file after the others had gone."""
    unfinished = Job.objects.filter(project_id=project.pk, state__in=Job.UNFINISHED)
    while unfinished.exists():
        for job in unfinished.all():
            cancel(job)
        report()
        if unfinished.exists():
            time.sleep(0.5)
