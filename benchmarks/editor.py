"""Time the editor in Chromium, from Enter to the next sentence painted, and weigh its scripts.

python -m benchmarks.editor
"""

import json
import shutil
import statistics
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any, cast

from playwright.sync_api import Browser, sync_playwright

from benchmarks.corpora import CORPORA, load_corpus
from benchmarks.sentences import pieces
from nermodels.records import Record
from nermodels.spans import Span
from tests.browser.editing import Editor, add_records, requeue_all
from tests.livesite import LiveSite

type Json = dict[str, Any]

PRESSES = 60
TWO_FRAMES_MS = 1000 / 30
READING_MS = 500

#: From the key's own timestamp to the first task after the frame that shows another sentence.
STOPWATCH = """
const shown = () => document.querySelector("[data-sentence]")?.dataset.sentence;
addEventListener("keydown", ({timeStamp}) => {
    if (document.querySelector(".editor-status .badge")) return;  // this Enter only scrolls
    const before = shown();
    window.lap = new Promise(stop => requestAnimationFrame(function frame() {
        if ([before, undefined].includes(shown())) return requestAnimationFrame(frame);
        const {port1, port2} = new MessageChannel();
        port1.onmessage = () => stop(performance.now() - timeStamp);
        port2.postMessage(0);
    }));
}, true);
"""
SCRIPT_BYTES = """performance.getEntriesByType("resource")
    .filter(({name}) => name.endsWith(".js"))
    .reduce((sum, file) => sum + file.encodedBodySize, 0)"""


def suggested_record(text: str, spans: Sequence[Span], start: int, end: int) -> Json:
    """Cut out a record whose spans come in as suggestions, so that all of them are drawn."""
    inside = [
        {"start": s.start - start, "end": s.end - start, "label": s.label, "confidence": 0.9}
        for s in spans
        if start <= s.start and s.end <= end
    ]
    return {"text": text[start:end], "spans": inside}


def long_records(records: Sequence[Record]) -> Iterator[Json]:
    text = ""
    spans: list[Span] = []
    for record in records:
        offset = len(text)
        spans += [Span(s.start + offset, s.end + offset, s.label) for s in record.spans or ()]
        text += record.text
        if len(text) >= 2000:
            yield suggested_record(text, spans, 0, 2000)
            text, spans = "", []


def diakg() -> list[Json]:
    """DiaKG's training sentences that have a relation, with every layer."""
    lines = (CORPORA / "diakg" / "train.jsonl").read_text(encoding="utf-8").splitlines()
    related = (row for row in map(json.loads, lines) if row.get("relations"))
    return list({row["text"]: {**row, "meta": {}} for row in related}.values())


def suggesting_project(site: LiveSite, name: str, records: Sequence[Json]) -> Json:
    names = sorted({span["label"] for record in records for span in record["spans"]})
    body = {"name": name, "labels": [{"name": label} for label in names]}
    project: Json = site.admin.call("POST", "projects", body)
    add_records(site, project, records)
    return project


def requeued_project(site: LiveSite, name: str, records: Sequence[Json]) -> Json:
    """Suggestions are plain spans, so layered records are accepted, and then dealt again."""
    project: Json = site.admin.call("POST", "projects", {"name": name, "labels": []})
    site.admin.load(project["id"], records, create_labels=True)
    return cast(Json, requeue_all(site, project, {"name": "Added later"}))


def measure(site: LiveSite, browser: Browser, name: str, source: Iterable[Json]) -> None:
    records = list(islice(source, PRESSES + 1))
    relations = statistics.mean(len(record.get("relations", ())) for record in records)
    project = (requeued_project if relations else suggesting_project)(site, name, records)

    page = browser.new_page(viewport={"width": 1366, "height": 768})
    cookies = site.admin.cookies.items()
    page.context.add_cookies([{"name": n, "value": v, "url": site.url} for n, v in cookies])
    page.add_init_script(STOPWATCH)
    page.goto(f"{site.url}/projects/{project['id']}/label")
    page.wait_for_selector(".span-name")
    devtools = page.context.new_cdp_session(page)
    devtools.send("Performance.enable", {"timeDomain": "threadTicks"})

    def cpu_ms() -> float:
        metrics = devtools.send("Performance.getMetrics")["metrics"]
        return 1000 * float(next(m["value"] for m in metrics if m["name"] == "TaskDuration"))

    editor = Editor(page, project)
    laps, costs = [], []
    for _ in range(PRESSES):
        editor.read_to_the_end()
        page.wait_for_timeout(READING_MS)
        before = cpu_ms()
        page.keyboard.press("Enter")
        laps.append(page.evaluate("lap"))
        costs.append(cpu_ms() - before)
    spans = statistics.mean(len(record["spans"]) for record in records)
    print(
        f"{name}, {spans:.0f} spans and {relations:.0f} relations each: "
        f"median {statistics.median(laps):.1f} ms, "
        f"p95 {statistics.quantiles(laps, n=20)[-1]:.1f} ms, "
        f"{sum(lap <= TWO_FRAMES_MS for lap in laps)} of {PRESSES} within two frames; "
        f"median CPU of the page's thread {statistics.median(costs):.1f} ms; "
        f"{page.evaluate(SCRIPT_BYTES) / 1000:.0f} kB of JavaScript transferred"
    )
    page.close()


def main() -> None:
    records = load_corpus("cmedqaner").train
    with tempfile.TemporaryDirectory() as folder, LiveSite(folder) as site, sync_playwright() as p:
        site.create_admin()
        browser = p.chromium.launch(executable_path=shutil.which("chromium"))
        print(f"Chromium {browser.version}")
        measure(
            site, browser, "Sentences", (suggested_record(t, s, 0, len(t)) for t, s in pieces())
        )
        measure(site, browser, "2,000-character records", long_records(records))
        measure(site, browser, "DiaKG", diakg())
        densest = sorted(diakg(), key=lambda row: -len(row["relations"]))
        measure(site, browser, "DiaKG's densest", densest)


if __name__ == "__main__":
    main()
