"""Time the upload and the search of a terminology on a real site, and score the search's ranking.

python -m benchmarks.terminology [--rows 40000] [--database URL] [--cold]
python -m benchmarks.terminology --ranking [--split test]
"""

import argparse
import random
import statistics
import tempfile
import time
from collections.abc import Callable
from itertools import product

import orjson
from pypinyin import Style, lazy_pinyin

from benchmarks.corpora import CORPORA, medical_terms
from nermodels.terminology.concepts import Concept
from nermodels.terminology.index import TerminologyIndex
from nermodels.terminology.reading import read_terminology
from tests.livesite import LiveSite

FOLDER = CORPORA / "procedure-codes"
QUERIES = 100
LIMIT = 30


def published() -> list[Concept]:
    return read_terminology(FOLDER / "icd-9-cm-3.tsv").concepts


def coded_terms(split: str) -> list[tuple[str, list[str]]]:
    rows = map(orjson.loads, (FOLDER / f"{split}.jsonl").read_bytes().splitlines())
    return [(row["text"], row["spans"][0]["codes"]) for row in rows]


def enlarged(rows: int) -> list[Concept]:
    """The published names again and again, after other medical terms. A third have a synonym."""
    terms, pick = medical_terms(), random.Random(0).choice
    copies = product(range(rows), published())
    return [
        Concept(
            f"{code}x{copy:02}", pick(terms) + name if copy else name, (pick(terms),) * (n % 3 == 0)
        )
        for n, (copy, (code, name, _)) in zip(range(rows), copies, strict=False)
    ]


def initials(text: str) -> str:
    return "".join(lazy_pinyin(text, Style.FIRST_LETTER))


def time_site(rows: int, database: str, *, cold: bool) -> None:
    concepts, words = enlarged(rows), iter([text for text, _ in coded_terms("train")])
    kinds: dict[str, Callable[[Concept], str]] = {
        "One character": lambda c: c.name[-1],
        "Part of a name": lambda c: c.name[-5:-1] or c.name,
        "Two words": lambda c: f"{c.name[-2:]} {c.name[:2]}",
        "Start of a code": lambda c: c.code[:4],
        "One letter": lambda c: initials(c.name)[0],
        "Pinyin initials": lambda c: initials(c.name)[:6],
        "A span's words": lambda _: next(words),
    }
    content = "\n".join("\t".join((c.code, c.name, *c.synonyms)) for c in concepts).encode()
    with tempfile.TemporaryDirectory() as folder, LiveSite(folder, DATABASE_URL=database) as site:
        admin = site.create_admin()
        project = admin.call("POST", "projects", {"name": "codes"})["id"]
        web, started = site.processes()["web"], time.perf_counter()
        job = admin.call(
            "POST", f"projects/{project}/terminology", files={"file": ("t.tsv", content)}
        )
        job = admin.finish(project, job["id"])
        assert job["state"] == "done", job["error"]
        print(f"{rows:,} rows, uploaded in {time.perf_counter() - started:.1f} s\n")

        def search(text: str) -> float:
            started = time.perf_counter()
            admin.call("GET", f"projects/{project}/codes", params={"text": text, "limit": LIMIT})
            return 1000 * (time.perf_counter() - started)

        def busy() -> float:
            return 1000 * sum(web.cpu_times()[:2])

        memory = web.memory_info().rss
        if not cold:  # the settings and the editor each load the index before anyone can type
            admin.call("GET", f"projects/{project}/terminology")
        before = busy()
        print("| Query | Median, ms | Slowest, ms | The server's CPU, ms |\n|---|---:|---:|---:|")
        print(f"| The first | | {search(next(words)):.0f} | {busy() - before:.0f} |")
        for kind, query_of in kinds.items():
            queries, before = [*map(query_of, random.Random(1).sample(concepts, QUERIES))], busy()
            times = [search(query) for query in queries]
            cpu = (busy() - before) / QUERIES
            print(f"| {kind} | {statistics.median(times):.0f} | {max(times):.0f} | {cpu:.0f} |")
        print(f"\nThe web process grew by {(web.memory_info().rss - memory) / 1e6:.0f} MB.")


def score_ranking(split: str) -> None:
    concepts = published()
    index, names = TerminologyIndex.build(concepts), {c.code: c.name for c in concepts}
    cases = {
        "A span's words": coded_terms(split),
        "The initials of its code's name": [
            (initials(names[codes[0]]), codes[:1])
            for _, codes in coded_terms(split)
            if codes[0] in names
        ],
    }
    print(f"| Query | First | Within 5 | Within {LIMIT} |\n|---|---:|---:|---:|")
    for kind, queries in cases.items():
        ranks = [
            next((n for n, m in enumerate(index.search(text, LIMIT)) if m.code in codes), LIMIT)
            for text, codes in queries
        ]
        shares = (sum(rank < top for rank in ranks) / len(ranks) for top in (1, 5, LIMIT))
        print(f"| {kind} |", " | ".join(f"{share:.1%}" for share in shares), "|")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=40_000)
    parser.add_argument("--database", default="", help="an empty PostgreSQL; by default SQLite")
    parser.add_argument("--cold", action="store_true", help="the first search loads the index")
    parser.add_argument("--ranking", action="store_true")
    parser.add_argument("--split", default="test")
    options = parser.parse_args()
    if options.ranking:
        score_ranking(options.split)
    else:
        time_site(options.rows, options.database, cold=options.cold)
