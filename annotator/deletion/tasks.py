from annotator.accounts.models import User
from annotator.deletion.projects import abandoned_projects, empty_project, hidden_project_job_key
from annotator.jobs.control import submit
from annotator.jobs.models import Job
from annotator.jobs.registry import job, periodic
from annotator.jobs.running import RunningJob
from annotator.projects.models import Project


@job("delete-project", resumes=True)
def delete_project(running: RunningJob, project: int) -> None:
    hidden = Project.objects.exclude(state=Project.State.ACTIVE).get(pk=project)
    empty_project(hidden, running.report)


def submit_deletion(project_id: int, *, by: User | None = None) -> Job:
    """The job belongs to no project, since it deletes all of that project's jobs."""
    key = hidden_project_job_key(project_id)
    return submit(delete_project, None, by=by, key=key, project=project_id)


@periodic(seconds=300)
def resume_deletions() -> None:
    """Empty the projects whose deletion, or whose opening from an archive, was cut off."""
    for project_id in abandoned_projects():
        submit_deletion(project_id)
