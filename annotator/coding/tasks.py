from typing import Any

from annotator.coding.storing import delete_discarded, left_over
from annotator.coding.uploads import UPLOAD_JOB, import_upload
from annotator.jobs.control import submit
from annotator.jobs.registry import job, periodic
from annotator.jobs.running import RunningJob
from annotator.projects.access import project_of
from annotator.terminology.models import Terminology


@job(UPLOAD_JOB, resumes=True)
def upload(running: RunningJob, name: str, path: str, choices: dict[str, Any]) -> dict[str, Any]:
    return import_upload(project_of(running), running, name, path, choices)


@job("terminology-sweep", resumes=True, quiet=True)
def delete_left_over(running: RunningJob) -> None:
    delete_discarded(Terminology.objects.all())


@periodic(seconds=300)
def sweep_terminologies() -> None:
    """Delete those that were removed, and those whose upload was cut off."""
    if left_over(Terminology.objects.all()).exists():
        submit(delete_left_over, None, key=delete_left_over.name)
