"""Fixtures that the tests of search, the dashboard, label changes, purges and archives share."""

import pytest
from django.db import connection

from annotator.corpus.models import Sentence
from annotator.labelling.authors import imported_author
from annotator.labelling.changesets import building, undo_changeset
from annotator.labelling.intake import Intake, NewAnnotation, NewDocument, NewSentence
from annotator.projects.label_set import LabelSet
from annotator.suggestions.store import store_imported, store_proposals
from nermodels.suggestions.proposals import Candidate, SuggesterId, SuggesterKind
from tests.markups import markup_of
from tests.site.traces import SECRET, places_with


@pytest.fixture
def ids(project):
    """Each label's id, by its name at the start of the test."""
    return LabelSet(project).ids


@pytest.fixture
def add_document(project):
    """Import one document of texts or `(text, spans)`. Return its changeset and sentence ids."""

    def add(*items, split="train", **fields):
        labels, author = LabelSet(project), imported_author(project, "file")
        sentences = [
            NewSentence(item)
            if isinstance(item, str)
            else NewSentence(
                item[0],
                annotations=[NewAnnotation(author.pk, labels.stored(markup_of(*item[1])))],
            )
            for item in items
        ]
        with building(project, "import", "file") as changeset:
            made = Intake(changeset).add_documents([NewDocument(sentences, split=split, **fields)])
        return changeset, made

    return add


@pytest.fixture
def propose(project, ids):
    """Store a model's and an import's proposal for each sentence, and return the sentences' ids."""

    def propose_():
        sentences = list(Sentence.objects.filter(project=project).values_list("pk", flat=True))
        candidates = [(pk, [Candidate(0, 2, ids["disease"], 0.9)]) for pk in sentences]
        store_proposals(project, SuggesterId(SuggesterKind.MODEL, "crf", 1), candidates)
        store_imported(project.changeset_set.latest("pk"), candidates)
        return set(sentences)

    return propose_


@pytest.fixture
def commits(transactional_db, monkeypatch):
    """For tests that commit for real, since SQLite cannot rewrite its file inside a transaction."""
    monkeypatch.setattr("annotator.jobs.control.send", lambda job: None)
    if connection.vendor == "sqlite":  # as on Windows; some Linux builds zero what they delete
        connection.cursor().execute("PRAGMA secure_delete = OFF")


@pytest.fixture
def secret(add, add_document, annotator, manager):
    """The id of a document that names a patient, among 50 others and beside its undone copy."""
    items = (f"{SECRET}头痛", [(0, 3, "disease")]), f"{SECRET}发热" * 900
    undone, _ = add_document(*items)
    undo_changeset(undone, by=None)
    _, (first, _) = add_document(*items, name=SECRET, meta={"姓名": SECRET})
    add(*[f"别的句子{n}" for n in range(50)])
    annotator.save(first, (0, 4, "disease"))
    annotator.post(f"sentences/{first}/comments", {"text": f"{SECRET}是人名"})
    assert places_with(SECRET)
    return manager.get(f"sentences/{first}").json()["document"]["id"]
