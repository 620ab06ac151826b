"""A real site, started as users start it, and a client for its API. Benchmarks use it too."""

import json
import os
import re
import secrets
import socket
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import httpx
import psutil

ROOT = Path(__file__).parents[1]
PASSWORD = secrets.token_urlsafe(12)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


def wait_for(find, *, seconds=120, pause=0.1):
    """Return the first true result of `find`."""
    started = time.monotonic()
    while not (found := find()):
        waited = time.monotonic() - started
        if waited > seconds:
            raise TimeoutError(f"still waiting after {seconds} s")
        time.sleep(max(pause, min(waited / 50, 1)))
    return found


class Api(httpx.Client):
    """One person's client. `call` raises unless it succeeds, and returns the JSON."""

    def __init__(self, url):
        super().__init__(base_url=f"{url}/api/", timeout=300, trust_env=False)

    def call(self, method, path, body=None, **options):
        headers = {"X-CSRFToken": self.cookies.get("zhupi_csrf", "")}
        response = self.request(method, path, json=body, headers=headers, **options)
        if response.is_error:
            raise httpx.HTTPStatusError(response.text, request=response.request, response=response)
        return response.json() if response.content else None

    def join(self, link, name):
        self.call("GET", "session")
        body = {"username": name, "password": PASSWORD}
        self.user = self.call("POST", link[link.index("join/") :], body)["user"]
        return self

    def upload(self, project_id, content, name="file.jsonl", **choices):
        """Start importing bytes or JSONL rows, and return the job's id."""
        if not isinstance(content, bytes):
            content = "\n".join(json.dumps(row, ensure_ascii=False) for row in content).encode()
        form = {"files": {"files": (name, content)}, "data": {"choices": json.dumps(choices)}}
        return self.call("POST", f"projects/{project_id}/imports", **form)["job"]["id"]

    def load(self, project_id, content, name="file.jsonl", **choices):
        """Import, and wait for that to succeed."""
        job = self.finish(project_id, self.upload(project_id, content, name, **choices))
        assert job["state"] == "done", job["error"]

    def finish(self, project_id, job_id, *, seconds=900):
        """Wait for a job to end, and return it."""

        def ended():
            job = self.call("GET", f"projects/{project_id}/jobs/{job_id}")
            return job if job["finished_at"] else None

        return wait_for(ended, seconds=seconds, pause=0.05)


class LiveSite:
    def __init__(self, folder, *options, program=None, **environment):
        self.folder, self.options = Path(folder), options
        self.program = program or [sys.executable, str(ROOT / "manage.py")]
        self.others = []
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.log = self.folder / "site.log"
        self.environment = {
            **os.environ,
            "DJANGO_SETTINGS_MODULE": "annotator.settings",
            "ZHUPI_DATA": str(self.folder / "data"),
            "DATABASE_URL": "",
            "REDIS_URL": "",
            **environment,
        }
        self.folder.mkdir(parents=True, exist_ok=True)

    def __enter__(self):
        with self.log.open("wb") as log:
            self.process = subprocess.Popen(
                [*self.program, "up", "--port", str(self.port), *self.options],
                stdout=log,
                stderr=log,
                env=self.environment,
                cwd=self.folder,
            )
        try:
            wait_for(lambda: "Ctrl+C" in self.output or self.process.poll() is not None)
        except BaseException:  # `__exit__` is not called when `__enter__` fails
            self.process.kill()
            raise
        assert self.process.poll() is None, self.output
        return self

    def __exit__(self, *_):
        for process in (self.process, *self.others):
            process.terminate()
            process.wait(30)

    def add_worker(self, name, folder):
        """Start one more worker, as on another machine: with a data folder of its own."""
        environment = {**self.environment, "ZHUPI_DATA": str(folder)}
        self.others.append(subprocess.Popen([*self.program, "run", name], env=environment))

    @property
    def output(self):
        return self.log.read_text(encoding="utf-8")

    @property
    def admin_link(self):
        return re.search(r"http\S+/join/\S+", self.output)[0]

    def processes(self):
        """The running processes by name: web, worker and trainer."""
        found = {}
        for child in psutil.Process(self.process.pid).children():
            with suppress(psutil.Error, ValueError):  # it has just died, or is only starting
                arguments = child.cmdline()
                found[arguments[arguments.index("run") + 1]] = child
        return found

    def create_admin(self):
        self.admin = Api(self.url).join(self.admin_link, "admin")
        return self.admin

    def invite(self, project_id, name, role="annotator"):
        invitation = self.admin.call("POST", f"projects/{project_id}/invitations", {"role": role})
        return Api(self.url).join(invitation["url"], name)

    def command(self, *arguments, check=True):
        """Run another `zhupi` command on the same data."""
        done = subprocess.run(
            [*self.program, *map(str, arguments)],
            env=self.environment,
            capture_output=True,
            encoding="utf-8",
        )
        assert not (check and done.returncode), done.stderr
        return done
