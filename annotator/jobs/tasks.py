"""Periodic sweeps: recovering from lost workers and lost messages, and deleting old rows."""

from datetime import timedelta

from django.conf import settings
from django.contrib.sessions.backends.db import SessionStore
from django.utils import timezone

from annotator.jobs.control import restart, send
from annotator.jobs.models import Job, Worker
from annotator.jobs.registry import KINDS, periodic

MAX_ATTEMPTS = 3
WORKER_LOST = [
    "Its worker stopped: it was killed, ran out of memory, or the site was shut down.",
    "后台进程已停止：可能被终止、内存不足，或站点已关闭。",
]


@periodic(seconds=settings.JOB_SILENCE.total_seconds() / 5)
def recover_jobs() -> None:
    now = timezone.now()
    silent = Job.objects.filter(heartbeat_at__lt=now - settings.JOB_SILENCE)
    for job in silent.filter(state__in=Job.UNFINISHED):
        row = silent.filter(pk=job.pk, state=job.state, attempt=job.attempt)
        if job.state == Job.State.QUEUED:
            row.update(heartbeat_at=now)
            send(job)
        elif job.cancel_requested:
            row.update(state=Job.State.CANCELLED, finished_at=now)
        elif not (_resumes(job) and restart(row)):
            row.update(state=Job.State.FAILED, error=WORKER_LOST, finished_at=now)


def _resumes(job: Job) -> bool:
    return job.kind in KINDS and KINDS[job.kind].resumes and job.attempt < MAX_ATTEMPTS


@periodic(seconds=300)
def delete_old_jobs_and_workers() -> None:
    hour_ago = timezone.now() - timedelta(hours=1)
    quiet = [kind.name for kind in KINDS.values() if kind.quiet]
    Job.objects.filter(kind__in=quiet, finished_at__lt=hour_ago).delete()
    Worker.objects.filter(seen_at__lt=hour_ago).delete()


@periodic(seconds=300)
def delete_expired_sessions() -> None:
    SessionStore.clear_expired()
