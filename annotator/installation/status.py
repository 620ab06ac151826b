"""The figures on an admin's Status page: database, broker, disk, workers and queues."""

import shutil
from typing import Any

from django.conf import settings
from django.db import connection
from django.db.models import Count

from annotator.jobs.control import live_workers
from annotator.jobs.models import Job, Queue


def site_status() -> dict[str, Any]:
    unfinished = Job.objects.filter(state__in=Job.UNFINISHED)
    counts = {
        (q, s): n for q, s, n in unfinished.values_list("queue", "state").annotate(Count("id"))
    }
    workers = list(live_workers().order_by("name"))
    disk = shutil.disk_usage(settings.DATA_DIR)
    return {
        "database": connection.display_name,
        "broker": "Redis" if settings.REDIS_URL else "embedded",
        "disk_free": disk.free,
        "disk_total": disk.total,
        "workers": workers,
        "queues": [
            {
                "name": queue,
                "workers": sum(worker.queue == queue for worker in workers),
                "waiting": counts.get((queue, Job.State.QUEUED), 0),
                "running": counts.get((queue, Job.State.RUNNING), 0),
            }
            for queue in Queue.values
        ],
    }
