from datetime import timedelta
from typing import Any

from django.utils import timezone

from annotator.api.errors import Conflict
from annotator.deletion.projects import hide_project
from annotator.deletion.tasks import submit_deletion
from annotator.exchange.archive.opening import unpack_archive
from annotator.exchange.exporting.releases import make_release
from annotator.exchange.exporting.selection import Selection
from annotator.exchange.importing.running import import_upload, preview_upload
from annotator.exchange.importing.undoing import undo_import
from annotator.exchange.models import Upload
from annotator.exchange.uploads import delete_files
from annotator.jobs.models import Job
from annotator.jobs.registry import job, periodic
from annotator.jobs.running import RunningJob
from annotator.projects.access import project_of
from annotator.projects.models import Project

#: Files that were never imported hold unmasked text, and are not kept for ever.
UNUSED_UPLOADS_STAY = timedelta(days=7)


def _upload(pk: int, running: RunningJob) -> Upload:
    """The upload, unless it has been deleted or given to another job."""
    upload = Upload.objects.filter(pk=pk).defer("report").first()
    if upload is None or upload.job_id not in (None, running.job.pk):
        raise Conflict("This upload was discarded or started anew.", "此次上传已丢弃或已重新开始。")
    return upload


@job("import-preview", resumes=True)
def preview(running: RunningJob, upload: int) -> None:
    preview_upload(_upload(upload, running), running)


@job("import", resumes=True)
def run_import(running: RunningJob, upload: int) -> dict[str, Any]:
    import_upload(found := _upload(upload, running), running)
    return {"upload": upload, **found.summary["counts"]}


@job("import-undo")
def undo(running: RunningJob, upload: int) -> dict[str, int]:
    return {"kept_documents": undo_import(_upload(upload, running), by=running.job.created_by)}


@job("release", resumes=True)
def release(running: RunningJob, name: str, selection: dict[str, Any]) -> dict[str, int]:
    project = project_of(running)
    return {"release": make_release(project, name, Selection(**selection), running).pk}


@job("open-archive")
def open_archive(running: RunningJob, project: int) -> dict[str, int]:
    """The job belongs to no project, since a failure deletes its project with all of its jobs."""
    hidden = Project.objects.get(pk=project, state=Project.State.OPENING)
    try:
        sentences = unpack_archive(hidden, running, by=running.job.created_by)
    except Exception:
        hide_project(hidden)
        submit_deletion(project)
        raise
    return {"project": project, "sentences": sentences}


@periodic(seconds=3600)
def delete_unused_uploads() -> None:
    old = Upload.objects.filter(changeset=None, created_at__lt=timezone.now() - UNUSED_UPLOADS_STAY)
    for upload in old.exclude(job__state__in=Job.UNFINISHED):
        delete_files(upload)
        upload.delete()
