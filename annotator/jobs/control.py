"""Submitting, cancelling and restarting jobs."""

import hashlib
import json
import logging
from functools import partial
from typing import Any

from django.conf import settings
from django.db import IntegrityError, transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from annotator.accounts.models import User
from annotator.api.errors import Conflict
from annotator.jobs.models import Job, Worker
from annotator.jobs.registry import JobKind
from nermodels.messages import Message

logger = logging.getLogger(__name__)
NO_WORKER = Message(
    "No worker can take jobs. Start the site with `zhupi up`, or look in its log for the cause.",
    "没有可接收任务的后台进程。请用 `zhupi up` 启动站点，或在其日志中查找原因。",
)


def submit(
    kind: JobKind, project_id: int | None, *, by: User | None = None, key: str = "", **params: Any
) -> Job:
    """Queue a job. If one with the same `key` is already waiting, return that one instead.

    If one with that key is running, the new job runs after it, and so sees later changes.
    """
    fields: dict[str, Any] = {"kind": kind.name, "queue": kind.queue, "params": params}
    fields |= {"project_id": project_id, "created_by": by}
    if key:
        waiting = partial(Job.objects.get_or_create, fields, key=key, state=Job.State.QUEUED)
        try:
            job, created = waiting()
        except IntegrityError:  # another was queued at the same moment, and has already started
            job, created = waiting()
    else:
        job, created = Job.objects.create(**fields), True
    if created:
        transaction.on_commit(partial(send, job))
    return job


def submit_unless_running(
    kind: JobKind, project_id: int | None, *, by: User | None = None, key: str = "", **params: Any
) -> Job:
    """Return the project's waiting or running job of a kind, and queue one only if there is none.

    With `params`, only a job with the same ones counts. A job that is being cancelled does not,
    since it will not finish its work. Give `key` only to share it with calls to `submit`.
    """
    key = key or _default_key(kind, project_id, params)
    same = Q(key=key) if params else Q(kind=kind.name, project_id=project_id)
    unfinished = Job.objects.filter(same, state__in=Job.UNFINISHED, cancel_requested=False)
    if found := unfinished.first():  # pages poll this, and need not take the write lock
        return found
    with transaction.atomic():
        job = submit(kind, project_id, by=by, key=key, **params)
        # Only one job with a key can wait, so no other can be queued until this commits. But one
        # may have been queued and started since the first look.
        if found := unfinished.exclude(pk=job.pk).first():
            transaction.set_rollback(True)
    return found or job


def _default_key(kind: JobKind, project_id: int | None, params: dict[str, Any]) -> str:
    digest = hashlib.sha256(json.dumps(params, sort_keys=True).encode()).hexdigest()[:32]
    return f"{kind.name}-{project_id}" + (f"-{digest}" if params else "")


def send(job: Job) -> None:
    """Notify a worker. If the broker is down the row still waits, and the sweep sends it later."""
    from annotator.jobs.celery import send_job  # Celery is slow to import, and seldom needed

    try:
        send_job(job.pk, job.queue)
    except Exception as error:
        logger.warning("Job %s waits for the broker (%s)", job.pk, type(error).__name__)


def cancel(job: Job) -> None:
    row = Job.objects.filter(pk=job.pk)
    row.filter(state=Job.State.QUEUED).update(state=Job.State.CANCELLED, finished_at=timezone.now())
    row.filter(state=Job.State.RUNNING).update(cancel_requested=True)
    job.refresh_from_db()


def restart(jobs: QuerySet[Job]) -> bool:
    """Queue the one job that `jobs` selects again, and return whether that was done.

    It is not done if the job no longer matches, or if another with its key is already waiting.
    """
    try:
        with transaction.atomic():
            job = jobs.select_for_update().first()
            if job is None:
                return False
            job.state, job.cancel_requested = Job.State.QUEUED, False
            job.progress = job.finished_at = None
            job.note, job.error, job.heartbeat_at = [], [], timezone.now()
            job.save()
            transaction.on_commit(partial(send, job))
    except IntegrityError:
        return False
    return True


def retry(job: Job) -> None:
    stopped = Job.objects.filter(pk=job.pk, state__in=[Job.State.FAILED, Job.State.CANCELLED])
    if not restart(stopped):
        raise Conflict(
            "Only a failed or cancelled job can run again, and only if none like it is waiting.",
            "只有失败或已取消的任务才能重新运行，且不能有同类任务在等待。",
        )
    job.refresh_from_db()


def live_workers() -> QuerySet[Worker]:
    return Worker.objects.filter(seen_at__gt=timezone.now() - settings.JOB_SILENCE)
