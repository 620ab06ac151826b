"""Deleting a project.

The project is hidden at once, and a job then empties it. An empty row keeps its id for ever:
after a restore the next project could get a free id, and with it the old one's audit entries.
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
from annotator.coding.storing import delete_terminologies
from annotator.corpus.models import Document, Sentence
from annotator.deletion.vacuum import vacuum
from annotator.jobs.control import cancel
from annotator.jobs.models import Job
from annotator.labelling.pacing import rest_between
from annotator.projects.models import Project
from annotator.storage import confirm_deleted, delete_empty_folders, delete_stored, stored_files
from nermodels.messages import UserError

#: A project that is opened from an archive has no job until the upload has been stored.
LONGEST_UPLOAD = timedelta(hours=1)
JOB_KEY_PREFIX = "hidden-project-"


def hidden_project_job_key(project_id: int) -> str:
    """The key of the job that is filling or emptying a hidden project."""
    return f"{JOB_KEY_PREFIX}{project_id}"


def abandoned_projects() -> list[int]:
    """Hidden projects that still hold something, and on which no job is working."""
    hidden = Project.objects.filter(state__in=[Project.State.OPENING, Project.State.DELETING])
    found = []
    for pk, created_at in hidden.values_list("pk", "created_at"):
        states = set(
            Job.objects.filter(key=hidden_project_job_key(pk)).values_list("state", flat=True)
        )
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
    hide_project(project)


def hide_project(project: Project) -> None:
    """Mark the project for deletion, remove its members and invitations, and free its name."""
    Project.objects.filter(pk=project.pk).update(state=Project.State.DELETING, name=uuid4().hex)
    project.membership_set.all().delete()
    Link.objects.filter(invitation__project=project).delete()


def empty_project(project: Project, report: Callable[..., None]) -> None:
    """Delete all that a hidden project holds. It is safe to repeat."""
    hide_project(project)
    _stop_jobs(project, report)
    total = Sentence.objects.filter(project=project).count()
    for done, ids in enumerate(rest_between(_batches(Sentence, project))):
        Sentence.objects.filter(pk__in=ids).only("pk").delete()
        report(0.8 * done * BATCH / max(total, 1))
    for ids in rest_between(_batches(Document, project)):
        Document.objects.filter(pk__in=ids).only("pk").delete()
        report(0.8)
    _stop_jobs(project, report)  # the scheduler may have started more
    delete_terminologies(project)
    folder = f"projects/{project.pk}/"
    delete_stored(*stored_files(folder))
    with transaction.atomic():
        Job.objects.filter(project_id=project.pk).delete()
        Project.objects.filter(pk=project.pk).delete()
        Project.objects.create(pk=project.pk, name=uuid4().hex, state=Project.State.DELETING)
    report(0.9)
    vacuum(report)
    confirm_deleted(folder)
    delete_empty_folders(folder)
    Project.objects.filter(pk=project.pk).update(state=Project.State.DELETED)


def _batches(model: type[Sentence | Document], project: Project) -> Iterator[list[int]]:
    left = model.objects.filter(project=project).values_list("pk", flat=True)
    while ids := list(left.all()[:BATCH]):
        yield ids


def _stop_jobs(project: Project, report: Callable[..., None]) -> None:
    """Cancel the project's jobs and wait for them, since one could otherwise store a new file."""
    unfinished = Job.objects.filter(project_id=project.pk, state__in=Job.UNFINISHED)
    while unfinished.exists():
        for job in unfinished.all():
            cancel(job)
        report()
        if unfinished.exists():
            time.sleep(0.5)
