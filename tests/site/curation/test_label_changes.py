import pytest

from annotator.accounts.models import AuditEntry
from annotator.corpus.models import Entity
from annotator.curation.tasks import resume_relabelling
from annotator.jobs.models import Job
from annotator.labelling.models import Annotation
from annotator.projects.label_set import LabelSet
from annotator.projects.labels import add_labels


@pytest.fixture
def sentence(add):
    return add(("头痛感冒", [(0, 2, "symptom"), (2, 4, "disease")]))[0]


def shown(person):
    """The labels of accepted spans, on which the search, the terms and the dashboard must agree."""
    rows = person.get("sentences").json()["sentences"]
    found = sorted(span["label"] for row in rows for span in row["spans"])
    terms = person.get("terms").json()["terms"]
    assert found == sorted(
        u["label"] for t in terms for u in t["labels"] for _ in range(u["count"])
    )
    assert len(found) == sum(term["count"] for term in terms)
    counted = person.get("dashboard").json()["labels"]
    assert found == [row["label"] for row in counted for _ in range(row["entities"])]
    return found


def stored(sentence):
    sentence.refresh_from_db()
    labels = [span.label for span in sentence.markup.spans]
    indexed = Entity.objects.filter(sentence=sentence).order_by("start")
    assert labels == list(indexed.values_list("label_id", flat=True))
    return labels


def undo(manager, change):
    return manager.post(f"label-changes/{change.json()['id']}/undo")


def test_preview(manager, sentence, add, ids):
    add(("头痛头晕", [(0, 2, "symptom"), (2, 4, "symptom")]), "未标")
    use = manager.get(f"labels/{ids['symptom']}/use").json()
    assert (use["entities"], use["sentences"]) == (3, 2)
    assert [row["text"] for row in use["samples"]] == ["头痛感冒", "头痛头晕"]


@pytest.mark.parametrize("action", ["merge", "retire"])
def test_change_and_undo(manager, sentence, ids, run_jobs, action):
    symptom, disease = ids["symptom"], ids["disease"]
    drawn = Annotation.objects.get().markup
    change = manager.post(f"labels/{symptom}/{action}", {"into": disease})
    after = [disease] * (2 if action == "merge" else 1)
    assert shown(manager) == after  # at once, before the job
    run_jobs()
    assert shown(manager) == stored(sentence) == after
    assert Annotation.objects.get().markup == drawn
    history = manager.get(f"sentences/{sentence.pk}").json()
    assert [label["id"] for label in history["retired_labels"]] == [symptom]
    assert undo(manager, change).status_code == 200
    run_jobs()
    assert shown(manager) == sorted([symptom, disease])
    assert stored(sentence) == [symptom, disease]
    assert undo(manager, change).status_code == 409
    assert [row["unsettled"] for row in manager.get("label-changes").json()] == [False]
    assert AuditEntry.objects.count() == 2


def test_a_merge_ends_a_dispute_and_its_undoing_reopens_it(manager, annotator, add, ids, run_jobs):
    (sentence,) = add(("头痛", [(0, 2, "symptom")]))
    annotator.save(sentence, (0, 2, "disease"))
    change = manager.post(f"labels/{ids['symptom']}/merge", {"into": ids["disease"]})
    run_jobs()
    assert stored(sentence) == [ids["disease"]]
    undo(manager, change)
    run_jobs()
    sentence.refresh_from_db()
    assert sentence.state == "disputed"


def test_merging_into_a_newer_label_leaves_it_known(project, manager, sentence, ids, run_jobs):
    (sign,) = add_labels(project, [{"name": "sign"}])
    change = manager.post(f"labels/{ids['symptom']}/merge", {"into": sign.pk})
    assert LabelSet(project).unknown_at(sentence.labels_version) == set()
    undo(manager, change)
    assert LabelSet(project).unknown_at(sentence.labels_version) == {"sign"}


@pytest.mark.parametrize("from_its_end", [True, False])
def test_a_chain_is_undone_from_either_end(manager, sentence, ids, run_jobs, from_its_end):
    first = manager.post(f"labels/{ids['symptom']}/merge", {"into": ids["body_part"]})
    run_jobs()
    second = manager.post(f"labels/{ids['body_part']}/retire")
    run_jobs()
    assert stored(sentence) == [ids["disease"]]
    undo(manager, second if from_its_end else first)
    run_jobs()
    assert stored(sentence) == [ids["body_part" if from_its_end else "symptom"], ids["disease"]]
    undo(manager, first if from_its_end else second)
    run_jobs()
    assert stored(sentence) == [ids["symptom"], ids["disease"]]


def test_work_done_without_a_label_goes_back(manager, annotator, add, ids, run_jobs):
    before, meanwhile = add("头痛", "头晕")
    annotator.save(before)
    change = manager.post(f"labels/{ids['symptom']}/retire")
    annotator.save(meanwhile)
    undo(manager, change)
    run_jobs()
    (task,) = annotator.next(5)
    assert task["id"] == meanwhile.pk
    assert "is back" in task["note"]


def test_a_restored_label_needs_its_name_but_not_its_key(project, manager, ids):
    key = LabelSet(project).by_id[ids["symptom"]].key
    change = manager.post(f"labels/{ids['symptom']}/retire")
    new = manager.post("labels", {"name": "symptom", "key": key}).json()
    assert "already a label named symptom" in undo(manager, change).json()["detail"]
    manager.post(f"labels/{new['id']}/rename", {"name": "sign"})
    assert undo(manager, change).status_code == 200
    assert LabelSet(project).by_id[ids["symptom"]].key == ""


def test_rename_and_undo(project, manager, ids):
    address = f"labels/{ids['symptom']}/rename"
    assert manager.post(address, {"name": "disease"}).status_code == 400
    assert manager.post(address, {"name": "symptom"}).status_code == 400
    change = manager.post(address, {"name": "sign"})
    assert change.json()["summary"] == "Renamed the label symptom to sign"
    label = LabelSet(project).by_id[ids["symptom"]]
    assert (label.name, label.name_zh) == ("sign", "症状")
    undo(manager, change)
    assert LabelSet(project).ids == ids


def test_refusals(manager, reviewer, ids):
    address = f"labels/{ids['symptom']}/merge"
    assert manager.post(address, {"into": ids["symptom"]}).status_code == 400
    assert manager.post(address, {"into": 10**9}).status_code == 404
    assert reviewer.post(address, {"into": ids["disease"]}).status_code == 403
    manager.post(f"labels/{ids['disease']}/retire")
    assert manager.post(address, {"into": ids["disease"]}).status_code == 404


def test_a_lost_job_is_made_up_for(manager, sentence, ids, run_jobs):
    manager.post(f"labels/{ids['symptom']}/retire")
    Job.objects.update(state=Job.State.CANCELLED)
    resume_relabelling()
    run_jobs()
    assert stored(sentence) == [ids["disease"]]


def test_requeue_and_withdraw(project, manager, annotator, outsider, sentence, run_jobs):
    add_labels(project, [{"name": "drug"}])
    assert manager.post("requeue", {"user": outsider.user.pk}).status_code == 404
    manager.post("requeue", {"user": annotator.user.pk})
    run_jobs()
    assert manager.get("requeue").json() == [{"author": "annotator", "sentences": 1}]
    manager.delete("requeue")
    assert annotator.next() == []
    manager.post("requeue", {"user": annotator.user.pk})
    run_jobs()
    assert [task["id"] for task in annotator.next()] == [sentence.pk]
    annotator.save(sentence, (0, 2, "symptom"), (2, 4, "disease"))
    assert manager.get("dashboard").json()["labels"][-1]["unknown_in"] == 0


def test_no_export_holds_half_of_a_change(manager, sentence, ids, run_jobs):
    change = manager.post(f"labels/{ids['symptom']}/retire")
    run_jobs()
    undo(manager, change)
    assert manager.get("export?format=bio").status_code == 409
    run_jobs()
    assert b"B-symptom" in b"".join(manager.get("export?format=bio").streaming_content)
