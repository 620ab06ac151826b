from typing import Any

from annotator.curation import deletion
from annotator.curation.models import LabelChange
from annotator.curation.purging.running import finish_purges, unfinished_purges
from annotator.curation.purging.search import PURGE, SEARCH
from annotator.curation.purging.searching import search_project
from annotator.curation.relabelling import settle_label_changes
from annotator.jobs.control import submit
from annotator.jobs.models import Job
from annotator.jobs.registry import JobKind, job, periodic
from annotator.jobs.running import Running
from annotator.labelling.assignments import requeue_for_new_labels
from annotator.labelling.models import Author
from annotator.projects.access import project_of
from annotator.projects.models import Project


@job("relabel", resumes=True)
def relabel(running: Running) -> dict[str, int]:
    return {"sentences": settle_label_changes(project_of(running), running.report)}


def submit_relabel(project_id: int, **options: Any) -> Job:
    return submit(relabel, project_id, key=f"relabel-{project_id}", **options)


@job("requeue", resumes=True)
def requeue(running: Running, author_id: int) -> dict[str, int]:
    author = Author.objects.get(pk=author_id)
    return {"sentences": requeue_for_new_labels(project_of(running), author)}


@job(SEARCH, quiet=True)
def find_everywhere(running: Running, path: str) -> dict[str, Any]:
    return search_project(project_of(running), path, running.report)


@job(PURGE, resumes=True)
def purge(running: Running, **_: Any) -> None:  # a job from before an upgrade names its changeset
    finish_purges(project_of(running), running.report)


def submit_purge(project_id: int, **options: Any) -> Job:
    return submit(purge, project_id, key=f"purges-{project_id}", **options)


# These two jobs belong to no project, since theirs is hidden and its own jobs go with it.


@job("delete-project", resumes=True)
def delete_project(running: Running, project: int) -> None:
    deletion.empty_project(Project.objects.get(pk=project, is_hidden=True), running.report)


def submit_deletion(project_id: int, **options: Any) -> Job:
    key = deletion.job_key(project_id)
    return submit(delete_project, None, key=key, project=project_id, **options)


@job("open-archive")
def open_archive(running: Running, project: int) -> dict[str, int]:
    from annotator.curation.archive.arrival import unpack_archive

    arriving = Project.objects.get(pk=project, is_hidden=True)
    try:
        sentences = unpack_archive(arriving, running, by=running.job.created_by)
    except Exception:
        deletion.hide(arriving)
        submit_deletion(project)
        raise
    return {"project": project, "sentences": sentences}


@periodic(seconds=300)
def finish_what_was_cut_off() -> None:
    for project_id in deletion.left_behind():
        submit_deletion(project_id)
    purges = unfinished_purges().filter(project__is_hidden=False)
    for project_id in set(purges.values_list("project", flat=True)):
        if not _working(purge, project_id):
            submit_purge(project_id)
    unsettled = LabelChange.objects.filter(unsettled=True, project__is_hidden=False)
    for project_id in set(unsettled.values_list("project", flat=True)):
        if not _working(relabel, project_id):
            submit_relabel(project_id)


def _working(kind: JobKind, project_id: int) -> bool:
    jobs = Job.objects.filter(kind=kind.name, project_id=project_id)
    return jobs.filter(state__in=Job.UNFINISHED).exists()
