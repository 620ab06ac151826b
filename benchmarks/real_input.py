"""The whole loop on real input, through a running site with its defaults.

cMedQANER is imported with its own splits and medical-qa.txt as the pool. The scheduler and the
workers do the rest, and the export is compared with the files.

    python -m benchmarks.real_input
"""

import tempfile
import time
from collections import Counter
from pathlib import Path
from statistics import median

from benchmarks.corpora import CORPORA, load_corpus
from nermodels.formats import read_records
from tests.livesite import LiveSite, wait_for

NAME = "cmedqaner"
HOUR = 3600


def timed(api, path, body, times=30):
    seconds = []
    for _ in range(times):
        began = time.perf_counter()
        answer = api.call("POST", path, body)
        seconds.append(time.perf_counter() - began)
    return 1000 * median(seconds), answer


def main():
    corpus = load_corpus(NAME)
    with tempfile.TemporaryDirectory() as folder:
        site = LiveSite(folder)
        for split in ("train", "dev", "test"):
            file = CORPORA / NAME / f"{split}.txt"
            site.command("import", NAME, file, "--create", "--split", split)
        site.command("import", NAME, CORPORA / "unlabelled/medical-qa.txt")
        with site:
            api = site.create_admin()
            at = f"projects/{api.call('GET', 'projects')[0]['id']}"
            watch(api, at)
            took, answer = timed(api, f"{at}/predict", {"text": "头痛三天，吃了布洛芬也不见好。"})
            print(f"Trying {answer['model']} on a sentence: {took:.0f} ms")
            took, answer = timed(api, f"{at}/queue", {"count": 1})
            found = answer["sentences"][0]["suggestions"]
            print(f"A reserved sentence again, with {len(found)} suggestions: {took:.0f} ms")
        exported = Path(folder, "export.jsonl")
        site.command("export", NAME, "--to", "jsonl", "-o", exported)
        theirs = [*corpus.train, *corpus.dev, *corpus.test]
        sides = ([(r.text, *r.spans) for r in side] for side in (theirs, read_records(exported)))
        before, after = sides
        differing = (Counter(before) - Counter(after)).total()
        print(
            f"Export: {len(after):,} of {len(before):,} records, {differing} missing or changed; "
            f"identical and in order: {before == after}"
        )


def watch(api, at):
    def ended():
        return [run for run in api.call("GET", f"{at}/training") if run["job"]["finished_at"]]

    job = wait_for(ended, seconds=HOUR, pause=3)[0]["job"]
    assert job["state"] == "done", job["error"]
    for version in api.call("GET", f"{at}/models"):
        print(
            f"{version['model']}: F1 {100 * version['score']['f1']:.1f} on {version['held_out']} "
            f"held-out records, in {version['seconds']:.0f} s. {version['explanation']}",
            flush=True,
        )

    def pool_is_done():
        jobs = api.call("GET", f"{at}/jobs?kind=preannotate-pool")
        return jobs and all(job["finished_at"] for job in jobs)

    wait_for(pool_is_done, seconds=HOUR, pause=3)
    print(
        "Pre-annotated: {preannotated:,} of {pool:,}".format(
            **api.call("GET", f"{at}/learning/pool")
        )
    )


if __name__ == "__main__":
    main()
