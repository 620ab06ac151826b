"""The Celery application, which sends messages. The tasks that receive them are in `worker`."""

import logging
from contextlib import suppress
from queue import Empty

from celery import Celery
from django.conf import settings

from annotator.jobs.models import Queue
from annotator.jobs.registry import PERIODIC

#: Messages that wait in the broker through an upgrade carry these names, so they cannot change.
JOB_TASK, PERIODIC_TASK = "job", "duty"

app = Celery("zhupi", fixups=[])
app.conf.update(
    task_ignore_result=True,
    task_default_queue=Queue.SHORT.value,
    # Redis redelivers long tasks under late acknowledgement; the sweep recovers lost ones instead.
    task_acks_late=False,
    worker_pool="threads",
    worker_prefetch_multiplier=1,
    worker_enable_remote_control=False,
    worker_hijack_root_logger=False,
    broker_connection_retry_on_startup=True,
    broker_connection_max_retries=None,
    beat_scheduler="celery.beat:Scheduler",  # keeps nothing on disk
    beat_schedule={
        name: {
            "task": PERIODIC_TASK,
            "args": [name],
            "schedule": task.seconds,
            "options": {"expires": max(task.seconds, 10), "retry": False, "ignore_result": True},
        }
        for name, task in PERIODIC.items()
    },
)
if settings.REDIS_URL:
    app.conf.broker_url = settings.REDIS_URL
    app.conf.broker_transport_options = {"socket_connect_timeout": 1, "max_retries": 0}
else:
    app.conf.broker_transport = "annotator.jobs.broker:Transport"
    app.conf.broker_url = "embedded://localhost"


def send_job(job_id: int, queue: str) -> None:
    app.send_task(JOB_TASK, [job_id], queue=queue, retry=False, ignore_result=True)


def broker_works() -> bool:
    """Send a message and receive one, through the same broker calls that carry jobs."""
    try:
        with (
            app.connection_for_write() as broker,
            broker.SimpleQueue("probe", no_ack=True) as probe,
        ):
            probe.put({})
            with suppress(Empty):  # another worker's probe has taken it
                probe.get_nowait()
    except Exception as error:
        logging.getLogger(__name__).warning("The broker does not work (%r)", error)
        return False
    return True
