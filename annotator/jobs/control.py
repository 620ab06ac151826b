"""Submitting, cancelling and repeating jobs."""

import logging
from functools import partial
from typing import Any

from django.conf import settings
from django.db import IntegrityError, transaction
from django.db.models import QuerySet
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
    """Queue a job. If one with the same `key` is already waiting, return that one instead."""
    fields = {"kind": kind.name, "queue": kind.queue, "project_id": project_id, "params": params}
    if key:
        job, created = Job.objects.get_or_create(
            key=key, state=Job.State.QUEUED, defaults={**fields, "created_by": by}
        )
    else:
        job, created = Job.objects.create(**fields, created_by=by), True
    if created:
        transaction.on_commit(partial(send, job))
    return job


def send(job: Job) -> None:
    """Tell the workers. If the broker is down the row still waits, and the sweep sends it later."""
    from annotator.jobs.celery import run_job  # most commands never need Celery

    try:
        run_job.apply_async([job.pk], queue=job.queue, retry=False)
    except Exception as error:
        logger.warning("Job %s waits for the broker (%s)", job.pk, type(error).__name__)


def cancel(job: Job) -> None:
    row = Job.objects.filter(pk=job.pk)
    row.filter(state=Job.State.QUEUED).update(state=Job.State.CANCELLED, finished_at=timezone.now())
    row.filter(state=Job.State.RUNNING).update(cancel_requested=True)
    job.refresh_from_db()


def requeue(jobs: QuerySet[Job]) -> bool:
    """Put a job back in its queue, unless another with its key already waits there."""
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
    if not requeue(stopped):
        raise Conflict(
            "Only a failed or cancelled job can run again, and only if none like it is waiting.",
            "只有失败或已取消的任务才能重新运行，且不能有同类任务在等待。",
        )
    job.refresh_from_db()


def live_workers() -> QuerySet[Worker]:
    return Worker.objects.filter(seen_at__gt=timezone.now() - settings.JOB_SILENCE)
