import json
import sqlite3
import zipfile
from contextlib import closing

import psycopg
import pytest

from tests.crowd import Crowd
from tests.livesite import PASSWORD, Api, LiveSite, wait_for
from tests.samples import sample_rows
from tests.services import team_services


@pytest.fixture(scope="module")
def origin(tmp_path_factory):
    """A stopped site, with the backup that was made while two people were labelling in it."""
    with LiveSite(tmp_path_factory.mktemp("origin")) as site:
        project = site.create_admin().call(
            "POST", "projects", {"name": "问答", "template": "medical-qa"}
        )
        site.admin.call("PATCH", "projects/1/learning", {"model": "crf", "schedule": "manual"})
        site.admin.load(1, sample_rows(30) + sample_rows(900, first=30, labelled=False))
        site.admin.finish(1, site.admin.call("POST", "projects/1/training")["id"])
        site.backup = site.folder / "备份.zip"
        with Crowd([site.invite(1, name) for name in "甲乙"], project, pause=0.1) as crowd:
            wait_for(lambda: len(crowd.saved) > 5)
            site.saved_before = dict(crowd.saved)
            site.command("backup", site.backup)
        assert crowd.failures == []
    return site


def sign_in(site, name):
    person = Api(site.url)
    person.call("GET", "session")
    person.call("POST", "session", {"username": name, "password": PASSWORD})
    return person


def test_a_backup_moves_a_site_from_sqlite_to_postgresql(origin, tmp_path):
    with team_services() as (settings, postgres, _):
        moved = LiveSite(tmp_path, **settings)
        moved.command("restore", origin.backup)
        with psycopg.connect(postgres.url) as database:
            size = "SELECT reltuples FROM pg_class WHERE relname = 'corpus_sentence'"
            assert database.execute(size).fetchone() == (930,)
        with moved:
            people, admin = [sign_in(moved, name) for name in "甲乙"], sign_in(moved, "admin")
            work = [row for p in people for row in p.call("GET", "projects/1/my-work?limit=200")]
            found = [(row["id"], [list(span.values()) for span in row["spans"]]) for row in work]
            assert all(save in found for save in origin.saved_before.values())
            assert admin.get("projects/1/imports/1/files").text.count("\n") == 929
            assert admin.call("POST", "projects/1/predict", {"text": "我最近总是头痛，"})["spans"]
            task = people[0].call("POST", "projects/1/queue", {})["sentences"][0]
            people[0].call("PUT", f"projects/1/sentences/{task['id']}/annotation", {"spans": []})
            moved.command("backup", tmp_path / "back.zip")
            exported = moved.command("export", "问答", "--to", "jsonl").stdout
    home = LiveSite(tmp_path / "home")
    home.command("link")  # a folder that has been started, but holds nothing
    home.command("restore", tmp_path / "back.zip")
    assert home.command("export", "问答", "--to", "jsonl").stdout == exported


def test_nothing_is_overwritten(origin):
    assert "holds data" in origin.command("restore", origin.backup, check=False).stderr
    assert "exists" in origin.command("backup", origin.backup, check=False).stderr


def test_a_cut_off_or_newer_backup_is_refused(origin, tmp_path):
    cut, newer = tmp_path / "cut.zip", tmp_path / "newer.zip"
    cut.write_bytes(origin.backup.read_bytes()[:-100])
    with zipfile.ZipFile(newer, "w") as archive:
        archive.writestr("zhupi-backup.json", json.dumps({"format": 2}))
    site = LiveSite(tmp_path)
    assert "is damaged" in site.command("restore", cut, check=False).stderr
    assert "newer Zhupi" in site.command("restore", newer, check=False).stderr


def test_an_older_database_is_backed_up_and_migrated_and_a_newer_one_refused(tmp_path):
    site = LiveSite(tmp_path / "old")
    site.command("migrate", "accounts")
    with closing(sqlite3.connect(site.folder / "data/zhupi.sqlite3", isolation_level=None)) as db:
        db.execute(
            "INSERT INTO accounts_user (username, password, is_admin, is_active, created_at)"
            " VALUES ('主任', '', 1, 1, '2027-01-01')"
        )
        assert "/join/" in site.command("link", "主任").stdout
        db.execute(
            "INSERT INTO django_migrations VALUES (NULL, 'corpus', '9999_later', '2030-01-01')"
        )
    assert "newer Zhupi" in site.command("link", check=False).stderr
    (backup,) = (site.folder / "data/backups").iterdir()
    restored = LiveSite(tmp_path / "new")
    restored.command("restore", backup)
    assert "/join/" in restored.command("link", "主任").stdout
