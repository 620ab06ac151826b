"""Time every GET endpoint, and save-and-next, over HTTP in projects of several sizes."""

import argparse
import os
import re
import statistics
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any
from uuid import uuid4

import django

from benchmarks.sentences import numbered_rows
from tests.crowd import AHEAD, save_and_next
from tests.livesite import Api, LiveSite, wait_for

EACH_FILE, SAVES = 100_000, 100
#: Each endpoint ignores those that it does not take.
QUERY = {"term": "的", "text": "头痛", "first": 1, "second": 2, "of": "suggestions"}
DOWNLOADS = ("export", "archive", "files")


def milliseconds(call: Callable[[], Any]) -> float:
    started = time.perf_counter()
    call()
    return (time.perf_counter() - started) * 1000


def time_saves(person: Api, project: int) -> tuple[int, float]:
    """Return the last sentence's id, and the median time."""

    def call(method: str, path: str, body: Any) -> Any:
        return person.call(method, f"projects/{project}/{path}", body)

    tasks = call("POST", "queue", {"count": AHEAD + 1})["sentences"]

    def once() -> None:
        tasks[:] = save_and_next(call, tasks, tasks[0]["suggestions"], uuid4())

    median = statistics.median(milliseconds(once) for _ in range(SAVES))
    return tasks[0]["id"], median


def fill(admin: Api, size: int) -> None:
    """Half of the sentences are labelled."""
    admin.call("POST", "projects", {"name": "endpoints"})
    admin.call("PATCH", "projects/1/learning", {"schedule": "manual"})
    step = min(EACH_FILE, size // 2)
    for index, first in enumerate(range(0, size, step)):
        rows = numbered_rows(step, first=first, labelled=index % 2 == 0)
        admin.load(1, rows, create_labels=True)


def measure(site: LiveSite, size: int, routes: list[str]) -> dict[str, str]:
    admin = Api(site.url).join(site.command("link").stdout.strip(), uuid4().hex)
    if not admin.call("GET", "projects"):
        fill(admin, size)

    def is_idle() -> bool:
        return not any(q["waiting"] + q["running"] for q in admin.call("GET", "status")["queues"])

    wait_for(lambda: admin.call("GET", "projects/1/models") and is_idle(), seconds=900, pause=1)
    time.sleep(5)
    wait_for(is_idle, seconds=900, pause=1)
    sentence, median = time_saves(admin, 1)
    results = {"save and next": f"{median:.0f}"}
    for route in routes:
        name = route.rsplit("/", 1)[1]
        address = re.sub("<[^>]+>", "1", route.replace("<int:sentence_id>", str(sentence)))
        query = {} if name == "terms" else QUERY
        get = partial(admin.get, address.removeprefix("api/"), params=query)
        started = time.perf_counter()
        status, first_ms = get().status_code, (time.perf_counter() - started) * 1000
        if status != 200:
            results[route] = f"answers {status}"
        elif name in DOWNLOADS:
            results[route] = f"{first_ms:.0f}"
        else:
            wait_for(is_idle, seconds=900)
            later = statistics.median(milliseconds(get) for _ in range(3))
            results[route] = f"{later:.0f} (first {first_ms:.0f})"
    return results


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sentences", type=int, nargs="+", default=[1000, 100_000, 1_000_000])
    parser.add_argument("--keep", type=Path, help="keep the sites here, and use any that is there")
    arguments = parser.parse_args()
    sizes = arguments.sentences
    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
    django.setup()
    from tests.endpoints import ENDPOINTS

    routes = [route for method, route, _ in ENDPOINTS if method == "get"]
    columns = []
    for size in sizes:
        with (
            tempfile.TemporaryDirectory() as folder,
            LiveSite(Path(arguments.keep or folder, str(size))) as site,
        ):
            columns.append(measure(site, size, routes))
    print(f"{'milliseconds':52}", *(f"{size:>20,}" for size in sizes))
    for name in columns[0]:
        short = re.sub("<[^>]+>", "N", name).removeprefix("api/")
        print(f"{short:52}", *(f"{column[name]:>20}" for column in columns))


if __name__ == "__main__":
    main()
