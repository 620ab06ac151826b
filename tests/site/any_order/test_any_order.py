"""Random sequences of the site's real actions, checked against `reference` after every step.

TEST_STEPS sets how many steps to take, TEST_SEED chooses other sequences, and TEST_SHRINK makes a
failing one as short as it can be.
"""

import os
from collections import Counter
from contextlib import ExitStack
from random import Random

from hypothesis import HealthCheck, Phase, note, seed, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    rule,
    run_state_machine_as_test,
)

from annotator.corpus.models import Entity, Sentence
from annotator.labelling.models import Claim
from annotator.labelling.queue import deal
from annotator.review.queue import LISTS, waiting
from tests.markups import triples
from tests.site.any_order.team import WEIGHTS, Team, rolled_back

STEPS = int(os.environ.get("TEST_STEPS", 1000))
SEED = os.environ.get("TEST_SEED", "0")
STEPS_IN_A_RUN = 60
#: Of the runs, the share in which every layer is on.
LAYERED_SHARE = 0.6


class Site(RuleBasedStateMachine):
    """Hypothesis draws a number for each step. Left to choose among actions, it repeats a few."""

    def __init__(self, people, run_jobs, taken, batch):
        super().__init__()
        self.batch, self.drawn = batch, Counter()
        self.people, self.run_jobs, self.taken = people, run_jobs, taken
        self.cleanup = ExitStack()
        self.cleanup.enter_context(rolled_back())

    def teardown(self):
        self.cleanup.close()

    def chance(self, number):
        self.drawn[number] += 1
        return Random(f"{self.batch} {number} {self.drawn[number]}")

    @initialize(number=st.integers())
    def set_up(self, number):
        random = self.chance(number)
        rules = {"overlap": random.choice([1, 2])}
        rules |= {name: random.random() < 0.4 for name in ("review", "alone")}
        rules["layered"] = random.random() < LAYERED_SHARE
        self.team = Team(self.people, self.run_jobs, random, **rules)
        note(f"TEST_SEED='{self.batch}' begins with this run: {rules}")

    @rule(number=st.integers())
    def act(self, number):
        note(action := self.team.act(self.chance(number)))
        self.taken[action] += 1

    @invariant()
    def the_corpus_is_what_the_live_actions_make_it(self):
        team, model = self.team, self.team.model
        rows = list(Sentence.objects.of(team.project))
        assert {row.pk for row in rows} == model.visible().keys()
        for row in rows:
            rules = {"needed": row.needed, "review": team.project.require_review}
            state, accepted = model.outcome(model.sentences[row.pk], **rules)
            expected = accepted and team.markup(row.text, model.read(accepted.labels))
            story = "\n".join(map(str, [model.retired, *model.live(model.sentences[row.pk])]))
            assert (row.state, row.markup) == (state, expected), story
        indexed = Entity.objects.of(team.project).values_list(
            "sentence", "start", "end", "label_id"
        )
        assert sorted(indexed) == sorted(
            (r.pk, *span) for r in rows for span in triples(r.markup) or ()
        )
        self.unfinished = {row.pk for row in rows if row.state != "accepted"}

    @invariant()
    def unfinished_work_is_somewhere(self):
        team, model, unfinished = self.team, self.team.model, self.unfinished
        visible = model.visible().items()
        assert self.listed("flagged") == {pk for pk, each in visible if model.open_flags(each)}
        for who, author in team.authors.items():
            owed = {pk for pk, each in visible if model.is_owed(each, who)}
            if owed or unfinished:
                with rolled_back():
                    claims = Claim.objects.filter(author=author)
                    if claims.exclude(kind="reserved").exists():
                        team.ask("DELETE", "queue/skipped", who=who)
                    dealt = {each.pk for each in deal(team.project, author, count=20, exclude=())}
                assert owed <= dealt, f"{who} never gets what they were given"
                unfinished = unfinished - dealt
        for name in LISTS:
            if unfinished and name != "flagged":
                unfinished = unfinished - self.listed(name)
        assert not unfinished, "in nobody's queue or list"

    def listed(self, name):
        return set(waiting(self.team.project, name).values_list("pk", flat=True))


def test_the_rules_hold_whatever_order_people_act_in(people, run_jobs):
    taken = Counter()
    options = settings(
        max_examples=2,  # further ones would repeat parts of these
        stateful_step_count=STEPS_IN_A_RUN,
        deadline=None,
        database=None,
        phases=[Phase.generate] + [Phase.shrink] * ("TEST_SHRINK" in os.environ),
        suppress_health_check=list(HealthCheck),
    )
    kinds = len(WEIGHTS) + 3  # there are four kinds of undo
    while taken.total() < (STEPS if len(taken) == kinds else STEPS + 3000):
        batch = f"{SEED} {taken.total()}" if taken else SEED
        machine = seed(batch)(lambda batch=batch: Site(people, run_jobs, taken, batch))
        run_state_machine_as_test(machine, settings=options)
        print(f"{taken.total():,} steps: {dict(taken)}", flush=True)
    assert len(taken) == kinds, "some action, or kind of undo, was never tried"
