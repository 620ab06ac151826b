"""Seeded rounds of faults while people label, files are imported and models train."""

import errno
import json
import random
import sqlite3
import subprocess
import tempfile
import time
from collections import Counter
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from uuid import UUID

import httpx
import psutil
import psycopg

from tests.crowd import Crowd
from tests.livesite import LiveSite, wait_for
from tests.samples import sample_rows
from tests.services import team_services

IMPORT_SIZE = 1500
VISIBLE = """SELECT s.changeset_id, COUNT(*) FROM corpus_sentence s JOIN corpus_changeset c
    ON c.id = s.changeset_id WHERE c.state = 'applied' AND c.project_id = {} GROUP BY 1"""


@contextmanager
def small_disk():
    """Yield a file system that can be filled, or None where this user may not mount one."""
    with tempfile.TemporaryDirectory() as folder, ExitStack() as stack:
        mounted = False
        with suppress(OSError, subprocess.CalledProcessError):
            mount = ["mount", "-t", "tmpfs", "-o", "size=1g,mode=1777", "tmpfs", folder]
            subprocess.run(mount, check=True, capture_output=True)
            mounted = stack.callback(subprocess.run, ["umount", "--lazy", folder])
        yield Path(folder) if mounted else None


def run_with_faults(folder, *, team, rounds, seed):
    """Assert that nothing is lost or left half done, and return counts of what happened."""
    with ExitStack() as stack:
        disk = stack.enter_context(small_disk())
        settings, database, broker = {}, None, None
        if team:
            settings, database, broker = stack.enter_context(team_services(inside=disk))
        data = str((disk or folder) / "data")
        site = stack.enter_context(
            LiveSite(folder, **settings, ZHUPI_DATA=data, ZHUPI_JOB_SILENCE="6")
        )
        return _FaultRun(site, disk, database, broker).run(rounds, random.Random(seed))


class _FaultRun:
    def __init__(self, site, disk, database, broker):
        self.site, self.disk, self.database, self.broker = site, disk, database, broker
        self.admin, self.counts = site.create_admin(), Counter()
        self.project, self.importing = (
            self.admin.call("POST", "projects", {"name": name, "template": "medical-qa"})
            for name in ("labelling", "importing")
        )
        self.here = f"projects/{self.project['id']}"

    def run(self, rounds, rng):
        admin, pk = self.admin, self.project["id"]
        admin.call("PATCH", f"{self.here}/learning", {"model": "crf", "schedule": "manual"})
        admin.load(pk, sample_rows(60) + sample_rows(100 * rounds, first=60, labelled=False))
        faults = ["web", "worker", "trainer", "training"]
        faults += ["disk"] * bool(self.disk) + ["redis", "postgres"] * bool(self.database)
        plan = [f for _ in range(rounds) for f in rng.sample(faults, len(faults))][:rounds]
        people = [self.site.invite(pk, f"person{n}") for n in range(3)]
        with Crowd(people, self.project, pause=0.5) as crowd:
            for number, fault in enumerate(plan, 1):
                rows = sample_rows(IMPORT_SIZE, first=number * 10**6, labelled=False)
                self._retry(admin.upload, self.importing["id"], rows)
                if fault in {"trainer", "training", "disk", "postgres"}:
                    self._retry(admin.call, "POST", f"{self.here}/training")
                time.sleep(rng.uniform(0, 1.2))
                self._inject(fault)
                self.counts[f"fault: {fault}"] += 1
                before = len(crowd.saved)
                wait_for(lambda before=before: len(crowd.saved) > before + len(people))
        self._check(crowd)
        return self.counts

    def _retry(self, call, *arguments):
        def succeeds():
            with suppress(httpx.HTTPError):
                return [call(*arguments)]

        return wait_for(succeeds)[0]

    def _inject(self, fault):
        if fault == "disk":
            self._fill_disk()
        elif server := {"redis": self.broker, "postgres": self.database}.get(fault):
            server.stop()
            time.sleep(1)
            server.start()
        else:
            wait_for(lambda: self._kill(fault))

    def _kill(self, fault):
        with suppress(psutil.Error, KeyError, IndexError):  # not there yet, or gone already
            if fault != "training":
                self.site.processes()[fault].kill()
                return True
            self._retry(self.admin.call, "POST", f"{self.here}/training")
            children = self.site.processes()["trainer"].children()
            [child for child in children if child.cmdline()[-1].endswith("trainer")][0].kill()  # noqa: RUF015
            return True

    def _fill_disk(self):
        filler = self.disk / "filler"
        with filler.open("wb", buffering=0) as file:
            until = None
            while until is None or time.monotonic() < until:  # take whatever is freed, too
                try:
                    file.write(bytes(2**22))
                except OSError as error:
                    assert error.errno == errno.ENOSPC
                    until = until or time.monotonic() + 2
                    time.sleep(0.02)
        filler.unlink()
        time.sleep(1)
        if self.database and self.database.process.poll() is not None:
            self.database.start()  # it gives up when it cannot write its log

    def _rows(self, sql):
        path = Path(self.site.environment["ZHUPI_DATA"]) / "zhupi.sqlite3"
        opened = psycopg.connect(self.database.url) if self.database else sqlite3.connect(path)
        with closing(opened) as connection:
            return connection.execute(sql).fetchall()

    def _check(self, crowd):
        unfinished = "SELECT id FROM jobs_job WHERE state IN ('queued', 'running')"
        wait_for(lambda: not self._rows(unfinished), seconds=300, pause=0.5)
        for kind, state, error in self._rows(
            "SELECT kind, state, CAST(error AS text) FROM jobs_job"
        ):
            assert state == "done" or (state == "failed" and all(json.loads(error))), (kind, state)
            assert state == "done" or json.loads(error)
            if kind in {"import", "train"}:
                self.counts[f"{kind} {state}"] += 1

        stored = self._rows(
            "SELECT save_id, sentence_id, CAST(markup AS text) FROM labelling_annotation"
            " WHERE changeset_id IS NULL"
        )
        found = [(str(UUID(str(pk))), (sentence, json.loads(s))) for pk, sentence, s in stored]
        assert sorted(found) == sorted(crowd.saved.items())
        assert set(crowd.failures) <= {0, 503}
        self.counts["saves"], self.counts["requests sent again"] = len(found), len(crowd.failures)

        sizes = [size for _, size in self._rows(VISIBLE.format(self.importing["id"]))]
        jobs = self.admin.call("GET", f"projects/{self.importing['id']}/jobs?kind=import&limit=200")
        assert set(sizes) <= {IMPORT_SIZE}
        assert len(sizes) == sum(job["state"] == "done" for job in jobs)

        for (number,) in self._rows("SELECT number FROM learning_version WHERE weights != ''"):
            body = {"text": "我最近总是头痛", "version": number}
            assert "spans" in self.admin.call("POST", f"{self.here}/predict", body)
            self.counts["models loaded"] += 1
