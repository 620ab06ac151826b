import pytest

from annotator.projects.actions import create_project
from annotator.projects.label_set import LabelSet

SIDE = {
    "name": "side",
    "name_zh": "侧别",
    "values": [{"name": "left", "name_zh": "左", "is_default": True}, {"name": "right"}],
}


def schema(manager):
    project = manager.get("").json()
    return {label["name"]: label for label in project["labels"] + project["layer_labels"]}


def version(manager):
    return manager.get("").json()["labels_version"]


def test_a_label_of_each_kind_turns_its_layer_on(project, manager):
    ids = LabelSet(project).ids
    pair = [ids["treatment"], ids["disease"]]
    for body in [
        {"kind": "nesting"},
        {"kind": "codes", "applies_to": [ids["disease"]]},
        {"kind": "attribute", "name": "severe"},
        {"kind": "relation", "name": "treats", "pairs": [pair, pair]},
        {"kind": "category", "name": "disease"},
    ]:
        assert manager.post("labels", body).status_code == 201
    assert len(manager.get("").json()["layers"]) == 5
    assert schema(manager)["treats"]["pairs"] == [pair]
    assert schema(manager)["layer:codes"]["name_zh"] == "编码"


def test_a_whole_attribute_is_one_version_and_a_later_value_joins_it(project, manager):
    takers = [LabelSet(project).ids["body_part"]]
    added = manager.post("attributes", {**SIDE, "applies_to": takers}).json()
    assert [label["name_zh"] for label in added] == ["侧别=左", "侧别=right"]
    assert version(manager) == 2
    value = {"kind": "attribute", "name": "side=both", "name_zh": "双", "is_default": True}
    both = manager.post("labels", value).json()
    assert (both["name_zh"], both["applies_to"]) == ("侧别=双", takers)
    assert not schema(manager)["side=left"]["is_default"]


def test_assertion_is_ready_made_and_takes_no_key_that_is_in_use(manager):
    manager.post("labels", {"name": "anatomy", "key": "a"})
    added = manager.post("attributes/assertion", {}).json()
    values = [label["name"].removeprefix("assertion=") for label in added]
    assert values == ["present", "absent", "possible", "history", "other_person"]
    assert [label["is_default"] for label in added] == [True, False, False, False, False]
    assert len({label["key"] for label in schema(manager).values()} - {""}) == 11
    assert "already an attribute" in manager.post("attributes/assertion", {}).json()["detail"]


@pytest.mark.parametrize(
    ("address", "body", "words"),
    [
        ("labels", {"kind": "category"}, "Name"),
        ("labels", {"kind": "nesting"}, "on already"),
        ("labels", {"kind": "attribute", "name": "status"}, "both a flag and a choice"),
        ("labels", {"kind": "attribute", "name": "severe=yes"}, "both a flag and a choice"),
        ("labels", {"kind": "attribute", "name": "side="}, "attribute=value"),
        ("labels", {"kind": "attribute", "name": "x", "applies_to": [987654]}, "no span label"),
        ("labels", {"kind": "attribute", "name": "x", "applies_to": []}, "Applies to"),
        ("labels", {"kind": "relation", "name": "x", "pairs": [[1]]}, "Label pairs"),
        ("labels", {"kind": "category", "name": "x", "is_default": True}, "Only an attribute"),
        ("attributes", {"name": "a=b"}, "cannot hold"),
        ("attributes", {"name": "a", "values": [{"name": "x"}] * 2}, "already a label"),
        ("attributes", {"name": "a" * 60, "values": [{"name": "x" * 60}]}, "1 to 100"),
        ("attributes", {**SIDE, "values": [{"name": n, "is_default": True} for n in "ab"]}, "one"),
    ],
)
def test_a_bad_definition_changes_nothing(layered, manager, address, body, words):
    before = manager.get("").json()
    assert words in manager.post(address, body).json()["detail"]
    assert manager.get("").json() == before


def test_a_scope_names_only_this_projects_span_labels(layered, manager):
    other = create_project("别的", template="tcm").all_labels.first()
    labels = schema(manager)
    for wrong in (other.pk, labels["therapy"]["id"]):
        answer = manager.patch(f"labels/{labels['severe']['id']}", {"applies_to": [wrong]})
        assert "no span label" in answer.json()["detail"]


def test_what_a_choice_applies_to_changes_for_all_values_and_is_audited(layered, manager):
    labels, before = schema(manager), version(manager)
    address, seen = f"labels/{labels['status=absent']['id']}", labels["status=absent"]["applies_to"]
    manager.patch(address, {"applies_to": None, "base": {"applies_to": seen}})
    assert schema(manager)["status=present"]["applies_to"] is None
    assert version(manager) == before + 1
    assert "from disease, symptom to all labels" in manager.get("audit").json()[0]["summary"]
    late = manager.patch(address, {"applies_to": seen[:1], "base": {"applies_to": seen}})
    assert late.status_code == 409


def test_a_new_default_or_rule_for_categories_makes_editors_fetch_the_labels(layered, manager):
    before = version(manager)
    manager.patch(f"labels/{schema(manager)['status=absent']['id']}", {"is_default": True})
    manager.patch("", {"several_categories": True})
    assert version(manager) == before + 2
    assert [name for name, a in schema(manager).items() if a.get("is_default")] == ["status=absent"]


def test_a_kind_never_changes(layered, manager):
    answer = manager.patch(f"labels/{schema(manager)['therapy']['id']}", {"kind": "span"})
    assert "never changes" in answer.json()["detail"]


def test_editing_a_scope_keeps_a_span_label_that_is_deleted_meanwhile(layered, manager):
    ids = {name: label["id"] for name, label in schema(manager).items()}
    change = manager.post(f"labels/{ids['symptom']}/retire").json()
    manager.patch(f"labels/{ids['severe']}", {"applies_to": [ids["body_part"]]})
    manager.post(f"label-changes/{change['id']}/undo")
    assert schema(manager)["severe"]["applies_to"] == [ids["symptom"], ids["body_part"]]


def test_the_clinical_template_has_every_layer(admin):
    project = admin.post("/api/projects", {"name": "病历", "template": "clinical"}).json()
    ids = {label["name"]: label["id"] for label in project["labels"]}
    treats = next(label for label in project["layer_labels"] if label["name"] == "treats")
    assert treats["pairs"] == [[ids["treatment"], ids[name]] for name in ("disease", "symptom")]
    assert project["layers"] == sorted(admin.get("/api/templates").json()[-1]["layers"])
    assert len(project["layers"]) == 5
