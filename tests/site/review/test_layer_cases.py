"""Reviewing sentences that have more than flat spans."""

from random import Random

import pytest
from django.utils import timezone
from msgspec.structs import replace

from annotator.corpus.spans import markup_to_api
from annotator.projects.label_set import LabelSet
from annotator.review.models import Suspect, update_review_state
from nermodels.markup import Markup, Relation
from tests.site.layers import DRUG, FULL, HEAD, TEXT, add_layers
from tests.site.review.measuring import accepted_markup, decide_as, headache, treated


def case_of(reviewer, sentence):
    return reviewer.get(f"review/cases/{sentence.pk}").json()


def disputes(case):
    found = (each for each in case["differences"] if each["kind"] != "agreed")
    return [(each["layer"], each["start"], each["end"]) for each in found]


def shown(project, markup):
    return markup_to_api(LabelSet(project).stored(markup))


def test_a_disputed_attribute_leaves_the_spans_agreed(layered, mark_twice, reviewer):
    case = case_of(reviewer, mark_twice(FULL, treated(headache("status=possible"), HEAD)))
    assert [each["kind"] for each in case["differences"]] == ["agreed"] * 3 + ["label"]
    values = LabelSet(layered).ids_by_kind["attribute"]
    assert {fact["label"] for fact in case["differences"][-1]["facts"]} == {
        values["status=absent"],
        values["status=possible"],
    }


def test_every_layer_has_differences_of_its_own_and_a_proposal_that_can_be_decided(
    layered, mark_twice, reviewer
):
    finding = headache("status=possible", "severe", codes=["G44"])
    sentence = mark_twice(FULL, Markup([finding, DRUG], [], frozenset({"diagnosis"})))
    case = case_of(reviewer, sentence)
    assert disputes(case) == [
        ("span", 1, 2),
        ("attribute", 1, 3),
        ("attribute", 1, 3),
        ("code", 1, 3),
        ("relation", 1, 8),
        ("category", 0, 0),
    ]
    decision = decide_as(reviewer, sentence, case["proposal"])
    merged = accepted_markup(sentence)
    (status,) = {label for label in merged.labels() if label.startswith("status=")}
    assert status in {"status=absent", "status=possible"}
    assert (len(merged.categories), len(merged.relations)) == (1, 1)
    reviewer.delete(f"review/decisions/{decision}")
    assert disputes(case_of(reviewer, sentence)) == disputes(case)


def test_one_wrong_boundary_is_one_difference(layered, mark_twice, reviewer):
    other = treated(headache("status=present", codes=["G44"], start=0), HEAD)
    assert disputes(case_of(reviewer, mark_twice(FULL, other))) == [("span", 0, 3)]


def test_what_was_unknown_to_someone_is_no_difference_and_no_vote(
    project, mark_twice, add, annotator, teammate, reviewer
):
    (sentence,) = add(TEXT)
    annotator.save(sentence, (1, 3, "symptom"))
    add_layers(project)
    teammate.save_markup(sentence, FULL)
    case = case_of(reviewer, sentence)
    assert disputes(case) == [("span", 5, 8)]
    decide_as(reviewer, sentence, case["proposal"])
    assert accepted_markup(sentence) == FULL


def test_a_later_attribute_does_not_reopen_spans_that_were_decided(
    layered, mark_twice, person, reviewer
):
    sentence = mark_twice(FULL, treated(headache("status=absent", start=0), HEAD))
    decide_as(reviewer, sentence, shown(layered, FULL))
    person("late", "annotator").save_markup(sentence, treated(headache("status=possible"), HEAD))
    case = case_of(reviewer, sentence)
    assert (case["state"], disputes(case)) == ("disputed", [("attribute", 1, 3)])
    assert case["differences"][-1]["no_say"] == [0, 1]


def test_feedback_and_the_guidelines_tell_of_every_layer(
    layered, mark_twice, annotator, teammate, reviewer
):
    sentence = mark_twice(FULL, treated(headache("status=absent"), HEAD, category="diagnosis"))
    decide_as(reviewer, sentence, shown(layered, FULL), as_example=True)
    assert annotator.get("review/feedback").json()["count"] == 0
    (change,) = teammate.get("review/feedback").json()["changes"]
    assert disputes(change) == [("category", 0, 0)]
    assert change["decision"]["relations"] == change["relations"] != []
    layered.refresh_from_db()
    assert layered.guidelines.endswith(
        "头 [Body part] · 头痛 [Symptom, status=absent, R51] · 布洛芬 [Treatment] · "
        "布洛芬 —treats→ 头痛 · Category: therapy"
    )


def test_a_layer_added_before_a_decision_overrules_nobody(project, mark_twice, annotator, reviewer):
    sentence = mark_twice(FULL.flat(), Markup())
    add_layers(project)
    decide_as(reviewer, sentence, shown(project, FULL))
    assert annotator.get("review/feedback").json()["count"] == 0


def test_a_suspects_fix_keeps_all_that_fits_the_new_label(layered, add, reviewer):
    (sentence,) = add((TEXT, FULL))
    labels = LabelSet(layered)
    misfit = treated(headache("status=absent", label="examination"), HEAD)
    update_review_state(layered, suspects_at=timezone.now())
    row = {"project": layered, "sentence": sentence, "markup": sentence.markup, "score": 1}
    Suspect.objects.create(**row, proposal=labels.stored(misfit))
    (suspect,) = reviewer.get("review/suspects").json()["suspects"]
    decide_as(reviewer, sentence, suspect["proposal"])
    examined = headache(codes=(), label="examination")
    assert accepted_markup(sentence) == Markup([HEAD, examined, DRUG], [], FULL.categories)


@pytest.mark.parametrize(("marked", "is_unknown"), [(Markup([DRUG]), True), (FULL, False)])
def test_a_layer_that_the_reviewer_leaves_alone_stays_unknown(
    project, mark_twice, reviewer, marked, is_unknown
):
    sentence = mark_twice(FULL.flat(), Markup())
    add_layers(project)
    decide_as(reviewer, sentence, shown(project, marked), keep_unknown=True)
    assert accepted_markup(sentence) == marked
    assert ("therapy" in LabelSet(project).unknown_at(sentence.labels_version)) == is_unknown


def random_markup(random):
    """One that the editor could have saved."""
    spans = [each for each in (HEAD, DRUG, replace(DRUG, start=4)) if random.random() < 0.6]
    for start, label in random.sample([(0, "symptom"), (1, "symptom"), (1, "disease")], 1):
        values = [
            f"status={random.choice(['present', 'absent'])}",
            *["severe"] * random.randrange(2),
        ]
        codes = random.sample(["R51", "G44", "R52"], random.randrange(3))
        spans.append(headache(*values, codes=codes, start=start, label=label))
    links = {"treatment": "treats", "body_part": "site"}
    relations = [
        Relation(at, len(spans) - 1, links[span.label])
        for at, span in enumerate(spans[:-1])
        if random.random() < 0.6
    ]
    return Markup(spans, relations, frozenset(random.sample(["therapy", "diagnosis"], 1)))


def test_any_proposal_can_be_decided_and_any_dispute_shows_a_difference(
    layered, mark_twice, reviewer
):
    random = Random(0)
    for _ in range(25):
        sentence = mark_twice(random_markup(random), random_markup(random))
        case = case_of(reviewer, sentence)
        assert bool(disputes(case)) == (case["state"] == "disputed")
        decide_as(reviewer, sentence, case["proposal"])
        merged = accepted_markup(sentence)
        assert len(merged.categories) == 1
        assert all(len(span.attributes - {"severe"}) < 2 for span in merged.spans)
