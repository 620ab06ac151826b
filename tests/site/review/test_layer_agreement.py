"""Agreement on each layer, against cases worked on paper."""

import pytest

from annotator.projects.label_set import LabelSet
from annotator.review import tasks
from nermodels.markup import Markup
from tests.site.layers import DRUG, FULL, HEAD, TEXT, add_layers
from tests.site.review.measuring import headache, treated


def layers(client, query=""):
    report = client.get(f"review/agreement?{query}").json()
    return {each["layer"]: each for each in report["layers"]}


def f1s(groups, names=None):
    return {
        names[int(key)] if names else key: each.get("overall", each)["f1"]["value"]
        for key, each in groups.items()
    }


@pytest.fixture
def three(layered, mark_twice):
    others = [
        treated(headache("status=possible", codes=["R51", "G44"]), HEAD),
        Markup([headache("status=absent", "severe"), DRUG], [], frozenset({"diagnosis"})),
        treated(headache("status=present", codes=["G44"], start=0), HEAD),
    ]
    return [mark_twice(FULL, other).pk for other in others]


def test_each_layer_is_compared_on_the_spans_that_match(three, layered, reviewer):
    assert reviewer.get("review/agreement").json()["overall"]["exact"]["value"] == 14 / 17
    found, names = layers(reviewer), LabelSet(layered).names
    assert f1s(found) == {"attribute": 2 / 5, "code": 4 / 5, "relation": 2 / 3, "category": 4 / 6}
    assert f1s(found["attribute"]["by_label"], names) == {
        "status=absent": 2 / 3,
        "status=possible": 0,
        "severe": 0,
    }
    by_attribute = {each["name"]: each["agreement"] for each in found["attribute"]["by_attribute"]}
    assert f1s(by_attribute) == {"status": 2 / 4, "severe": 0}
    assert f1s(found["category"]["by_label"], names) == {"therapy": 4 / 5, "diagnosis": 0}
    # They agree on 2 of 3, just as chance would have it when one always gives the same category.
    assert found["category"]["kappa"]["value"] == pytest.approx(0)
    assert [each["agreement"]["f1"]["value"] for each in found["code"]["couples"]] == [4 / 5]


def test_a_layers_figure_opens_its_sentences_differences_first(three, reviewer):
    def listed(query):
        cases = reviewer.get(f"review/agreement/sentences?{query}").json()["cases"]
        return [three.index(case["id"]) for case in cases]

    assert listed("layer=code") == [0, 1]
    assert listed("layer=relation&kind=missing") == [1]
    assert listed("layer=attribute&attribute=severe") == [1]
    assert listed("kind=boundary") == [2]


def test_a_layer_counts_only_where_both_people_had_it(
    project, mark_twice, add, annotator, teammate
):
    (sentence,) = add(TEXT)
    annotator.save_markup(sentence, FULL.flat())
    add_layers(project)
    teammate.save_markup(sentence, FULL)
    teammate.project.membership_set.update(role="reviewer")
    report = teammate.get("review/agreement").json()
    assert (report["overall"]["exact"]["value"], report["layers"]) == (1, [])
    mark_twice(FULL, FULL)
    assert [each["overall"]["sentences"] for each in layers(teammate).values()] == [1] * 4


def test_each_round_has_its_own_figure_for_a_layer(layered, mark_twice, manager):
    mark_twice(FULL, treated(headache("status=possible"), HEAD))
    manager.post("review/rounds", {"name": "二"})
    mark_twice(FULL, FULL)
    assert f1s(layers(manager)["attribute"]["by_round"]) == {"1": 0, "2": 1}
    assert f1s(layers(manager))["attribute"] == 1 / 2
    assert f1s(layers(manager, "round=1"))["attribute"] == 0


def test_managers_are_told_which_layer_is_low(layered, mark_twice, manager, run_jobs):
    mark_twice(FULL, treated(headache("status=absent", codes=["G44"]), HEAD), times=20)
    tasks.watch_agreement()
    run_jobs()
    notices = manager.get("review/notices").json()["notices"]
    assert sorted((each["layer"], each["kind"]) for each in notices) == [
        ("code", kind) for kind in ("label", "layer", "person", "person")
    ]


def test_a_known_answer_grades_the_other_layers_apart_from_spans(layered, add, manager, annotator):
    (sentence,) = add((TEXT, FULL))
    manager.put(f"review/known-answers/{sentence.pk}")
    annotator.save_markup(sentence, treated(headache("status=present"), HEAD))
    (person,) = manager.get("review/people").json()["people"]
    assert (person["f1"], person["layers_f1"], person["checks_right"]) == (1, 3 / 4, 0)
