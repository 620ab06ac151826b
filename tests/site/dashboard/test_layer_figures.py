"""The dashboard's counts for each layer."""

from nermodels.markup import Markup
from tests.site.labelling.test_passes import complete, finished, reopen, said, site  # noqa: F401
from tests.site.layers import add_layers


def layers(person):
    """With the totals of labels by name."""
    names = dict(person.project.all_labels.values_list("pk", "name"))

    def named(value):
        if isinstance(value, list) and value and "label" in value[0]:
            return {names[total["label"]]: total["count"] for total in value}
        if isinstance(value, dict):
            return {key: named(each) for key, each in value.items()}
        return [named(each) for each in value] if isinstance(value, list) else value

    return named(person.get("dashboard").json()["layers"])


def test_a_plain_project_has_no_layers(reviewer, add):
    add(("头痛", [(0, 2, "symptom")]))
    assert "layers" not in reviewer.get("dashboard").json()


def test_each_layer_is_counted(reviewer, corpus):
    status = {"status=present": 1, "status=absent": 2, "status=possible": 0}
    codes = [{"code": code, "count": 1} for code in ("R50.9", "R51", "R51.1")]
    expected = {
        "nesting": {"nested": 4},
        "attributes": {
            "attributes": [{"values": status, "unset": 3}, {"values": {"severe": 1}, "unset": 5}]
        },
        "codes": {"coded": 2, "uncoded": 4, "distinct": 3, "commonest": codes},
        "relations": {"labels": {"treats": 2, "site": 0}},
        "categories": {"labels": {"therapy": 1, "diagnosis": 1}, "unset": 2},
    }
    assert layers(reviewer) == {name: row | {"unknown_in": 0} for name, row in expected.items()}


def test_counts_follow_label_changes(manager, corpus, run_jobs):
    manager.post(f"labels/{corpus['therapy']}/merge", {"into": corpus["diagnosis"]})
    manager.post(f"labels/{corpus['treatment']}/retire")
    manager.post(f"labels/{corpus['layer:codes']}/retire")
    at_once = layers(manager)
    assert at_once["categories"]["labels"] == {"diagnosis": 2}
    assert at_once["relations"]["labels"] == {"treats": 0, "site": 0}
    assert "codes" not in at_once
    run_jobs()
    assert layers(manager) == at_once


def test_a_later_layer_is_unknown_in_earlier_work(project, reviewer, add):
    add(("头痛", [(0, 2, "symptom")]), ("发热", []), "咳嗽")
    add_layers(project, "category")
    add(("怎么治", Markup(categories=frozenset({"therapy"}))))
    assert layers(reviewer) == {
        "categories": {"labels": {"therapy": 1, "diagnosis": 0}, "unset": 2, "unknown_in": 2}
    }


def test_a_pass_counts_as_work_and_its_disputes_wait(site, finished, annotator, teammate):  # noqa: F811
    def figures():
        found = site.manager.get("dashboard").json()
        lacking = found["layers"]["attributes"]["unknown_in"]
        return (
            found["days"][-1]["answers"],
            found["remaining"],
            found["waiting"]["disputed"],
            lacking,
        )

    site.start(annotator, teammate)
    assert figures() == (1, 2, 0, 1)
    complete(annotator, said("absent"))
    complete(teammate, said("present"))
    assert figures() == (3, 0, 1, 1)
    complete(teammate, said("absent"), reopen(teammate))
    assert figures() == (3, 0, 0, 0)
