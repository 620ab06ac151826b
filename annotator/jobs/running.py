"""One attempt at a job, from its claim to its outcome."""

import errno
import logging
import time
from typing import Any

from django.db import IntegrityError, transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from annotator.accounts.models import User
from annotator.interpreter import release_free_memory, tune_for_jobs
from annotator.jobs.control import send
from annotator.jobs.heartbeat import heartbeat
from annotator.jobs.models import Job
from annotator.jobs.registry import KINDS, JobKind
from nermodels.messages import Message, UserError

logger = logging.getLogger(__name__)
REPORT_SECONDS = 0.3


class Cancelled(Exception):
    """The job was cancelled, or this attempt was given up for lost."""


class RunningJob:
    """The first argument of a job's function, through which it reports progress and is stopped."""

    def __init__(self, job: Job) -> None:
        self.job = job
        self._reported = 0.0

    @property
    def row(self) -> QuerySet[Job]:
        """Selects the job's row only while this attempt holds it."""
        return Job.objects.filter(pk=self.job.pk, attempt=self.job.attempt, state=Job.State.RUNNING)

    def report(self, progress: float | None = None, note: Message | None = None) -> None:
        """Show progress, from 0 to 1, and raise `Cancelled` if told to stop. Call it freely."""
        if note is not None:
            self.job.note = list(note)
        if progress is not None:
            self.job.progress = min(progress, 1)
        if time.monotonic() - self._reported >= REPORT_SECONDS:
            self.confirm()

    def confirm(self) -> None:
        """Raise `Cancelled` unless this attempt still holds the job.

        Called inside the transaction that publishes a job's work, it stops a superseded attempt
        from publishing.
        """
        self._reported = time.monotonic()
        if not self.row.filter(cancel_requested=False).update(
            progress=self.job.progress, note=self.job.note, heartbeat_at=timezone.now()
        ):
            raise Cancelled


def run(job_id: int) -> None:
    """Claim a queued job and run it. If its message arrives twice, the second does nothing."""
    try:
        with transaction.atomic():
            now = timezone.now()
            if not Job.objects.filter(pk=job_id, state=Job.State.QUEUED).update(
                state=Job.State.RUNNING, attempt=F("attempt") + 1, started_at=now, heartbeat_at=now
            ):
                return
            job = Job.objects.get(pk=job_id)
    except IntegrityError:  # another with its key is running, and will send this one when it ends
        return
    _attempt(job)


def run_here(
    kind: JobKind, project_id: int | None, *, by: User | None = None, **params: Any
) -> Any:
    """Do a job in this process, for commands that need no worker. Return its result."""
    job = Job.objects.create(
        kind=kind.name,
        queue=kind.queue,
        project_id=project_id,
        params=params,
        created_by=by,
        state=Job.State.RUNNING,
        attempt=1,
        started_at=timezone.now(),
    )
    _attempt(job)
    job.refresh_from_db()
    if job.state != Job.State.DONE:
        raise UserError(*(job.error or ("Cancelled.", "已取消。")))
    return job.result


def _attempt(job: Job) -> None:
    tune_for_jobs()
    running = RunningJob(job)
    outcome: dict[str, Any] = {"state": Job.State.CANCELLED}
    try:
        with heartbeat(lambda: running.row.update(heartbeat_at=timezone.now())):
            result = KINDS[job.kind].function(running, **job.params)
        outcome = {"state": Job.State.DONE, "result": result, "progress": 1, "note": []}
    except Cancelled:
        pass
    except Exception as error:
        outcome = {"state": Job.State.FAILED, "error": list(_error_message(job, error))}
    finally:  # also on Ctrl+C, so that the sweep does not resume what a person stopped
        running.row.update(**outcome, finished_at=timezone.now())
        release_free_memory()
    if job.key and (waiting := Job.objects.filter(key=job.key, state=Job.State.QUEUED).first()):
        send(waiting)


def _error_message(job: Job, error: Exception) -> Message:
    if isinstance(error, UserError):
        return error.message
    logger.error("Job %s (%s) failed", job.pk, job.kind, exc_info=error)
    if getattr(error, "errno", None) == errno.ENOSPC or "disk is full" in str(error):
        return Message("The server's disk is full.", "服务器磁盘已满。")
    if isinstance(error, MemoryError):
        return Message("The worker ran out of memory.", "后台进程内存不足。")
    cause = f"{type(error).__name__}: {error}"[:300]
    return Message(f"An unexpected error stopped it. {cause}", f"任务因意外错误而中止。{cause}")
