"""Purges in a project with every layer."""

import pytest

from annotator.corpus.models import Sentence
from annotator.labelling.acceptance import settle
from annotator.projects.labels import add_labels
from nermodels.markup import Markup
from tests.site.layered_corpus import span
from tests.site.layers import TEXT, add_terminology
from tests.site.purging.test_purge_string import counts, purge, search  # noqa: F401
from tests.site.traces import SECRET, columns_with, places_with

# ruff: noqa: F811
pytestmark = pytest.mark.usefixtures("commits")


def names(project, kind, field="name"):
    return list(project.all_labels.filter(kind=kind).order_by("pk").values_list(field, flat=True))


def accepted(project):
    rows = Sentence.objects.of(project).order_by("pk")
    return list(rows.values_list("state", "markup", "accepted_at"))


def test_a_code_is_masked_in_all_work_on_it(project, worked_sentence, manager, search, purge):
    assert counts(search("r５2")[1])["codes"] == 1
    assert counts(search("R53")[1])["codes"] == 1  # only an undone fix has it
    for code in ("R52", "R53", "R51"):
        purge(code)
        assert columns_with(code) == set()
    found = manager.get("sentences", {"code_prefix": "×××"}).json()["sentences"]
    assert [[s["codes"] for s in row["spans"] if "codes" in s] for row in found] == [
        [["×××"]],
        [["R50.9", "×××.1"]],
        [["×××"]],
    ]
    assert found[0]["relations"] and found[0]["categories"]
    before = accepted(project)
    settle(project, Sentence.objects.values_list("pk", flat=True))
    assert accepted(project) == before


def test_a_name_given_as_a_code_leaves_no_trace(layered, add, annotator, teammate, manager, purge):
    manager.patch("", {"overlap_people": 2, "overlap_share": 1})
    add_terminology(layered, f"{SECRET}a", f"{SECRET}b")
    sentence = add("头痛")[0]
    for person, code in ((annotator, f"{SECRET}a"), (teammate, f"{SECRET}b")):
        person.save_markup(sentence, Markup([span(0, 2, "symptom", codes=code)]))
    assert manager.get("review/agreement").status_code == 200
    assert Sentence.objects.get().state == "disputed"
    purge()
    assert places_with(SECRET) == []
    assert Sentence.objects.get().state == "disputed"
    assert manager.get("review/agreement").status_code == 200


@pytest.mark.parametrize(
    ("phrase", "expected"),
    [
        ("status", ["××××××=present", "××××××=absent", "××××××=possible"]),
        ("sent", ["status=pre××××", "status=ab××××", "status=possible"]),
        ("tus=abs", ["status=present", "status=××××××", "status=possible"]),
        ("status=", ["××××××=present", "××××××=absent", "××××××=possible"]),
    ],
)
def test_a_choice_stays_one_choice(project, corpus, purge, search, phrase, expected):
    purge(phrase)
    assert names(project, "attribute")[:3] == names(project, "attribute", "name_zh")[:3] == expected
    assert search(phrase)[1] == {}


def test_masked_names_stay_distinct_within_a_kind(project, purge):
    kinds = {"张三=甲": "attribute", "张三=乙": "attribute", "李四=甲": "attribute"}
    kinds |= {"谁=张三": "attribute", "谁=李四": "attribute", "张三": "span", "李四": "category"}
    added = add_labels(project, [{"name": name, "kind": kind} for name, kind in kinds.items()])
    purge("张三")
    purge("李四")
    expected = ["××=甲", "××=乙", f"××-{added[2].pk}=甲", "谁=××", f"谁=××-{added[4].pk}"]
    assert names(project, "attribute") == names(project, "attribute", "name_en") == expected
    assert names(project, "span")[-1] == names(project, "category")[0] == "××"


def test_the_names_of_switches_are_nobodys_words(project, corpus, search, purge):
    project.all_labels.filter(kind="codes").update(definition="Use these codes")
    purge("codes")
    assert names(project, "codes") == ["layer:codes"]
    assert names(project, "codes", "definition") == ["Use these ×××××"]
    assert search("codes")[1] == {}


def test_a_masked_renaming_can_be_undone(project, corpus, manager, purge):
    address = f"labels/{corpus['status=absent']}/rename"
    change = manager.post(address, {"name": "status=denied"}).json()
    purge("absent")
    assert manager.post(f"label-changes/{change['id']}/undo").status_code == 200
    assert names(project, "attribute")[:3] == ["status=present", "status=××××××", "status=possible"]


def test_a_document_goes_with_its_layers(project, worked_sentence, manager, run_jobs):
    before = manager.get("dashboard").json()["layers"]["relations"]["labels"][0]["count"]
    assert manager.post(f"documents/{worked_sentence.document_id}/purge").status_code == 202
    run_jobs()
    assert places_with(TEXT + "。") == []
    assert {column.split(".")[0] for column in columns_with("R52") | columns_with("R53")} == {
        "terminology"
    }
    after = manager.get("dashboard").json()["layers"]["relations"]["labels"][0]["count"]
    assert (before, after) == (3, 2)
