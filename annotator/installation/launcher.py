"""`zhupi up`: start every process, restart one that dies, and stop them all together."""

import logging
import os
import signal
import socket
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import psutil
from django.conf import settings
from django.db import connection
from django.utils import timezone
from filelock import FileLock, Timeout

from annotator.accounts.models import Link, User
from annotator.accounts.secrets import create_link
from annotator.installation.processes import run_beat
from annotator.installation.upgrade import migrate_if_needed
from annotator.jobs.broker import open_broker
from annotator.jobs.models import Job, Worker
from annotator.jobs.subprocesses import start_child
from nermodels.messages import UserError

WILDCARD_HOSTS = {"0.0.0.0", "::"}
RESTART_SECONDS = 2


@contextmanager
def lock_data_folder() -> Iterator[None]:
    """Let only one site, or one restore, use the data folder."""
    try:
        with FileLock(settings.DATA_DIR / "site.lock", blocking=False):
            yield
    except Timeout as error:
        raise UserError(
            f"Zhupi is already running on {settings.DATA_DIR}.",
            f"朱批已在 {settings.DATA_DIR} 上运行。",
        ) from error


def launch(host: str, port: int, *, demo: bool) -> None:
    with lock_data_folder():
        _check_port(host, port)
        migrate_if_needed()
        if not settings.REDIS_URL:
            _prepare_embedded_broker()
        if demo:
            from annotator.demo import create_demo

            create_demo()
        os.environ["ZHUPI_HOSTS"] = ",".join([*settings.ALLOWED_HOSTS, *_host_names(host)])
        greeting = _greeting(host, port)
        connection.close()
        threading.Thread(target=_run_beat_forever, daemon=True).start()
        commands = [["web", "--host", host, "--port", str(port)], ["worker"], ["trainer"]]
        _supervise(commands, (_reachable_host(host), port), greeting)


def _run_beat_forever() -> None:
    """Beat only sends messages, which is not worth the memory of a process of its own."""
    while True:
        try:
            run_beat()
        except Exception:
            logging.getLogger(__name__).exception("The beat stopped; starting it again.")
        connection.close()
        time.sleep(RESTART_SECONDS)


def _check_port(host: str, port: int) -> None:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        socket.create_server((host, port), family=family).close()
    except (OSError, OverflowError) as error:
        raise UserError(
            f"Cannot listen on {host} port {port} ({error}). Choose another with --port or --host.",
            f"无法监听 {host} 的 {port} 端口（{error}）。请用 --port 或 --host 另选。",
        ) from error


def _prepare_embedded_broker() -> None:
    """Create the broker's file before the workers race to do so.

    No worker of the last run can be alive, so forget those, and mark unfinished jobs as silent for
    the first sweep to resume.
    """
    open_broker().close()
    Worker.objects.all().delete()
    long_ago = timezone.now() - settings.JOB_SILENCE
    Job.objects.filter(state__in=Job.UNFINISHED).update(heartbeat_at=long_ago)


def _reachable_host(host: str) -> str:
    return "localhost" if host in WILDCARD_HOSTS else host


def _bracketed(host: str) -> str:
    return f"[{host}]" if ":" in host else host


def _host_names(host: str) -> list[str]:
    """The names by which colleagues reach this machine. Refusing others stops DNS rebinding."""
    if host not in WILDCARD_HOSTS:
        return [_bracketed(host)]
    interfaces = psutil.net_if_addrs().values()
    addresses = [a.address for found in interfaces for a in found if a.family == socket.AF_INET]
    return [*(address for address in addresses if address != "127.0.0.1"), socket.gethostname()]


def _greeting(host: str, port: int) -> str:
    urls = [f"http://{name}:{port}" for name in _host_names(host)]
    if settings.PUBLIC_URL:
        urls = [settings.PUBLIC_URL]
    lines = [f"Zhupi is running at 朱批已启动: {'  '.join(urls)}"]
    lines.append(f"Data 数据: {settings.DATA_DIR}")
    if not User.objects.filter(is_admin=True).exists():
        path = create_link(Link.Kind.ADMIN)[1]
        lines += [
            "",
            "Open this link to create the admin 打开此链接创建管理员:",
            f"  {urls[0]}{path}",
            "",
        ]
    return "\n".join([*lines, "Press Ctrl+C to stop 按 Ctrl+C 停止"])


def _supervise(commands: list[list[str]], web: tuple[str, int], greeting: str) -> None:
    stop = threading.Event()
    for name in ("SIGINT", "SIGTERM", "SIGBREAK", "SIGHUP"):
        if number := getattr(signal, name, None):
            signal.signal(number, lambda *_: stop.set())

    def start(command: list[str]) -> tuple[subprocess.Popen[bytes], float]:
        return start_child("annotator", "run", *command, "--child"), time.monotonic()

    children = [start(command) for command in commands]
    try:
        while not stop.wait(0.1 if greeting else 0.5):
            if greeting:
                with suppress(OSError), socket.create_connection(web, timeout=1):
                    print(greeting, flush=True)
                    greeting = ""
            for index, (child, started) in enumerate(children):
                if child.poll() is not None and time.monotonic() - started > RESTART_SECONDS:
                    print(f"The {commands[index][0]} stopped; starting it again.", file=sys.stderr)
                    child.communicate()
                    children[index] = start(commands[index])
    finally:
        for child, _ in children:
            child.terminate()
        for child, _ in children:
            child.communicate()
