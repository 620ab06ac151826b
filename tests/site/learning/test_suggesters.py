"""Which suggester a span came from is data, from the queue to the stored annotation."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from annotator.jobs.running import run_here
from annotator.labelling.models import Annotation
from annotator.learning import tasks
from annotator.projects.label_set import LabelSet
from annotator.suggestions.store import store_imported, stored_proposals
from nermodels.suggestions.proposals import Candidate, SuggesterId, SuggesterKind


@pytest.fixture
def shown(project):
    return {"start": 0, "end": 2, "label": LabelSet(project).ids["symptom"], "confidence": 0.9}


def credited():
    return [each.suggester for each in Annotation.objects.get(changeset=None).suggested]


def test_a_save_keeps_the_suggesters_that_the_queue_named(project, add, annotator, manager):
    _, sentence = add(("有头痛", [(1, 3, "symptom")]), "头痛和胃炎还有咳嗽")
    manager.post(
        "term-lists",
        {"file": SimpleUploadedFile("terms.txt", "胃炎\tdisease".encode())},
        format="multipart",
    )
    cough = Candidate(7, 9, LabelSet(project).ids["symptom"])
    store_imported(sentence.changeset, [(sentence.pk, [cough])])
    suggestions = annotator.next()[0]["suggestions"]
    assert [each["source"] for each in suggestions] == ["lexicon", "lexicon", "import"]
    body = {"spans": suggestions, "suggested": suggestions}
    assert annotator.put(f"sentences/{sentence.pk}/annotation", body).status_code == 200
    assert credited() == [
        SuggesterId(SuggesterKind.LEXICON, "lexicon"),
        SuggesterId(SuggesterKind.TERM_LIST, "lexicon"),
        SuggesterId(SuggesterKind.IMPORT, "import", sentence.changeset_id),
    ]
    sources = manager.get("learning/effort").json()["sources"]
    assert [(s["kind"], s["suggestions"]) for s in sources] == [("lexicon", 2), ("import", 1)]


def test_a_save_with_only_a_source_is_credited(add, annotator, shown):
    (sentence,) = add("头痛三天")
    annotator.save(sentence, suggested=[{**shown, "source": "bilstm-att-crf v7"}])
    assert credited() == [SuggesterId(SuggesterKind.MODEL, "bilstm-att-crf", 7)]


@pytest.mark.parametrize(
    "change",
    [{"kind": "oracle"}, {"version": -1}, {"version": None}, {"name": "x" * 101}, {"name": "a\0"}],
)
def test_a_malformed_suggester_is_refused(add, annotator, shown, change):
    (sentence,) = add("头痛三天")
    suggester = {"kind": "model", "name": "crf", "version": 1} | change
    answer = annotator.save(sentence, suggested=[{**shown, "source": "", "suggester": suggester}])
    assert answer.status_code == 400 and not Annotation.objects.exists()


def test_new_versions_replace_only_the_models_proposals(project, add, labelled, train, manager):
    add(*labelled(10))
    (sentence,) = add("我有头痛")
    cough = Candidate(2, 4, LabelSet(project).ids["symptom"])
    store_imported(sentence.changeset, [(sentence.pk, [cough])])

    def sources():
        run_here(tasks.preannotate_head, project.pk)
        return {each.suggester.source for each in stored_proposals([sentence.pk])[sentence.pk]}

    train()
    run_here(tasks.train_quick, project.pk)
    assert sources() == {"import", "crf v1", "crf v2"}
    train()
    assert sources() == {"import", "crf v3", "crf v2"}
    manager.delete("models/3/served")
    assert sources() == {"import", "crf v2"}
    manager.delete("models/2/served")
    assert sources() == {"import"}
