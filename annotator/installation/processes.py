"""The web server, the two workers and Celery beat. `zhupi run` starts any one of them."""

import os
import socket
from argparse import ArgumentParser
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from importlib import import_module

from django.conf import settings
from django.utils import timezone

from annotator.interpreter import tune_for_requests
from annotator.jobs.heartbeat import heartbeat
from annotator.jobs.models import Queue, Worker
from annotator.sqlite.pragmas import leave_checkpoints_to_workers

HOST, PORT = "127.0.0.1", 8000
WEB_THREADS = 8
WORKER_THREADS = {Queue.SHORT: 6, Queue.TRAINING: 1}
MAX_REQUEST_BYTES = 2 * 2**30


def add_address_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--host", default=HOST, help="0.0.0.0 serves colleagues on the network")
    parser.add_argument("--port", type=int, default=PORT, help="default: %(default)s")


def run_web(host: str, port: int) -> None:
    import waitress
    from django.core.wsgi import get_wsgi_application
    from django.urls import get_resolver

    leave_checkpoints_to_workers()
    application = get_wsgi_application()
    get_resolver().check()  # imports every view now, so that the first person does not wait
    tune_for_requests()
    proxy = {"trusted_proxy": "*", "trusted_proxy_headers": "x-forwarded-for x-forwarded-proto"}
    waitress.serve(
        application,
        host=host,
        port=port,
        threads=WEB_THREADS,
        connection_limit=400,
        max_request_body_size=MAX_REQUEST_BYTES,
        recv_bytes=2**18,  # each read costs a pass over all connections, and an upload takes many
        # A slow client's download waits on disk, and so holds no thread and no database snapshot.
        outbuf_high_watermark=2**30,
        ident="Zhupi",
        **(proxy if settings.BEHIND_HTTPS_PROXY else {}),
    )


@contextmanager
def _registered_as_worker(queue: str) -> Iterator[str]:
    """Count as a live worker, but only while the broker can bring this process its jobs."""
    from annotator.jobs.celery import broker_works

    name = f"{queue}-{os.getpid()}@{socket.gethostname()}"

    def report() -> None:
        if broker_works():
            Worker(name=name, queue=queue, seen_at=timezone.now()).save()
        else:
            Worker.objects.filter(name=name).delete()

    report()
    with heartbeat(report):
        yield name


def run_worker(queue: Queue) -> None:
    from annotator.jobs.celery import app

    import_module("annotator.jobs.worker")  # registers the tasks
    with _registered_as_worker(queue.value) as name:
        app.WorkController(
            hostname=name,
            queues=[queue.value],
            concurrency=WORKER_THREADS[queue],
            without_gossip=True,
            without_mingle=True,
            without_heartbeat=True,
        ).start()


def run_beat() -> None:
    from celery.beat import Service

    from annotator.jobs.celery import app

    with _registered_as_worker("beat"):
        Service(app, scheduler_cls=app.conf.beat_scheduler).start()


BACKGROUND_PROCESSES: dict[str, Callable[[], None]] = {
    "worker": partial(run_worker, Queue.SHORT),
    "trainer": partial(run_worker, Queue.TRAINING),
    "beat": run_beat,
}
