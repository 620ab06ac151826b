"""Renaming, merging and deleting labels of the other layers."""

import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from annotator.corpus.models import Sentence
from annotator.projects.label_set import LabelSet
from annotator.projects.labels import active_labels
from nermodels.layers import ALL_LAYERS, Layer
from tests.site.layers import FULL, TEXT


@pytest.fixture
def change(layered, manager, add, run_jobs):
    """Change a label of a project with one sentence, `FULL`. Return the answer and its undoing."""
    add((TEXT, FULL))

    def post(address, body=None):
        answer = manager.post(address, body)
        run_jobs()
        return answer.json()

    def change_label(name, action, /, **body):
        ids = {label.name: label.pk for label in active_labels(layered)}
        body |= {"into": ids[body["into"]]} if "into" in body else {}
        answer = post(f"labels/{ids[name]}/{action}", body)
        return answer.get("detail") or (lambda: post(f"label-changes/{answer['id']}/undo"))

    return change_label


def accepted(project):
    return LabelSet(project).named(Sentence.objects.get().markup)


def values(project, field="name"):
    return [getattr(label, field) for label in LabelSet(project).of_kind["attribute"]]


def test_renaming_an_attribute_renames_all_of_its_values_even_deleted_ones(layered, change):
    restore = change("status=possible", "retire")
    undo = change("status=absent", "rename", name="state=absent", name_zh="状态=无")
    restore()
    assert values(layered) == ["state=present", "state=absent", "state=possible", "severe"]
    assert values(layered, "name_en") == values(layered)
    assert values(layered, "name_zh")[:2] == ["状态=present", "状态=无"]
    undo()
    assert (accepted(layered), values(layered, "name_zh")) == (FULL, values(layered))


@pytest.mark.parametrize("order", [(0, 1, 2), (2, 1, 0), (1, 0, 2)])
def test_renamings_of_a_value_and_its_attribute_are_undone_in_any_order(layered, change, order):
    before = values(layered)
    undos = [
        change("status=absent", "rename", name="status=no"),
        change("status=present", "rename", name="state=present"),
        change("state=no", "rename", name="stand=no"),
    ]
    undos[order[0]]()
    assert values(layered)[1] == ["stand=absent", "stand=no", "state=no"][order[0]]
    for number in order[1:]:
        undos[number]()
    assert values(layered) == before


@pytest.mark.parametrize(
    ("name", "action", "body", "words"),
    [
        ("status=absent", "rename", {"name": "absent"}, "cannot make a flag"),
        ("severe", "rename", {"name": "status=severe"}, "cannot make a flag"),
        ("severe", "rename", {"name": "status"}, "both a flag and a choice"),
        ("status=absent", "rename", {"name": "severe=absent"}, "cannot move"),
        ("status=absent", "rename", {"name": "status=present"}, "already a label"),
        ("layer:codes", "rename", {"name": "icd"}, "always named"),
        ("therapy", "merge", {"into": "treatment"}, "of its kind"),
        ("severe", "merge", {"into": "status=absent"}, "same attribute"),
        ("treats", "retire-attribute", {}, "no attribute's value"),
        ("layer:nesting", "retire", {}, "Sentences in which they do: 1"),
    ],
)
def test_a_change_that_makes_no_sense_changes_nothing(manager, change, name, action, body, words):
    before = manager.get("").json()
    assert words in change(name, action, **body)
    assert manager.get("").json() == before


@pytest.mark.parametrize(
    ("name", "into"),
    [("status=absent", "status=possible"), ("treats", "site"), ("therapy", "diagnosis")],
)
def test_a_merge_within_a_kind_is_undone(layered, change, name, into):
    undo = change(name, "merge", into=into)
    assert accepted(layered) == FULL.map_labels({a: a for a in FULL.labels()} | {name: into})
    undo()
    assert accepted(layered) == FULL


@pytest.mark.parametrize("name", ["status=absent", "treats", "therapy", "symptom"])
def test_a_deletion_is_undone(layered, change, name):
    undo = change(name, "retire")
    assert accepted(layered) == FULL.without({name})
    undo()
    assert accepted(layered) == FULL


def test_a_whole_attribute_is_deleted_and_restored_as_one_change(layered, change):
    change("status=possible", "retire")
    undo = change("status=present", "retire-attribute")
    assert values(layered) == ["severe"]
    assert not Sentence.objects.get().markup.spans[1].attributes
    undo()
    assert values(layered) == ["status=present", "status=absent", "severe"]
    assert accepted(layered) == FULL


def test_codes_come_back_when_they_are_turned_on_again(layered, manager, change, run_jobs):
    change("layer:codes", "retire")
    assert accepted(layered) == FULL.flat(keep=ALL_LAYERS - {Layer.CODES})
    assert "turned off" in manager.post("labels", {"kind": "codes"}).json()["detail"]
    for _ in range(2):
        assert manager.post("layers", {"kind": "codes"}).status_code == 204
    run_jobs()
    assert accepted(layered) == FULL


def test_an_import_does_not_turn_codes_on_behind_the_managers_back(
    layered, manager, change, run_jobs
):
    change("layer:codes", "retire")
    row = {
        "text": "发热",
        "spans": [{"start": 0, "end": 2, "label": "symptom", "codes": ["R50.9"]}],
    }
    file = SimpleUploadedFile("coded.jsonl", json.dumps(row).encode())
    form = {"files": [file], "choices": json.dumps({"create_labels": True})}
    manager.post("imports", form, format="multipart")
    run_jobs()
    assert "Turn them on again" in manager.get("jobs").json()[0]["error"]
    assert Layer.CODES not in LabelSet(layered).layers


def test_nesting_is_turned_off_once_nothing_nests(layered, change):
    change("body_part", "retire")
    change("layer:nesting", "retire")
    assert Layer.NESTING not in LabelSet(layered).layers
