"""Starting the jobs that work on an upload."""

from typing import Any

from django.db import transaction

from annotator.accounts.audit import audit
from annotator.accounts.models import User
from annotator.api.errors import Conflict
from annotator.corpus.models import Changeset
from annotator.exchange import tasks
from annotator.exchange.models import Upload
from annotator.exchange.uploads import delete_files
from annotator.jobs.control import cancel, submit
from annotator.jobs.models import Job
from annotator.jobs.registry import JobKind

STATES = ("checking", "checked", "importing", "imported", "undoing", "undone", "stopped")


def state_of(upload: Upload) -> str:
    job = upload.job
    if job and job.state in Job.UNFINISHED:
        return {tasks.preview.name: "checking", tasks.undo.name: "undoing"}.get(
            job.kind, "importing"
        )
    if upload.changeset:
        return "imported" if upload.changeset.state == Changeset.State.APPLIED else "undone"
    return "checked" if job and job.state == Job.State.DONE else "stopped"


@transaction.atomic
def start(upload: Upload, choices: dict[str, Any], *, preview: bool, by: User) -> None:
    _take_over(upload, "checking", "checked", "stopped")
    upload.choices = choices
    _submit(upload, tasks.preview if preview else tasks.run_import, by)


@transaction.atomic
def start_undo(upload: Upload, *, by: User) -> None:
    _take_over(upload, "imported")
    _submit(upload, tasks.undo, by)


def discard(upload: Upload, *, by: User) -> None:
    """Delete the files, and the upload itself unless it is the record of an import."""
    with transaction.atomic():
        _take_over(upload, "checking", "checked", "stopped", "imported", "undone")
        what = upload.title
        audit(by, upload.project_id, "delete", f"Deleted the upload {what}", f"删除了上传的 {what}")
    delete_files(upload)
    Upload.objects.filter(pk=upload.pk, changeset=None).delete()


def _take_over(upload: Upload, *allowed_states: str) -> None:
    """Lock the upload and cancel its job, or refuse if its state has changed."""
    upload.refresh_from_db(from_queryset=Upload.objects.select_for_update())
    if state_of(upload) not in allowed_states:
        raise Conflict(
            "This import has moved on since the page was loaded. Reload it.",
            "此次导入的状态已经改变，请刷新页面。",
        )
    if upload.job:
        cancel(upload.job)


def _submit(upload: Upload, kind: JobKind, by: User) -> None:
    upload.job = submit(kind, upload.project_id, by=by, upload=upload.pk)
    upload.save(update_fields=["choices", "job"])
