from typing import Any

from annotator.accounts.models import User
from annotator.jobs.control import submit, submit_unless_running
from annotator.jobs.models import Job
from annotator.jobs.registry import job, periodic
from annotator.jobs.running import RunningJob
from annotator.projects.access import project_of
from annotator.projects.models import Project
from annotator.purging.places.base import PURGE_JOB, SEARCH_JOB
from annotator.purging.purges import finish_purges, unfinished_purges
from annotator.purging.string_search import search_project


@job(SEARCH_JOB, quiet=True)
def search_for_string(running: RunningJob, path: str) -> dict[str, Any]:
    return search_project(project_of(running), path, running.report)


@job(PURGE_JOB, resumes=True)
def purge(running: RunningJob, changeset_id: int | None = None) -> None:
    """Finish all of the project's purges. Only a job from an earlier release has `changeset_id`."""
    finish_purges(project_of(running), running.report)


def submit_purge(project_id: int, *, by: User) -> Job:
    return submit(purge, project_id, by=by, key=_job_key(project_id))


@periodic(seconds=300)
def resume_purges() -> None:
    """Take up purges whose job failed or was cancelled."""
    purges = unfinished_purges().filter(project__state=Project.State.ACTIVE)
    for project_id in set(purges.values_list("project", flat=True)):
        submit_unless_running(purge, project_id, key=_job_key(project_id))


def _job_key(project_id: int) -> str:
    """Jobs with one key never run at once, which `finish_purges` relies on."""
    return f"purges-{project_id}"
