import pytest

from annotator.labelling.authors import imported_author
from annotator.labelling.changesets import building
from annotator.labelling.intake import Intake, NewAnnotation, NewDocument, NewSentence
from annotator.projects.labels import LabelSet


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
                item[0], annotations=[NewAnnotation(author.pk, labels.stored(item[1]))]
            )
            for item in items
        ]
        with building(project, "import", "file") as changeset:
            made = Intake(changeset).add_documents([NewDocument(sentences, split=split, **fields)])
        return changeset, made

    return add
