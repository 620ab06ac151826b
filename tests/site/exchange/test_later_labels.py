import json

import pytest

from annotator.corpus.reading import accepted, as_records
from annotator.projects.label_set import LabelSet
from annotator.projects.labels import add_labels
from tests.site.exchange.rows import jsonl, span

ROWS = [
    {"text": "咳，服当归汤", "spans": [span(0, 1)], "unknown_labels": ["herb", "drug"]},
    {"text": "服麻黄", "spans": [span(1, 3, "herb"), span(0, 1, "drug")]},
    {"text": "阿司匹林", "spans": [span(0, 4, "drug")], "unknown_labels": [" herb ", "other"]},
]
GAPS = [{"drug", "herb"}, set(), {"herb"}]


def gaps(project):
    return [record.unknown_labels for record in as_records(project, accepted(project))]


@pytest.mark.parametrize("present", [[], ["drug"], ["drug", "herb"]])
def test_a_later_label_stays_unknown(project, upload, fetch, present):
    for name in present:
        add_labels(project, [{"name": name}])
    assert upload({"a.jsonl": jsonl(*ROWS)}, create_labels=True)["state"] == "imported"
    rows = map(json.loads, fetch("export").splitlines())
    assert [set(row.get("unknown_labels", ())) for row in rows] == GAPS
    assert "other" not in LabelSet(project).ids


def test_a_later_label_stays_unknown_in_texts_that_the_project_has(project, upload):
    upload({"pool": "".join(f"{row['text']}\n" for row in ROWS)})
    done = upload({"a.jsonl": jsonl(*ROWS)}, create_labels=True)
    assert (done["summary"]["counts"]["added_to_known"], gaps(project)) == (3, GAPS)


def test_an_unknown_label_follows_the_label_mapping(project, upload):
    upload({"a.jsonl": jsonl(*ROWS)}, create_labels=True, labels={"herb": "中药", "drug": ""})
    assert gaps(project) == [{"中药"}, set(), {"中药"}]


def test_work_after_the_import_knows_every_label(project, upload, annotator):
    upload({"a.jsonl": jsonl(*ROWS, {"text": "发热"})}, create_labels=True)
    annotator.save(annotator.next()[0]["id"])
    assert gaps(project) == [*GAPS, set()]


def test_unknown_labels_need_not_follow_the_order_of_the_projects_labels(project, upload):
    rows = [
        {"text": "咳", "spans": [span(0, 1)], "unknown_labels": ["disease"]},
        {"text": "癌", "spans": [span(0, 1, "disease")], "unknown_labels": ["symptom"]},
        {"text": "好", "spans": []},
    ]
    assert upload({"a.jsonl": jsonl(*rows)})["state"] == "imported"
    assert gaps(project) == [{"disease"}, {"symptom"}, set()]
