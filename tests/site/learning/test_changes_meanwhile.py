"""Labels change, and imports are undone, while models train and after."""

import io
import zipfile
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connections

import nermodels
from annotator.corpus.models import Changeset
from annotator.curation import label_changes
from annotator.curation.relabelling import settle_label_changes
from annotator.jobs.running import run_here
from annotator.labelling.changesets import undo_changeset
from annotator.learning import model_cache, tasks, training
from annotator.learning.models import Version
from annotator.learning.processes.pipes import ModelProcess
from annotator.projects.label_set import LabelSet
from annotator.suggestions.store import store_proposals
from nermodels.spans import Span
from nermodels.suggestions.proposals import Candidate, SuggesterId, SuggesterKind

QUESTION = "我有头痛，可以吃布洛芬吗"


@pytest.fixture
def change(project):
    """Rename, merge or delete labels by name, or undo that, and bring the sentences up to date."""

    def make(action, *arguments):
        found = [
            project.all_labels.get(name=each) if isinstance(each, str) else each
            for each in arguments
        ]
        made = getattr(label_changes, action)(*found, by=None)
        settle_label_changes(project, lambda _: None)
        return made

    return make


@pytest.fixture
def during_next_run(monkeypatch):
    actions = []

    class Overtaken(ModelProcess):
        def send(self, **message):
            super().send(**message)
            while actions:
                actions.pop()()

    monkeypatch.setattr(training, "ModelProcess", Overtaken)
    return actions.append


def suggested(person):
    task, names = person.next()[0], LabelSet(person.project).names
    return [(names[s["label"]], s["source"]) for s in task["suggestions"]]


def served(manager):
    return [version["number"] for version in manager.get("learning").json()["served"]]


def undo(sentence):
    undo_changeset(Changeset.objects.get(pk=sentence.changeset_id), by=None)


def test_a_download_and_a_report_have_todays_labels(
    add, labelled, train, change, manager, tmp_path
):
    add(*labelled(20), ("看胃镜", [(1, 3, "examination")]))
    add(*labelled(3, start=50), split="test")
    train()
    change("rename_label", "symptom", {"name": "症状"})
    change("merge_label", "treatment", "disease")
    change("delete_label", "examination")
    content = b"".join(manager.get("models/1/download").streaming_content)
    zipfile.ZipFile(io.BytesIO(content)).extractall(tmp_path / "model")
    tagger = nermodels.load(tmp_path / "model")
    assert tagger.labels == ("disease", "症状")
    assert [s.span for s in tagger.tag(QUESTION)] == [Span(2, 4, "症状"), Span(8, 11, "disease")]
    assert set(manager.get("models/1").json()["by_label"]) == {"症状", "treatment"}


@pytest.mark.parametrize(
    ("action", "meanwhile"),
    [
        (("merge_label", "symptom", "disease"), ["disease", "treatment"]),
        (("delete_label", "symptom"), ["treatment"]),
    ],
)
def test_stored_suggestions_follow_a_change_in_mid_run_and_its_undoing(
    project, add, labelled, train, change, during_next_run, annotator, action, meanwhile
):
    add(*labelled(20))
    add(QUESTION)
    made = []
    during_next_run(lambda: made.append(change(*action)))
    train()
    run_here(tasks.preannotate_head, project.pk)
    assert suggested(annotator) == [(label, "crf v1") for label in meanwhile]
    change("undo_label_change", made[0])
    assert suggested(annotator) == [("symptom", "crf v1"), ("treatment", "crf v1")]


def test_the_chances_of_merged_labels_add_up(project, add, change, annotator):
    (sentence,), ids = add("头痛"), LabelSet(project).ids
    candidates = [Candidate(0, 2, ids["symptom"], 0.9), Candidate(0, 2, ids["disease"], 0.03)]
    model = SuggesterId(SuggesterKind.MODEL, "crf", 1)
    store_proposals(project, model, [(sentence.pk, candidates)])
    change("merge_label", "symptom", "disease")
    assert suggested(annotator) == [("disease", "crf v1")]


def test_a_model_of_merged_labels_is_set_aside_when_they_part(
    add, labelled, beat, change, annotator, manager
):
    add(*labelled(20))
    add(QUESTION)
    merge = change("merge_label", "symptom", "disease")
    beat()
    change("undo_label_change", merge)
    beat()
    assert [v["verdict"] for v in manager.get("models").json()] == ["first", "undone"]
    assert suggested(annotator) == [("symptom", "crf v2"), ("treatment", "crf v2")]


def test_a_run_whose_import_is_undone_meanwhile_is_not_served(
    add, labelled, train, during_next_run, manager
):
    add(*labelled(5))
    wrong, *_ = add(*labelled(20, start=5))
    during_next_run(lambda: undo(wrong))
    train()
    assert served(manager) == []
    assert "has been undone" in manager.get("training").json()[0]["log"][-1]["text"]
    train()
    assert served(manager) == [2]


def test_nothing_is_suggested_from_an_undone_import(add, labelled, beat, annotator, manager):
    wrong, *_ = add(*labelled(20))
    add(QUESTION)
    (unlabelled,), (held_out,) = add("咳嗽"), add(*labelled(1, start=50), split="test")
    beat()
    undo(unlabelled)
    undo(held_out)
    beat()
    assert served(manager) == [1] and suggested(annotator)
    undo(wrong)
    beat()
    assert served(manager) == suggested(annotator) == []
    manager.put("models/1/served")
    beat()
    assert served(manager) == [1]


def test_a_run_reads_one_moment(
    transactional_db, add, labelled, train, change, manager, monkeypatch
):
    add(*labelled(20))
    read = training.read_datasets

    def rename_and_read(*arguments):
        with ThreadPoolExecutor(1) as colleague:
            colleague.submit(change, "rename_label", "symptom", {"name": "症状"}).result()
            colleague.submit(connections.close_all).result()
        return read(*arguments)

    monkeypatch.setattr(training, "read_datasets", rename_and_read)
    train()
    version = Version.objects.get()
    found = next(model_cache.predict(version, [QUESTION], LabelSet(version.project)))
    assert [span.label for span in found.spans] == ["症状", "treatment"]
