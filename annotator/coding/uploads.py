"""A manager's upload and removal of the project's terminology."""

from datetime import timedelta
from functools import partial
from itertools import islice
from typing import IO, Any
from uuid import uuid4

from django.core.files.storage import default_storage
from django.core.files.uploadedfile import UploadedFile
from django.db import transaction
from django.db.models import QuerySet

from annotator.accounts.audit import audit
from annotator.accounts.models import User
from annotator.api.errors import Conflict
from annotator.coding.storing import activate, discard_active, pending_terminology
from annotator.curation.switches import turn_on
from annotator.jobs.control import submit
from annotator.jobs.models import Job
from annotator.jobs.registry import KINDS
from annotator.jobs.running import RunningJob
from annotator.projects.models import Project
from annotator.storage import delete_stored
from annotator.terminology.codes import codes_outside, concepts_of, terminology_of
from annotator.terminology.models import Terminology
from nermodels.formats import limits
from nermodels.formats.source import Source
from nermodels.layers import LabelKind
from nermodels.messages import Message, UserError
from nermodels.terminology.columns import ColumnChoices
from nermodels.terminology.gathering import TerminologyFile
from nermodels.terminology.reading import FILE_BYTES, read_sources

UPLOAD_JOB = "terminology"
#: How long the file of a failed or cancelled upload is kept, so that its job can run again.
FILE_STAYS = timedelta(days=1)
_READING_SHARE = 0.3
_FIRST_ROWS = 5


def upload_jobs(project: Project) -> QuerySet[Job]:
    return Job.objects.filter(project_id=project.pk, kind=UPLOAD_JOB).order_by("pk")


def terminology_status(project: Project) -> dict[str, Any]:
    terminology, jobs = terminology_of(project), upload_jobs(project)
    missing = codes_outside(project) if terminology else []
    own = jobs.filter(result__terminology=terminology.pk).last() if terminology else None
    return {
        "terminology": terminology,
        "first_rows": list(islice(concepts_of(terminology), _FIRST_ROWS)) if terminology else [],
        "notes": own.result["notes"] if own and own.result else [],
        "missing_count": len(missing),
        "missing_codes": missing[:10],
        "job": jobs.last(),
    }


def receive_upload(project: Project, file: UploadedFile[Any], *, by: User, **choices: Any) -> Job:
    """Store the file, and queue the job that reads it."""
    name = "".join(c if c.isprintable() else "_" for c in file.name or "")[-255:]
    limits.check_size(name, file.size or 0, FILE_BYTES)
    _check_no_upload(project)
    path = f"projects/{project.pk}/terminology/{uuid4().hex}"
    delete_stored(path, after=FILE_STAYS)
    default_storage.save(path, file)
    try:
        with transaction.atomic():
            project.lock_and_refresh()
            _check_no_upload(project)
            kind = KINDS[UPLOAD_JOB]
            return submit(kind, project.pk, by=by, name=name, path=path, choices=choices)
    except Conflict:
        delete_stored(path)
        raise


def _check_no_upload(project: Project) -> None:
    if upload_jobs(project).filter(state__in=Job.UNFINISHED).exists():
        raise Conflict(
            "Another terminology is being uploaded. Wait for it, or cancel it.",
            "另一个术语集正在上传，请等它完成，或先取消。",
        )


def import_upload(
    project: Project, running: RunningJob, name: str, path: str, choices: dict[str, Any]
) -> dict[str, Any]:
    """Put the file's terminology in the place of the project's, and return the job's result."""
    _check_is_latest(project, running.job)
    running.report(0, Message("Reading the file", "正在读取文件"))
    read = _read(running, name, path, choices)
    running.report(_READING_SHARE, Message("Storing the codes", "正在保存编码"))

    def report(done: float) -> None:
        running.report(_READING_SHARE + (0.95 - _READING_SHARE) * done)

    with pending_terminology(project, name, read.concepts, report) as new, transaction.atomic():
        activate(new)
        _check_is_latest(project, running.job)
        running.confirm()
        turn_on(project, LabelKind.CODES, by=running.job.created_by)
        audit(
            running.job.created_by,
            project.pk,
            "terminology",
            f"Uploaded the terminology {name} (codes: {new.code_count:,})",
            f"上传了术语集 {name}（{new.code_count:,} 个编码）",
        )
    result = {
        "terminology": new.pk,
        "code_count": new.code_count,
        "missing_count": len(codes_outside(project)),
        "first_rows": [concept._asdict() for concept in read.concepts[:_FIRST_ROWS]],
        "notes": [list(note) for note in read.notes],
    }
    delete_stored(path)
    return result


def _check_is_latest(project: Project, job: Job) -> None:
    """A job that is run again must not undo an upload that came after it."""
    later = upload_jobs(project).filter(pk__gt=job.pk)
    if later.exclude(state__in=[Job.State.FAILED, Job.State.CANCELLED]).exists():
        raise Conflict(
            "Another terminology has been uploaded since. To replace it, upload this one again.",
            "此后已有人上传了其他术语集。如需替换，请重新上传此文件。",
        )


def _read(running: RunningJob, name: str, path: str, choices: dict[str, Any]) -> TerminologyFile:
    if not default_storage.exists(path):
        raise UserError(
            "The file is no longer kept. Upload it again.", "该文件已不再保留，请重新上传。"
        )
    columns = ColumnChoices(
        code=choices.get("code_column", ""),
        name=choices.get("name_column", ""),
        synonyms=choices.get("synonym_columns") or None,
    )

    def on_rows(count: int) -> None:
        running.report(note=Message(f"Rows read: {count:,}", f"已读取 {count:,} 行"))

    source = Source(name, partial(_open, path), default_storage.size(path))
    return read_sources([source], columns, sheet=choices.get("sheet", ""), on_rows=on_rows)


def _open(path: str) -> IO[bytes]:
    return default_storage.open(path).file  # type: ignore[return-value]


@transaction.atomic
def remove_terminology(project: Project, pk: int, *, by: User) -> None:
    """Take it out of use, unless it has been replaced. Its rows are left for a job to delete."""
    project.lock_and_refresh()
    terminology = current_terminology(project, pk)
    discard_active(project)
    name = terminology.name
    audit(by, project.pk, "terminology", f"Removed the terminology {name}", f"删除了术语集 {name}")


def current_terminology(project: Project, pk: int) -> Terminology:
    terminology = terminology_of(project)
    if terminology is None or terminology.pk != pk:
        raise Conflict(
            "That terminology has been replaced or removed. Reload the page.",
            "该术语集已被替换或删除，请刷新页面。",
        )
    return terminology
