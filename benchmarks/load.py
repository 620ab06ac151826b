"""Fifty annotators, each saving every two seconds, while a model trains and an import runs."""

import argparse
import statistics
import tempfile
import time
from contextlib import ExitStack

from benchmarks.sentences import numbered_rows
from tests.crowd import Crowd
from tests.livesite import LiveSite, wait_for
from tests.services import team_services

PEOPLE, SECONDS = 50, 40
LABELLED, POOL, EACH_IMPORT = 2000, 98_000, 100_000


def measure(site: LiveSite) -> None:
    admin = site.create_admin()
    admin.call("POST", "projects", {"name": "load"})
    admin.call("PATCH", "projects/1/learning", {"schedule": "manual"})
    admin.load(1, numbered_rows(LABELLED), create_labels=True)
    admin.load(1, numbered_rows(POOL, first=LABELLED, labelled=False))
    people = [site.invite(1, f"person{n}") for n in range(PEOPLE)]
    wait_for(lambda: admin.call("GET", "projects/1/learning/pool")["preannotated"], seconds=600)
    files = [numbered_rows(EACH_IMPORT, first=n * 10**6, labelled=False) for n in range(1, 5)]

    def has_ended(job: int | None) -> bool:
        return job is None or admin.call("GET", f"projects/1/jobs/{job}")["finished_at"]

    training = importing = None
    with Crowd(people, admin.call("GET", "projects/1"), pause=2) as crowd:
        time.sleep(5)  # everyone opens the editor at once, which is not what is measured
        crowd.waits.clear()
        until, imports = time.monotonic() + SECONDS, 0
        while time.monotonic() < until:
            if has_ended(training):
                training = admin.call("POST", "projects/1/training")["id"]
            if has_ended(importing):
                importing, imports = admin.upload(1, files[imports]), imports + 1
            time.sleep(0.5)
    cuts = statistics.quantiles([wait * 1000 for wait in crowd.waits], n=100)
    print(
        f"{len(crowd.waits)} saves in {SECONDS} s, during {imports} imports; save and next: "
        f"p50 {cuts[49]:.0f} ms, p95 {cuts[94]:.0f} ms, p99 {cuts[98]:.0f} ms; "
        f"{len(crowd.failures)} errors"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--team", action="store_true", help="on PostgreSQL and Redis")
    with ExitStack() as stack:
        settings = stack.enter_context(team_services())[0] if parser.parse_args().team else {}
        folder = stack.enter_context(tempfile.TemporaryDirectory())
        measure(stack.enter_context(LiveSite(folder, **settings)))


if __name__ == "__main__":
    main()
