"""A project with every layer goes through a backup, into either database, and comes out alike."""

import json
import zipfile
from contextlib import nullcontext

import pytest

from annotator.installation.backup import write_backup
from tests.livesite import LiveSite
from tests.services import team_services
from tests.site.layered_corpus import corpus, worked_sentence  # noqa: F401

TABLES = [
    "projects_label", "corpus_sentence", "corpus_entity", "labelling_annotation",
    "labelling_decision", "terminology_storedconcept", "terminology_indexpart",
]  # fmt: skip


def rows_in(backup):
    """JSON columns are parsed, since each database spaces and orders them in its own way."""

    def parsed(value):
        return json.loads(value) if isinstance(value, str) and value[:1] in ("[", "{") else value

    with zipfile.ZipFile(backup) as packed:
        lines = {table: packed.read(f"tables/{table}.jsonl").splitlines() for table in TABLES}
    return {table: [list(map(parsed, json.loads(row))) for row in lines[table]] for table in TABLES}


@pytest.mark.parametrize("database", ["sqlite", "postgresql"])
def test_every_layer_is_restored(project, worked_sentence, tmp_path, database):  # noqa: F811
    first, second = tmp_path / "first.zip", tmp_path / "second.zip"
    write_backup(first)
    with team_services() if database == "postgresql" else nullcontext([{}]) as (settings, *_):
        site = LiveSite(tmp_path / "site", **settings)
        site.command("restore", first)
        site.command("backup", second)
        exported = site.command("export", project.name, "--to", "jsonl").stdout
    assert all(len(rows) > 1 for rows in rows_in(first).values())
    assert rows_in(second) == rows_in(first)
    last = json.loads(exported.splitlines()[-1])
    assert (last["spans"][1]["codes"], last["categories"]) == (["R51", "R52"], ["therapy"])
