"""Zhupi, doccano and Label Studio in one run, through the requests that their own pages make.

The peers' clients are those in `peers/peer_bench.py` of the shared folder, whose README says how to
install them. Both contact outside hosts, so this runs only where there is nothing but loopback:

    sudo unshare --net sh -c 'ip link set lo up && .venv/bin/python -m benchmarks.side_by_side DIR'
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any
from uuid import uuid4

import httpx
import psutil

from benchmarks.corpora import SHARED
from benchmarks.sentences import numbered
from tests.crowd import AHEAD, save_and_next
from tests.livesite import PASSWORD, LiveSite, free_port, wait_for

sys.path.append(str(SHARED / "peers"))
peers = import_module("peer_bench")
SAVES, TIMEOUT = 40, 900


class Zhupi:
    """The same interface as the peers' clients."""

    def __init__(self, site: LiveSite) -> None:
        self.api, self.requests = site.create_admin(), 0

    def call(self, method: str, path: str, body: Any = None, **options: Any) -> Any:
        self.requests += 1
        return self.api.call(method, f"projects/{self.project}/{path}", body, **options)

    def create_project(self, name: str, labels: Sequence[str]) -> None:
        body = {"name": name, "labels": [{"name": label} for label in labels]}
        project = self.api.call("POST", "projects", body)
        self.project = project["id"]
        self.ids = {label["name"]: label["id"] for label in project["labels"]}
        self.call("PATCH", "learning", {"schedule": "manual"})

    def encode(self, sentences: Sequence[Any]) -> bytes:
        return bytes(peers.Doccano.encode(self, sentences))

    def upload(self, file: bytes) -> None:
        self.api.load(self.project, file)

    def settle(self) -> None:
        """Let the quick model train, as it does after any import, so that suggestions are timed."""
        wait_for(lambda: self.call("GET", "learning/pool")["preannotated"], seconds=TIMEOUT)
        time.sleep(3)

    def open_editor(self, position: int = 0) -> str:
        self.tasks = self.call("POST", "queue", {"count": AHEAD + 1})["sentences"]
        return str(self.tasks[0]["text"])

    def save_and_next(self, sentence: Any) -> str:
        spans = [{"start": a, "end": b, "label": self.ids[name]} for a, b, name in sentence.spans]
        self.tasks = save_and_next(self.call, self.tasks, spans, uuid4())
        return str(self.tasks[0]["text"])

    def search(self, query: str) -> int:
        return int(self.call("GET", "sentences", params={"text": query})["count"])

    def statistics(self) -> None:
        self.call("GET", "dashboard")

    def export(self) -> bytes:
        return self.api.get(f"projects/{self.project}/export?format=jsonl").content

    def count_exported(self, file: bytes) -> tuple[int, int]:
        rows = [json.loads(line) for line in file.splitlines()]
        return len(rows), sum(len(row["spans"]) for row in rows)


@contextmanager
def running(port: int, environment: dict[str, str], *commands: list[Any]) -> Iterator[list[int]]:
    quiet: dict[str, Any] = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    roots = [psutil.Popen(command, env=environment, **quiet) for command in commands]

    def answers() -> Any:
        with suppress(httpx.TransportError):
            return httpx.get(f"http://127.0.0.1:{port}/", trust_env=False, timeout=60)

    try:
        wait_for(answers, seconds=TIMEOUT, pause=1)
        yield [root.pid for root in roots]
    finally:
        for root in roots:
            for process in (*root.children(recursive=True), root):
                process.kill()


@contextmanager
def doccano(installed: Path, folder: Path) -> Iterator[tuple[Any, list[int]]]:
    programs, port = installed / "doccano/bin", free_port()
    environment = {**os.environ, "DOCCANO_HOME": str(folder)}
    for step in (["init"], ["createuser", "--username", "admin", "--password", PASSWORD]):
        subprocess.run(
            [programs / "doccano", *step], env=environment, check=True, capture_output=True
        )
    environment |= {
        "STANDALONE": "True",
        "DJANGO_SETTINGS_MODULE": "config.settings.production",
        "DATABASE_URL": f"sqlite:///{folder}/db.sqlite3",
        "MEDIA_ROOT": f"{folder}/media",
    }
    backend = next(installed.glob("doccano/lib/*/site-packages/backend"))
    web = [programs / "gunicorn", "--chdir", backend, "--bind", f"127.0.0.1:{port}"]
    web += ["--workers", "5", "--preload", "config.wsgi"]
    with running(port, environment, web, [programs / "doccano", "task"]) as pids:
        client = peers.Doccano(f"http://127.0.0.1:{port}", TIMEOUT)
        client.login("admin", PASSWORD)
        yield client, pids


@contextmanager
def label_studio(installed: Path, folder: Path) -> Iterator[tuple[Any, list[int]]]:
    port, user = free_port(), "admin@example.com"
    homes = ("LABEL_STUDIO_BASE_DATA_DIR", "XDG_CONFIG_HOME", "XDG_CACHE_HOME", "XDG_DATA_HOME")
    environment = {
        **os.environ,
        **dict.fromkeys(homes, str(folder)),
        **dict.fromkeys(("COLLECT_ANALYTICS", "LATEST_VERSION_CHECK"), "false"),
        **dict.fromkeys(("SENTRY_DSN", "FRONTEND_SENTRY_DSN"), ""),
        "FEATURE_FLAGS_OFFLINE": "true",
    }
    command = [installed / "studio/bin/label-studio", "start", "--no-browser", "--port", str(port)]
    command += ["--internal-host", "127.0.0.1", "--username", user, "--password", PASSWORD]
    with running(port, environment, command) as pids:
        client = peers.LabelStudio(f"http://127.0.0.1:{port}", TIMEOUT)
        client.login(user, PASSWORD)
        yield client, pids


@contextmanager
def zhupi(installed: Path, folder: Path) -> Iterator[tuple[Any, list[int]]]:
    with LiveSite(folder) as site:
        yield Zhupi(site), [site.process.pid]


def measure(client: Any, meter: Any, size: int) -> None:
    sentences = [peers.Sentence(text, tuple(spans)) for text, spans in numbered(size)]
    later = [peers.Sentence(text, tuple(spans)) for text, spans in numbered(2000, first=size)]
    to_label = {s.text: s for s in later if len(s.spans) == peers.SPANS_PER_SAVE}
    client.create_project("bench", sorted({span[2] for s in sentences for span in s.spans}))
    meter.measure("import", partial(client.upload, client.encode(sentences)))
    client.upload(client.encode([peers.Sentence(text) for text in to_label]))
    if isinstance(client, Zhupi):
        client.settle()
    shown = client.open_editor(size)

    def label_one() -> None:
        nonlocal shown
        shown = client.save_and_next(to_label[shown])

    meter.measure("save_and_next", label_one, SAVES)
    hits = meter.measure("search", partial(client.search, "头痛"), 20)
    meter.measure("statistics", client.statistics, 20)
    rows, spans = client.count_exported(meter.measure("export", client.export))
    meter.report("check", search_hits=hits, exported_sentences=rows, exported_spans=spans)
    if isinstance(client, Zhupi):  # a worker ends its model's process by itself after ten minutes
        for process in meter.roots[0].children(recursive=True):
            if process.cmdline()[-1].endswith("predictor"):
                process.kill()
        time.sleep(1)
    meter.report("memory with no model loaded", pss_mib=round(meter.usage()[2]))


def main() -> None:
    tools = {"zhupi": zhupi, "doccano": doccano, "label-studio": label_studio}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("installed", type=Path, help="holds the environments doccano/ and studio/")
    parser.add_argument("--tools", nargs="+", choices=tools, default=list(tools))
    parser.add_argument("--sentences", type=int, default=100_000)
    arguments = parser.parse_args()
    reachable = [name for name, stats in psutil.net_if_stats().items() if stats.isup]
    if arguments.tools != ["zhupi"] and reachable != ["lo"]:
        parser.error("run the peers in a network namespace that has only loopback")
    for name in arguments.tools:
        with ExitStack() as stack:
            folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
            client, pids = stack.enter_context(tools[name](arguments.installed.resolve(), folder))
            meter = peers.Meter(client, pids, tool=name)
            try:
                measure(client, meter, arguments.sentences)
            except (httpx.HTTPError, RuntimeError, TimeoutError) as error:
                meter.report("failed", error=repr(error)[:300])


if __name__ == "__main__":
    main()
