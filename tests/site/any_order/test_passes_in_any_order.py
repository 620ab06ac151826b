"""Random sequences of actions around passes, with rules that hold however the site folds them.

TEST_STEPS sets how many steps to take, and TEST_SEED chooses other sequences.
"""

import os
from random import Random

import pytest

from annotator.corpus.models import Sentence
from annotator.labelling.acceptance import settle
from annotator.labelling.passes import free_for_a_pass
from annotator.labelling.queue import deal
from annotator.review.queue import LISTS, waiting
from tests.site.any_order.pass_team import PassTeam
from tests.site.any_order.reference import terms_of
from tests.site.any_order.team import rolled_back

STEPS = int(os.environ.get("TEST_STEPS", 320))
SEED = os.environ.get("TEST_SEED", "0")
STEPS_IN_A_RUN = 40


def check_nothing_vanishes(team, rows):
    for pk, row in rows.items():
        if row.state == "accepted" and not row.case:
            for slot, label in team.promised[pk].items():
                if (now := team.model.now(label)) and row.labels.keys() >= set(terms_of(slot)):
                    assert row.labels.get(slot) == now, f"{slot} vanished from {row}"


def check_known_was_offered(team, rows):
    for pk, row in rows.items():
        if row.state == "accepted":
            live = [each for by, each in team.offers[pk].items() if by is None or by in team.done]
            offered = set(map(team.model.now, set().union(*live)))
            assert set(team.model.active()) - row.unknown <= offered, row


def check_unfinished_work_is_somewhere(team, rows):
    left = {pk for pk, row in rows.items() if row.state != "accepted" or row.case or row.unknown}
    left -= set(free_for_a_pass(team.project).values_list("pk", flat=True))
    owed = [(pk, who) for pk, who in team.claims() if rows[pk].state == "accepted"]
    for who, author in team.authors.items():
        dealt = {each.pk for each in deal(team.project, author, count=20, exclude=())}
        assert dealt >= {pk for pk, holder in owed if holder == who}
        left -= dealt
    for name in LISTS if left else ():
        left -= set(waiting(team.project, name).values_list("pk", flat=True))
    assert not left, "in nobody's queue or list"


def check_rows_are_settled(team, rows):
    team.project.refresh_from_db()
    settle(team.project, Sentence.objects.of(team.project).values_list("pk", flat=True))
    for pk, row in team.corpus().items():
        stored = rows[pk]
        assert (stored.labels, stored.case) == (row.labels, row.case)
        if row.state == "accepted":
            # A deletion may make a version that fits better. A row errs towards unknown till then.
            assert stored.unknown >= row.unknown if team.has_deleted else stored == row


CHECKS = (
    check_nothing_vanishes,
    check_known_was_offered,
    check_unfinished_work_is_somewhere,
    check_rows_are_settled,
)


@pytest.mark.parametrize("run", range(max(STEPS // STEPS_IN_A_RUN, 1)))
def test_passes_keep_their_promises(people, run_jobs, run):
    random = Random(f"{SEED} {run}")
    rules = {"overlap": random.choice([1, 2, 2]), "review": random.random() < 0.3}
    team = PassTeam(people, run_jobs, random, **rules, alone=False)
    print(rules, team.corpus())
    for _ in range(STEPS_IN_A_RUN):
        print(team.act(random), rows := team.corpus())
        with rolled_back():
            for check in CHECKS:
                check(team, rows)
