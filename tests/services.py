"""Throw-away PostgreSQL, Redis and S3 servers on loopback.

`python -m tests.services COMMAND…` runs a command with TEST_DATABASE_URL set to such a server.
"""

import json
import os
import secrets
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
from contextlib import contextmanager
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

    def __init__(self, *, inside=None):
        self.port, self.inside = free_port(), inside

    def __enter__(self):
        self.folder = Path(tempfile.mkdtemp(prefix="zhupi-service-", dir=self.inside))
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

    def __init__(self, **options):
        super().__init__(**options)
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


class S3(Server):
    """SeaweedFS, with one bucket."""

    stop_signal = getattr(signal, "SIGKILL", signal.SIGTERM)

    def __init__(self):
        super().__init__()
        self.program = find_program("weed")
        self.url = f"http://127.0.0.1:{self.port}"
        self.settings = {
            "ZHUPI_S3_URL": self.url,
            "ZHUPI_S3_BUCKET": "zhupi",
            "AWS_ACCESS_KEY_ID": "zhupi",
            "AWS_SECRET_ACCESS_KEY": secrets.token_hex(16),
            "AWS_EC2_METADATA_DISABLED": "true",
        }

    def prepare(self):
        import boto3

        name, secret = (
            self.settings[f"AWS_{key}"] for key in ("ACCESS_KEY_ID", "SECRET_ACCESS_KEY")
        )
        keys = [{"accessKey": name, "secretKey": secret}]
        identity = {
            "name": name,
            "credentials": keys,
            "actions": ["Admin", "Read", "Write", "List"],
        }
        (self.folder / "s3.json").write_text(json.dumps({"identities": [identity]}))
        self.client = boto3.client(
            "s3",
            "us-east-1",
            endpoint_url=self.url,
            aws_access_key_id=name,
            aws_secret_access_key=secret,
        )

    def command(self):
        ports = ["master.port", "volume.port", "filer.port"]
        ports += [f"{name}.grpc" for name in (*ports, "s3.port")]
        return [
            self.program, "server", "-dir=.", "-ip=127.0.0.1", "-ip.bind=127.0.0.1", "-s3",
            "-s3.config=s3.json", f"-s3.port={self.port}", "-s3.port.iceberg=0",
            "-master.telemetry=false", "-master.volumeSizeLimitMB=64",
            *(f"-{name}={free_port()}" for name in ports),
        ]  # fmt: skip

    def answers(self):
        assert self.process.poll() is None
        try:
            socket.create_connection(("127.0.0.1", self.port)).close()
        except OSError:
            return False
        return self.client.create_bucket(Bucket="zhupi")

    def keys(self):
        return [row["Key"] for row in self.client.list_objects_v2(Bucket="zhupi")["Contents"]]


@contextmanager
def team_services(*, inside=None):
    """Yield the settings for PostgreSQL and Redis, and the two servers."""
    with Postgres(inside=inside) as database, Redis() as broker:
        yield {"DATABASE_URL": database.url, "REDIS_URL": broker.url}, database, broker


if __name__ == "__main__":
    with Postgres() as server:
        status = subprocess.call(sys.argv[1:], env={**os.environ, "TEST_DATABASE_URL": server.url})
    sys.exit(status)
