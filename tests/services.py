"""Throw-away PostgreSQL and Redis servers on loopback.

`python -m tests.services COMMAND…` runs a command with TEST_DATABASE_URL set to such a server.
"""

import os
import shutil
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

import psycopg
import pytest
import redis

from tests.livesite import free_port, wait_for


def find_program(*names, folders=()):
    """Skip the test if the program is absent, except in CI, which must have it."""
    path = os.pathsep.join([os.environ["PATH"], *map(str, folders)])
    if found := next(filter(None, (shutil.which(name, path=path) for name in names)), None):
        return found
    stop = pytest.fail if os.environ.get("CI") else pytest.skip
    return stop(f"{names[0]} is not installed, or is not on PATH")


class Server:
    stop_signal = signal.SIGTERM
    user = None

    def __init__(self):
        self.port = free_port()

    def __enter__(self):
        self.folder = Path(tempfile.mkdtemp(prefix="zhupi-service-"))
        if self.user:
            shutil.chown(self.folder, self.user)
        self.prepare()
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()
        shutil.rmtree(self.folder)

    def prepare(self):
        pass

    def spawn(self, command):
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        return subprocess.Popen(list(map(str, command)), cwd=self.folder, user=self.user, **quiet)

    def start(self):
        self.process = self.spawn(self.command())
        wait_for(self.answers)

    def stop(self):
        self.process.send_signal(self.stop_signal)
        self.process.wait()


class Postgres(Server):
    #: An immediate shutdown, after which PostgreSQL recovers as it does from a crash.
    stop_signal = getattr(signal, "SIGQUIT", signal.SIGTERM)
    user = "nobody" if hasattr(os, "geteuid") and os.geteuid() == 0 else None

    def __init__(self):
        super().__init__()
        debian = sorted(Path("/usr/lib/postgresql").glob("*/bin"))
        self.programs = Path(find_program("initdb", folders=debian)).parent
        self.url = f"postgres://zhupi@127.0.0.1:{self.port}/postgres"

    def prepare(self):
        options = ["-A", "trust", "-U", "zhupi", "-E", "UTF8", "--no-sync", "-D", "data"]
        assert self.spawn([self.programs / "initdb", *options]).wait() == 0

    def command(self):
        return [
            self.programs / "postgres",
            "-D",
            "data",
            "-h",
            "127.0.0.1",
            "-k",
            "",
            "-p",
            self.port,
        ]

    def answers(self):
        try:
            psycopg.connect(self.url).close()
        except psycopg.OperationalError:
            return False
        return True


class Redis(Server):
    def __init__(self):
        super().__init__()
        self.program = find_program("redis-server", "valkey-server")
        self.url = f"redis://127.0.0.1:{self.port}/0"

    def command(self):
        return [self.program, "--bind", "127.0.0.1", "--port", self.port, "--save", ""]

    def answers(self):
        try:
            with redis.from_url(self.url) as client:
                return client.ping()
        except redis.ConnectionError:
            return False


if __name__ == "__main__":
    with Postgres() as server:
        status = subprocess.call(sys.argv[1:], env={**os.environ, "TEST_DATABASE_URL": server.url})
    sys.exit(status)
