"""Doing A, then B, then undoing A gives what B alone would give."""

import json

import pytest

from annotator.corpus.models import Document, Sentence
from annotator.projects.label_set import LabelSet
from annotator.suggestions.store import imported_candidates

TEXT, OTHER = "感冒后头痛又发热", "咳嗽三天"
COLD, HEAD, FEVER = {"感冒": "disease"}, {"头痛": "symptom"}, {"发热": "symptom"}


@pytest.mark.parametrize("change", [("retire", {}), ("merge", {"into": "treatment"})])
@pytest.mark.parametrize("meanwhile", ["fix", "decision", "revision", "requeue"])
def test_a_label_comes_back_whatever_was_done_without_it(site, annotator, label, change, meanwhile):
    site.import_file({TEXT: None if meanwhile == "revision" else COLD})
    if meanwhile == "revision":
        label(annotator, TEXT, COLD)
    undo = site.change_label("disease", change[0], **change[1])
    shown = site.corpus()[TEXT]
    if meanwhile == "fix":
        site.fix("头痛", "symptom")
    elif meanwhile == "decision":
        site.decide(TEXT, shown | HEAD)
    elif meanwhile == "revision":
        label(annotator, TEXT, shown | HEAD)
    else:
        site.call("post", "labels", {"name": "sign"})
        site.call("post", "requeue", {"user": annotator.user.pk})
        label(annotator, TEXT, shown | {"头痛": "sign"})
    undo()
    assert site.corpus() == {TEXT: COLD | {"头痛": "sign" if meanwhile == "requeue" else "symptom"}}
    exported = json.loads(b"".join(site.person.get("export").streaming_content))
    assert "unknown_labels" not in exported


@pytest.mark.parametrize(("second", "outcome"), [(COLD, COLD | HEAD), ({}, "disputed")])
def test_a_decision_settles_only_what_its_reviewer_could_see(
    site, shared, annotator, teammate, label, second, outcome
):
    site.import_file({TEXT: None})
    label(annotator, TEXT, COLD | HEAD)
    label(teammate, TEXT, second)
    undo = site.change_label("disease", "retire")
    site.decide(TEXT, HEAD)
    undo()
    assert site.corpus() == {TEXT: outcome}


def test_a_label_is_unknown_in_work_done_while_it_was_deleted(site):
    undo = site.change_label("disease", "retire")
    site.import_file({TEXT: HEAD})
    undo()
    exported = json.loads(b"".join(site.person.get("export").streaming_content))
    assert exported["unknown_labels"] == ["disease"]


@pytest.mark.parametrize("second", ["fix", "decision"])
def test_a_fix_goes_from_under_a_later_change(site, second):
    site.import_file({TEXT: COLD})
    undo = site.fix("头痛", "symptom")
    site.fix("发热", "symptom") if second == "fix" else site.decide(TEXT, COLD | HEAD | FEVER)
    undo()
    assert site.corpus() == {TEXT: COLD | FEVER}


def test_a_fix_yields_to_a_longer_span_that_comes_back(site):
    site.import_file({"偏头痛": {"偏头痛": "disease"}})
    undo = site.fix("偏头痛", None)
    site.fix("头痛", "symptom")
    undo()
    assert site.corpus() == {"偏头痛": {"偏头痛": "disease"}}


def test_a_fix_settles_no_dispute(site, shared, annotator, teammate, label):
    site.import_file({TEXT: None})
    label(annotator, TEXT, COLD)
    label(teammate, TEXT, {})
    undo = site.decide(TEXT, COLD)
    site.fix("头痛", "symptom")
    undo()
    assert site.corpus() == {TEXT: "disputed"}


def test_a_fix_keeps_nothing_of_an_undone_import(site):
    undo = site.import_file({TEXT: COLD})
    site.fix("头痛", "symptom")
    undo()
    assert site.corpus() == {}


def test_a_document_passes_to_the_import_that_repeated_it(site):
    undo = site.import_file({TEXT: COLD, "只在一月": {}}, "jan")
    undo_later = site.import_file({TEXT: COLD, OTHER: {}}, "jan-feb")
    site.fix("头痛", "symptom")
    undo()
    assert site.corpus() == {TEXT: COLD | HEAD, OTHER: {}}
    assert {document.source for document in Document.objects.of(site.project)} == {"jan-feb"}
    assert site.person.get("sentences", {"source": "jan-feb"}).json()["count"] == 2
    undo_later()
    assert site.corpus() == {}


def test_repeating_a_file_reopens_no_decision(site):
    site.import_file({TEXT: COLD})
    site.decide(TEXT, HEAD)
    site.import_file({TEXT: COLD})
    assert site.corpus() == {TEXT: HEAD}


@pytest.mark.parametrize("order", [1, -1])
def test_undoing_everyones_files_leaves_an_empty_project(site, order):
    labels = LabelSet(site.project).ids
    undos = [
        site.import_file({TEXT: {"头痛": "Sign"}}, name, mode="annotations", create_labels=True)
        for name in ("UserA", "UserB")
    ][::order]
    undos[0]()
    assert site.corpus() == {TEXT: {"头痛": "Sign"}}
    undos[1]()
    assert (site.corpus(), LabelSet(site.project).ids) == ({}, labels)
    assert site.person.get("facets").json()["authors"] == []


@pytest.mark.parametrize("save_is_late", [False, True])
def test_an_imported_label_stays_for_those_who_used_it(site, annotator, save_is_late):
    site.import_file({OTHER: None})
    undo = site.import_file({TEXT: {"头痛": "Sign"}}, create_labels=True)
    address = f"sentences/{site.sentence(OTHER).pk}/annotation"
    body = {"spans": [{"start": 0, "end": 2, "label": site.label_id("Sign")}]}
    for step in [lambda: annotator.put(address, body), undo][:: -1 if save_is_late else 1]:
        step()
    assert site.corpus() == {OTHER: {"咳嗽": "Sign"}}


def test_a_sentence_has_the_suggestions_of_its_last_live_import(site):
    def suggested():
        sentence = Sentence.objects.of(site.project).get()
        candidates = imported_candidates([sentence.pk]).get(sentence.pk, ())
        return [sentence.text[each.start : each.end] for each in candidates]

    first, second, third = (
        site.import_file({TEXT: labels}, mode="suggestions") for labels in (COLD, HEAD, FEVER)
    )
    site.import_file({TEXT: None})
    for undo, expected in ((second, ["发热"]), (third, ["感冒"]), (first, [])):
        undo()
        assert suggested() == expected


def test_a_file_keeps_its_own_label_through_a_merge(site):
    undo = site.change_label("symptom", "merge", into="disease")
    site.import_file({TEXT: HEAD})
    site.import_file({TEXT: HEAD})
    assert site.corpus() == {TEXT: {"头痛": "disease"}}
    undo()
    assert site.corpus() == {TEXT: HEAD}


@pytest.mark.parametrize("order", [1, -1])
def test_renamings_are_undone_in_any_order(site, order):
    pk = site.label_id("symptom")
    undos = [site.change_label("symptom", "rename", name="sign")]
    undos.append(site.change_label("sign", "rename", name="finding"))
    for undo, name in zip(
        undos[::order], ["finding" if order > 0 else "sign", "symptom"], strict=True
    ):
        undo()
        assert LabelSet(site.project).by_id[pk].name == name


def test_undoing_a_decision_takes_back_all_that_it_did(site, annotator, label):
    site.import_file({TEXT: None})
    label(annotator, TEXT, COLD)
    site.send_back(TEXT, annotator)
    annotator.post(f"sentences/{site.sentence(TEXT).pk}/comments", {"text": "拿不准"})
    guidelines = site.person.get("").json()["guidelines"]
    undo = site.decide(TEXT, HEAD, as_example=True)
    assert (site.waiting(), TEXT in site.person.get("").json()["guidelines"]) == ({}, True)
    undo()
    undo()
    assert site.waiting() == {"flagged": 1, "sent_back": 1}
    assert site.person.get("").json()["guidelines"] == guidelines.strip()
    assert annotator.next()[0]["note"] == "再看看"


def test_an_earlier_example_returns(site):
    site.import_file({TEXT: COLD})
    site.decide(TEXT, HEAD, as_example=True, comment="初稿")
    site.decide(TEXT, FEVER, as_example=True, comment="改稿")()
    assert site.person.get("").json()["guidelines"].endswith("头痛 [Symptom] — 初稿")


def test_a_decision_and_a_later_fix_both_show(site, annotator, label):
    site.import_file({TEXT: None})
    label(annotator, TEXT, {})
    site.decide(TEXT, COLD, comment="漏了感冒")
    site.fix("头痛", "symptom")
    (change,) = annotator.get("review/feedback").json()["changes"]
    assert change["decision"]["comment"] == "漏了感冒"
    (case,) = site.person.get("review/decisions").json()["cases"]
    site.call("delete", f"review/decisions/{case['decision']['id']}")
    assert site.corpus() == {TEXT: HEAD}


def test_requiring_review_leaves_accepted_work_accepted(site, annotator, label):
    site.import_file({TEXT: None})
    label(annotator, TEXT, COLD)
    site.call("patch", "", {"require_review": True})
    site.fix("头痛", "symptom")()
    assert site.corpus() == {TEXT: COLD}
    label(annotator, TEXT, FEVER)
    assert site.corpus() == {TEXT: "unreviewed"}


def test_a_span_that_was_decided_as_merged_goes_with_its_own_label(
    site, shared, annotator, teammate, label
):
    site.import_file({TEXT: None})
    for person, labels in ((annotator, COLD | HEAD), (teammate, COLD)):
        label(person, TEXT, labels)
        label(person, TEXT, labels)
    undo = site.change_label("disease", "merge", into="treatment")
    site.decide(TEXT, {"感冒": "treatment"})
    undo()
    site.change_label("disease", "retire")
    assert site.corpus() == {TEXT: {}}
