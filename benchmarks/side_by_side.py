"""Zhupi, doccano and Label Studio with their default settings, through their own pages' requests.

The peers' clients are those in `peers/peer_bench.py` of the shared folder, whose README says how to
install them. Both contact outside hosts, so this runs only where there is nothing but loopback:

    sudo unshare --net sh -c 'ip link set lo up && .venv/bin/python -m benchmarks.side_by_side DIR'
"""

import argparse
import json
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any
from uuid import uuid4

import httpx
import psutil

from benchmarks.corpora import SHARED
from benchmarks.sentences import numbered, pieces
from nermodels.sentences import split_sentences
from tests.crowd import AHEAD, save_and_next
from tests.livesite import PASSWORD, LiveSite, free_port, wait_for

sys.path.append(str(SHARED / "peers"))
peers = import_module("peer_bench")
SAVES, SEARCHES, DASHBOARDS, LABELLING_SECONDS, TIMEOUT = 100, 30, 20, 60, 900
#: The steps, in the order of the printed table. Memory is in MiB, and the rest in milliseconds.
STEPS = [
    "import", "export", "save and next", "first search", "search", "first dashboard", "dashboard",
    "memory while labelling", "peak memory while labelling",
]  # fmt: skip


class Zhupi:
    """The same interface as the peers' clients."""

    def __init__(self, site: LiveSite) -> None:
        self.site, self.api = site, site.create_admin()

    def call(self, method: str, path: str, body: Any = None, **options: Any) -> Any:
        return self.api.call(method, f"projects/{self.project}/{path}", body, **options)

    def create_project(self, name: str, labels: Sequence[str]) -> None:
        body = {"name": name, "labels": [{"name": label} for label in labels]}
        project = self.api.call("POST", "projects", body)
        self.project = project["id"]
        self.ids = {label["name"]: label["id"] for label in project["labels"]}

    def encode(self, sentences: Sequence[Any]) -> bytes:
        return bytes(peers.Doccano.encode(self, sentences))

    def upload(self, file: bytes) -> None:
        """The Import page always has a file previewed before it is confirmed."""
        choices = {"create_labels": True}
        form = {"choices": json.dumps(choices), "preview": "true"}
        upload = self.call("POST", "imports", files={"files": ("corpus.jsonl", file)}, data=form)
        self._finish(upload)
        self._finish(self.call("POST", f"imports/{upload['id']}/confirm", choices))

    def _finish(self, upload: dict[str, Any]) -> None:
        job = self.api.finish(self.project, upload["job"]["id"])
        if job["state"] != "done":
            raise RuntimeError(job["error"])

    def wait_for_suggestions(self) -> None:
        """Let the quick model train, as it does after any import, so that suggestions are timed."""
        wait_for(lambda: self.call("GET", "learning/pool")["preannotated"], seconds=TIMEOUT)
        time.sleep(3)

    def training_memory(self) -> int:
        """The MiB held by the process in which the main model trains, if it is training."""
        children = self.site.processes()["trainer"].children()
        return round(sum(child.memory_full_info().pss for child in children) / 2**20)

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
        self.call("GET", "export/options")
        self.call("GET", "export/summary?format=jsonl")
        return self.api.get(f"projects/{self.project}/export?format=jsonl").content

    def count_exported(self, file: bytes) -> tuple[int, int]:
        rows = [json.loads(line) for line in file.splitlines()]
        return len(rows), sum(len(row["spans"]) for row in rows)


@contextmanager
def serving(port: int, environment: dict[str, str], *commands: list[Any]) -> Iterator[list[int]]:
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
    # As `doccano webserver` starts it. That command itself cannot be kept to loopback.
    web += ["--workers", str(2 * psutil.cpu_count() + 1), "--preload", "config.wsgi"]
    with serving(port, environment, web, [programs / "doccano", "task"]) as pids:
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
    with serving(port, environment, command) as pids:
        client = peers.LabelStudio(f"http://127.0.0.1:{port}", TIMEOUT)
        client.login(user, PASSWORD)
        yield client, pids


@contextmanager
def zhupi(installed: Path, folder: Path) -> Iterator[tuple[Any, list[int]]]:
    with LiveSite(folder) as site:
        yield Zhupi(site), [site.process.pid]


def as_peer_sentences(count: int, *, first: int = 0) -> list[Any]:
    return [
        peers.Sentence(text, tuple((span.start, span.end, span.label) for span in spans))
        for text, spans in numbered(count, first=first)
    ]


def search_terms() -> list[str]:
    """Different terms, drawn from the corpus's mentions, so that there are common and rare ones."""
    mentions = [text[span.start : span.end] for text, spans in pieces() for span in spans]
    random.Random(0).shuffle(mentions)
    return list(dict.fromkeys(mentions))[:SEARCHES]


def timed(action: Callable[[], Any]) -> tuple[float, Any]:
    """Return the milliseconds that an action takes, and its result."""
    started = time.perf_counter()
    result = action()
    return (time.perf_counter() - started) * 1000, result


def measure(client: Any, meter: Any, size: int) -> Iterator[tuple[str, Any]]:
    """Yield each of `STEPS` with its figure, and counts by which to check that the tools agree."""
    sentences = as_peer_sentences(size)
    later = as_peer_sentences(2000, first=size)
    # Zhupi splits unlabelled text into sentences, so leave out any that its number has made two.
    whole = (s for s in later if list(split_sentences(s.text)) == [(0, len(s.text))])
    to_label = {s.text: s for s in whole if len(s.spans) == peers.SPANS_PER_SAVE}
    client.create_project("bench", sorted({span.label for _, spans in pieces() for span in spans}))
    yield "import", timed(partial(client.upload, client.encode(sentences)))[0]
    client.upload(client.encode([peers.Sentence(text) for text in to_label]))
    if isinstance(client, Zhupi):
        client.wait_for_suggestions()
    shown = client.open_editor(size)

    def label_one() -> None:
        nonlocal shown
        shown = client.save_and_next(to_label[shown])

    def after_a_save(action: Callable[[], Any]) -> tuple[float, Any]:
        """Time an action on a corpus that has just changed, so that no stored answer serves."""
        label_one()
        return timed(action)

    yield "save and next", statistics.median(timed(label_one)[0] for _ in range(SAVES))

    memory = []
    for _ in range(LABELLING_SECONDS):
        time.sleep(max(0, 1 - timed(label_one)[0] / 1000))
        memory.append(meter.usage()[2])
    yield "memory while labelling", statistics.median(memory)
    yield "peak memory while labelling", max(memory)
    if isinstance(client, Zhupi):
        yield "memory of the training process, at the end of labelling", client.training_memory()

    searches = [after_a_save(partial(client.search, term)) for term in search_terms()]
    yield "first search", searches[0][0]
    yield "search", statistics.median(wait for wait, _ in searches[1:])
    yield "sentences found", [hits for _, hits in searches]
    first, *others = (after_a_save(client.statistics)[0] for _ in range(DASHBOARDS))
    yield "first dashboard", first
    yield "dashboard", statistics.median(others)
    wait, file = timed(client.export)
    yield "export", wait
    yield "sentences and spans exported", client.count_exported(file)


def print_table(figures: dict[str, dict[str, Any]]) -> None:
    print("\n| ms, or MiB |", *(f"{tool} |" for tool in figures), "better peer / zhupi |")
    print("|---" * (len(figures) + 2) + "|")
    for step in STEPS:
        found = {tool: steps[step] for tool, steps in figures.items() if step in steps}
        cells = [f"{found[tool]:,.0f} |" if tool in found else "failed |" for tool in figures]
        ours = found.pop("zhupi", None)
        ratio = f"{min(found.values()) / ours:.2f}" if ours and found else ""
        print(f"| {step} |", *cells, f"{ratio} |")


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
    figures: dict[str, dict[str, Any]] = {name: {} for name in arguments.tools}
    for name in arguments.tools:
        with ExitStack() as stack:
            folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
            client, pids = stack.enter_context(tools[name](arguments.installed.resolve(), folder))
            meter = peers.Meter(client, pids, tool=name)
            try:
                for step, figure in measure(client, meter, arguments.sentences):
                    figures[name][step] = figure
                    meter.report(step, figure=figure, load=round(os.getloadavg()[0], 2))
            except (httpx.HTTPError, RuntimeError, TimeoutError) as error:
                meter.report("failed", error=repr(error)[:300])
    print_table(figures)


if __name__ == "__main__":
    main()
