"""Bulk fixes of a term's codes, and of its label among other layers."""

import pytest

from annotator.corpus.spans import markup_to_api
from nermodels.markup import Markup
from nermodels.spans import Span
from tests.site.layers import FULL, HEAD, TEXT
from tests.site.review.measuring import accepted_markup, decide_as, headache, treated


def coded(*codes, **options):
    return treated(headache("status=absent", codes=codes, **options), HEAD)


def fix(client, term="头痛", **body):
    revision = client.get(f"review/terms/uses?term={term}").json()["revision"]
    return client.post("review/fixes", {"term": term, "revision": revision, **body})


@pytest.fixture
def varied(layered, add):
    return add(*((TEXT, each) for each in (FULL, FULL, coded("G44", "R52"), coded())))


def test_a_term_with_two_codes_is_listed_with_its_uses(varied, reviewer):
    assert reviewer.get("review/terms").json()["terms"] == []
    (found,) = reviewer.get("review/terms?of=codes").json()["terms"]
    uses = [(use["codes"], use["count"]) for use in found["uses"]]
    assert (found["term"], uses) == ("头痛", [(["R51"], 2), (["G44", "R52"], 1)])
    others = reviewer.get("review/terms/uses?term=头痛&of=codes&unlike_codes=R51").json()
    assert [use["codes"] for use in others["uses"]] == [["G44", "R52"], []]


def test_a_fix_of_codes_changes_nothing_else_and_is_undone(varied, reviewer):
    before = [accepted_markup(each) for each in varied]
    decide_as(reviewer, varied[2], markup_to_api(varied[2].markup))
    made = fix(reviewer, codes=["R51"]).json()
    assert (made["codes"], made["uses"]) == (["R51"], 2)
    assert [accepted_markup(each) for each in varied] == [FULL] * 4
    assert reviewer.get("review/terms?of=codes").json()["terms"] == []
    (later,) = reviewer.get(f"review/cases/{varied[2].pk}").json()["decision"]["later_fixes"]
    assert (later["term"], later["codes"]) == ("头痛", ["R51"])
    assert fix(reviewer, codes=["R51"]).status_code == 400  # nothing is left to change
    reviewer.delete(f"review/fixes/{made['id']}")
    assert [accepted_markup(each) for each in varied] == before


def test_undoing_an_earlier_fix_of_codes_leaves_the_later_one_whole(varied, reviewer):
    first = fix(reviewer, codes=["G43.9"]).json()
    fix(reviewer, codes=["G43.9", "R51"])
    reviewer.delete(f"review/fixes/{first['id']}")
    assert [accepted_markup(each) for each in varied] == [coded("G43.9", "R51")] * 4


@pytest.mark.parametrize("body", [{"codes": ["NONE"]}, {}, {"codes": [], "label": None}])
def test_a_wrong_fix_is_refused(varied, reviewer, body):
    assert fix(reviewer, **body).status_code == 400
    assert accepted_markup(varied[0]) == FULL


def test_a_project_without_codes_refuses_a_fix_of_codes(add, reviewer):
    add((TEXT, FULL.flat()))
    assert "does not use codes" in str(fix(reviewer, codes=["R51"]).json())


def test_a_new_label_keeps_the_other_layers_and_the_inner_span(layered, add, reviewer, ids):
    (sentence,) = add((TEXT, FULL))
    fix(reviewer, label=ids["disease"])
    assert accepted_markup(sentence) == coded("R51", label="disease")
    fix(reviewer, label=None)
    assert accepted_markup(sentence) == FULL.without({"symptom"})


def test_a_missing_inner_span_is_added_inside_the_outer_one(layered, add, reviewer, ids):
    _, lacking = add((TEXT, FULL), (TEXT, FULL.without({"body_part"})))
    assert [each["term"] for each in reviewer.get("review/terms").json()["terms"]] == ["头"]
    assert fix(reviewer, "头", label=ids["body_part"]).json()["uses"] == 1
    assert accepted_markup(lacking) == FULL


def test_words_with_two_labels_are_left_alone(layered, add, reviewer, ids):
    both = Markup([Span(1, 3, "symptom"), Span(1, 3, "disease")])
    twice, _ = add((TEXT, both), (TEXT, FULL))
    uses = reviewer.get(f"review/terms/uses?term=头痛&unlike={ids['disease']}").json()
    assert (uses["count"], uses["several_labels"]) == (1, 1)
    fix(reviewer, label=ids["disease"])
    assert accepted_markup(twice) == both
