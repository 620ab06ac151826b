from annotator.accounts.models import User
from annotator.curation.models import LabelChange
from annotator.curation.relabelling import settle_label_changes
from annotator.curation.requeueing import PASS_JOB
from annotator.jobs.control import submit, submit_unless_running
from annotator.jobs.models import Job
from annotator.jobs.registry import job, periodic
from annotator.jobs.running import RunningJob
from annotator.labelling.assignments import requeue_for_new_labels
from annotator.labelling.models import Author
from annotator.labelling.passes import start_pass
from annotator.projects.access import project_of
from annotator.projects.models import Project


@job("relabel", resumes=True)
def relabel(running: RunningJob) -> dict[str, int]:
    return {"sentences": settle_label_changes(project_of(running), running.report)}


def submit_relabel(project_id: int, *, by: User | None) -> Job:
    """Queue a job even if one is running, since that one has not seen the latest change."""
    return submit(relabel, project_id, by=by, key=f"{relabel.name}-{project_id}")


@job("requeue", resumes=True)
def requeue(running: RunningJob, author_id: int) -> dict[str, int]:
    author = Author.objects.get(pk=author_id)
    return {"sentences": requeue_for_new_labels(project_of(running), author)}


@job(PASS_JOB, resumes=True)
def start_a_pass(
    running: RunningJob, author_ids: list[int], label_ids: list[int] | None, since: str
) -> dict[str, int]:
    """`since` is for `pass_status`, which counts the work done from then on."""
    authors = list(Author.objects.filter(pk__in=author_ids).order_by("pk"))
    return {"sentences": start_pass(project_of(running), authors, label_ids)}


@periodic(seconds=300)
def resume_relabelling() -> None:
    """Take up label changes whose job failed or was cancelled."""
    unsettled = LabelChange.objects.filter(unsettled=True, project__state=Project.State.ACTIVE)
    for project_id in set(unsettled.values_list("project", flat=True)):
        submit_unless_running(relabel, project_id)
