"""Time import, export and save-and-next over HTTP, with a corpus's layers and with flat spans."""

import argparse
import statistics
import tempfile
from functools import partial
from pathlib import Path
from typing import Any
from uuid import uuid4

import msgspec

from benchmarks.corpora import CORPORA
from benchmarks.endpoints import milliseconds
from nermodels.formats import read_records
from nermodels.formats.jsonl import record_to_row
from nermodels.layers import LabelKind
from nermodels.markup import Markup
from nermodels.records import Record
from nermodels.spans import Suggestion
from tests.crowd import AHEAD, save_and_next
from tests.livesite import Api, LiveSite, wait_for

NAMES = ("diakg", "dialogue-findings", "procedure-codes", "question-intents")
WITHOUT_SPANS = {"question-intents"}
SAVES = 100


def time_saves(admin: Api, project: int, answers: dict[str, Markup]) -> float:
    """The median for sentences that are saved with the corpus's own markup."""

    def call(method: str, path: str, body: Any = None) -> Any:
        return admin.call(method, f"projects/{project}/{path}".rstrip("/"), body)

    schema = call("GET", "")
    ids: dict[LabelKind, dict[str, int]] = {kind: {} for kind in LabelKind}
    for label in (*schema["labels"], *schema["layer_labels"]):
        ids[label.get("kind", LabelKind.SPAN)][label["name"]] = label["id"]
    tasks, times = call("POST", "queue", {"count": AHEAD + 1})["sentences"], []

    def save(layers: dict[str, Any]) -> None:
        tasks[:] = save_and_next(call, tasks, [], uuid4(), layers)

    for _ in range(SAVES):
        markup = answers[tasks[0]["text"]].map_kinds(ids)
        body = {
            "spans": [msgspec.structs.asdict(span) for span in markup.spans],
            "relations": [msgspec.structs.asdict(each) for each in markup.relations],
            "categories": markup.categories,
        }
        times.append(milliseconds(partial(save, msgspec.to_builtins(body))))
    return statistics.median(times)


def is_idle(admin: Api) -> bool:
    return not any(q["waiting"] + q["running"] for q in admin.call("GET", "status")["queues"])


def measure(admin: Api, folder: Path, *, is_flat: bool) -> tuple[float, float, float]:
    project = admin.call("POST", "projects", {"name": uuid4().hex})["id"]
    api = f"projects/{project}"
    admin.call("PATCH", f"{api}/learning", {"schedule": "manual"})
    content, layers = (folder / "train.jsonl").read_bytes(), {"layers": []} if is_flat else {}
    wait_for(partial(is_idle, admin), seconds=300, pause=1)
    imported = milliseconds(lambda: admin.load(project, content, create_labels=True, **layers))
    for table in [] if is_flat else folder.glob("*.tsv"):
        files = {"file": (table.name, table.read_bytes())}
        admin.finish(project, admin.call("POST", f"{api}/terminology", files=files)["id"])
    exported = milliseconds(lambda: admin.get(f"{api}/export").raise_for_status())
    answers = {
        record.text: markup.flat() if is_flat else markup
        for record in read_records(folder / "dev.jsonl")
        if (markup := record.markup) and (markup.spans or markup.categories)
    }
    # A record that has a suggestion is imported whole, and so is one that is a single sentence.
    whole = [
        Record(text, suggestions=[Suggestion(s.start, s.end, s.label) for s in markup.spans[:1]])
        for text, markup in answers.items()
        if markup.spans or text.isalnum()
    ]
    admin.load(project, list(map(record_to_row, whole)), mask_numbers=False)

    if any(markup.spans for markup in answers.values()):
        wait_for(
            lambda: admin.call("GET", f"{api}/models") and is_idle(admin), seconds=300, pause=1
        )
    return imported, exported, time_saves(admin, project, answers)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", nargs="*", default=NAMES)
    print(f"{'milliseconds':28} {'import':>8} {'export':>8} {'save':>8}")
    for name in parser.parse_args().corpora:
        for is_flat in (False,) if name in WITHOUT_SPANS else (False, True):
            # A new site each time, since an import is paced while anyone holds a sentence.
            with tempfile.TemporaryDirectory() as folder, LiveSite(Path(folder)) as site:
                times = measure(site.create_admin(), CORPORA / name, is_flat=is_flat)
            title = f"{name}, {'flat' if is_flat else 'layers'}"
            print(f"{title:28}", *(f"{each:8.1f}" for each in times), flush=True)


if __name__ == "__main__":
    main()
