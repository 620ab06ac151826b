from typing import Any

from annotator.curation import deletion
from annotator.curation.models import LabelChange
from annotator.curation.purging import purge_document
from annotator.curation.relabelling import settle_label_changes
from annotator.curation.scrubbing import scrub
from annotator.jobs.control import submit
from annotator.jobs.models import Job
from annotator.jobs.registry import job, periodic
from annotator.jobs.running import Running
from annotator.labelling.assignments import requeue_for_new_labels
from annotator.labelling.models import Author
from annotator.projects.models import Project
from nermodels.messages import Message

SCRUBBING = Message("Rewriting the database file", "正在重写数据库文件")


def _project(running: Running) -> Project:
    return Project.objects.get(pk=running.job.project_id or 0)


@job("relabel", resumes=True)
def relabel(running: Running) -> dict[str, int]:
    return {"sentences": settle_label_changes(_project(running), running.report)}


def submit_relabel(project_id: int, **options: Any) -> Job:
    return submit(relabel, project_id, key=f"relabel-{project_id}", **options)


@job("requeue", resumes=True)
def requeue(running: Running, author_id: int) -> dict[str, int]:
    author = Author.objects.get(pk=author_id)
    return {"sentences": requeue_for_new_labels(_project(running), author)}


@job("purge", resumes=True)
def purge(running: Running, document_id: int) -> dict[str, int]:
    sentences = purge_document(_project(running), document_id, by=running.job.created_by)
    running.report(0.5, SCRUBBING)
    scrub(running.report)
    return {"sentences": sentences}


# These two jobs belong to no project, since theirs is hidden and its own jobs go with it.


@job("delete-project", resumes=True)
def delete_project(running: Running, project: int) -> None:
    deletion.empty_project(Project.objects.get(pk=project, is_hidden=True), running.report)
    running.report(0.9, SCRUBBING)
    scrub(running.report)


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


@periodic(seconds=60)
def finish_what_was_cut_off() -> None:
    for project_id in deletion.left_behind():
        submit_deletion(project_id)
    working = Job.objects.filter(kind=relabel.name, state__in=Job.UNFINISHED)
    unsettled = LabelChange.objects.filter(unsettled=True, project__is_hidden=False)
    for project_id in set(unsettled.values_list("project", flat=True)):
        if not working.filter(project_id=project_id).exists():
            submit_relabel(project_id)
