"""What the review app derived under commit 03a9c06 is right after an upgrade."""

import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from tests.released.answers import sign_in
from tests.released.conftest import Released

#: The stored data has no suspects. Sentence 48 is as it was when contested, and 49 has changed.
ADD_SUSPECTS = """
INSERT INTO review_standing VALUES (2, 0.7, -1, '[]', -1, -1, '2020-01-01 00:00:00');
INSERT INTO review_suspect (sentence_id, project_id, revision, score, proposal, dismissed)
VALUES (48, 2, 2, 1, '[]', 0), (49, 2, 1, 1, '[]', 0);
"""


@pytest.fixture(scope="module")
def admin(tmp_path_factory):
    released, folder = Released(Path(__file__).with_name("03a9c06")), tmp_path_factory.mktemp("old")
    site = released.site_on_its_data(folder)
    with closing(sqlite3.connect(folder / "data/zhupi.sqlite3")) as database:
        database.executescript(ADD_SUSPECTS)
    with site:
        yield sign_in(site, "admin", released.password)


def test_stored_comparisons_are_made_again(admin):
    report = admin.call("GET", "projects/1/review/agreement")
    # Matching spans, of both people's: 4/4, 2/3, 0/3, 2/2 and 0/2 in round 1, and 4/4 in round 2.
    assert (report["overall"]["sentences"], report["overall"]["exact"]["value"]) == (6, 12 / 18)
    by_round = {number: each["exact"]["value"] for number, each in report["by_round"].items()}
    assert by_round == {"1": 8 / 14, "2": 1}


def test_a_suspect_that_was_listed_still_is(admin):
    suspects = admin.call("GET", "projects/2/review/suspects")["suspects"]
    assert [each["id"] for each in suspects] == [48]
