"""Suggestions that were stored in three places, before there were proposals, show as they did."""

import json
import subprocess
import sys
from contextlib import ExitStack

import pytest

from tests.livesite import ROOT, LiveSite
from tests.released.old_suggestions import SOURCES
from tests.services import Postgres

FIRST, SECOND = [[0, "import"]], [[1, "import"]]


@pytest.fixture(scope="module", params=["sqlite", "postgresql"])
def migrated(request, tmp_path_factory):
    with ExitStack() as stack:
        url = stack.enter_context(Postgres()).url if request.param == "postgresql" else ""
        environment = LiveSite(tmp_path_factory.mktemp("site"), DATABASE_URL=url).environment
        command = [sys.executable, "-m", "tests.released.old_suggestions"]
        return json.loads(subprocess.check_output(command, env=environment, cwd=ROOT))


def test_each_sentence_shows_what_it_did(migrated):
    assert migrated["shown"] == {
        "kept": FIRST,
        "replaced": SECOND,
        "given": SECOND,
        "put_back": FIRST,
        "twice": SECOND,
        "emptied": [],
        "pending": FIRST,
        "inherited": SECOND,
        "头痛和咳嗽": [[0, "bilstm-att-crf v1"], [3, "crf v2"]],
        "发烧和恶心": [[3, "crf v2"]],
    }


def test_undoing_an_import_uncovers_what_it_replaced(migrated):
    changes = {"replaced": FIRST, "twice": FIRST, "given": [], "inherited": []}
    assert migrated["without the second import"] == migrated["shown"] | changes


def test_the_models_average_is_what_it_was(migrated):
    assert migrated["pooled"] == [0.97, 1.0]


def test_saved_suggestions_are_credited_and_keep_their_source(migrated):
    kinds = ["lexicon", "model", "own", "recent", "import", "accepted", "other"]
    assert migrated["saved"] == [list(map(list, zip(kinds, SOURCES, strict=True))), [], None]
    assert migrated["saved spans"] == [[0, 1, True, 1]] * len(SOURCES)
