"""After an upgrade, undoing what commit 03a9c06 stored takes back exactly one thing."""

import pytest

from tests.livesite import wait_for
from tests.released.answers import sign_in
from tests.released.history import parse

#: What undoing each fix changes. Every other sentence stays as it is.
WITHOUT_FIX = {
    "头晕": [
        "最近头晕，夜里[失眠|symptom]，量了[血压|test]不高。",
        "[颈椎病|disease]会引起头晕和[失眠|symptom]吗？",
        "起床时头晕，耳朵里嗡嗡响。",
    ],
    "失眠": [
        "最近[头晕|symptom]，夜里失眠，量了[血压|test]不高。",
        "[颈椎病|disease]会引起[头晕|symptom]和失眠吗？",
        "失眠半年，吃过[褪黑素|treatment]。",
    ],
    "休息": [
        "医生让我多[休息|treatment]，再做[理疗|treatment]。",
        "[休息|treatment]以后[心慌|symptom]就好了。",
    ],
    "想吐": ["[偏头痛|disease]发作时想吐。"],
    "咳嗽": ["嗓子发干，咳嗽，含了[润喉片|treatment]。"],
    # 口渴 was undone from under this fix, which kept its span. Both fixes are then undone.
    "多尿": ["口渴又多尿，要查[血糖|test]吗？"],
}
WITHOUT_DELETION = [
    "[眼睛|body_part]干涩，滴了[人工泪液|treatment]。",
    "起床时[头晕|symptom]，[耳朵|body_part]里嗡嗡响。",  # fixed before the deletion
    "[嗓子|body_part]发干，[咳嗽|symptom]，含了[润喉片|treatment]。",  # fixed after it
    "[左膝|body_part]上楼时酸[痛|symptom]，贴了[膏药|treatment]。",  # decided after it
    "[腰|body_part]扭了，做[针灸|treatment]有用吗？",
]
WITHOUT_MERGE = [
    "眼睛干涩，滴了[人工泪液|drug]。",
    "[失眠|symptom]半年，吃过[褪黑素|drug]。",  # fixed before the merge
    "嗓子发干，[咳嗽|symptom]，含了[润喉片|drug]。",  # fixed after it
    "左膝上楼时酸[痛|symptom]，贴了[膏药|drug]。",  # decided after it, leaving that span alone
]


class Upgraded:
    def __init__(self, site, password):
        self.admin = sign_in(site, "admin", password)

    def call(self, method, path):
        return self.admin.call(method, f"projects/1/{path}".rstrip("/"))

    def corpus(self):
        """Return `{text: (state, spans with label names)}`."""
        names = {label["id"]: label["name"] for label in self.call("GET", "")["labels"]}
        return {
            row["text"]: (row["state"], [s | {"label": names[s["label"]]} for s in row["spans"]])
            for row in self.call("GET", "sentences?limit=200")["sentences"]
        }

    def undo_fix(self, term):
        (fix,) = [fix for fix in self.call("GET", "review/fixes") if fix["term"] == term]
        self.call("DELETE", f"review/fixes/{fix['id']}")

    def undo_label_change(self, kind):
        (change,) = [each for each in self.call("GET", "label-changes") if each["kind"] == kind]
        self.call("POST", f"label-changes/{change['id']}/undo")
        wait_for(lambda: not any(each["unsettled"] for each in self.call("GET", "label-changes")))


@pytest.fixture
def project(released, tmp_path):
    with released.site_on_its_data(tmp_path) as site:
        yield Upgraded(site, released.password)


def accepted(*marked):
    return {text: ("accepted", spans) for text, spans in map(parse, marked)}


@pytest.mark.parametrize("term", WITHOUT_FIX)
def test_undoing_an_old_fix_takes_back_only_its_term(project, term):
    before = project.corpus()
    project.undo_fix(term)
    assert project.corpus() == before | accepted(*WITHOUT_FIX[term])


def test_undoing_an_old_deletion_brings_back_every_span(project):
    before = project.corpus()
    project.undo_label_change("delete")
    assert project.corpus() == before | accepted(*WITHOUT_DELETION)


def test_undoing_an_old_merge_gives_every_span_its_own_label(project):
    before = project.corpus()
    project.undo_label_change("merge")
    # An annotator saved this one with the merged label, so it goes back to people.
    completed_meanwhile = {"高血压三年，一直吃氨氯地平。": ("disputed", [])}
    assert project.corpus() == before | accepted(*WITHOUT_MERGE) | completed_meanwhile


def test_an_old_decision_and_its_comment_show_beside_a_later_fix(project):
    cases = project.call("GET", "review/decisions")["cases"]
    (case,) = [case for case in cases if case["text"] == "偏头痛发作时想吐。"]
    assert case["decision"]["comment"] == "标最长的名称。"
    before = project.corpus()
    project.call("DELETE", f"review/decisions/{case['decision']['id']}")
    assert project.corpus() == before | accepted("偏[头痛|symptom]发作时[想吐|symptom]。")
