"""A fixed cast around one project, each with a signed-in API client."""

from uuid import uuid4

import pytest
from django.core.files.storage import FileSystemStorage
from django.db import connection, transaction
from rest_framework.test import APIClient

from annotator.accounts.models import User
from annotator.corpus.models import Sentence
from annotator.corpus.spans import markup_to_api
from annotator.jobs import running
from annotator.jobs.models import Job
from annotator.labelling.authors import imported_author
from annotator.labelling.changesets import building
from annotator.labelling.intake import Intake, NewAnnotation, NewDocument, NewSentence
from annotator.projects.actions import create_project
from annotator.projects.label_set import LabelSet
from annotator.projects.models import Membership
from nermodels.markup import Markup
from tests.markups import markup_of
from tests.site.layers import add_layers


class Person(APIClient):
    """A client whose relative addresses are inside the project, and that sends JSON."""

    default_format = "json"

    def __init__(self, project, user=None):
        super().__init__()
        self.project, self.user = project, user
        if user:
            self.force_login(user, backend="annotator.accounts.sessions.PasswordBackend")

    def generic(self, method, path, *args, **kwargs):
        if not path.startswith("/"):
            path = f"/api/projects/{self.project.pk}/{path}".rstrip("/")
        return super().generic(method, path, *args, **kwargs)

    def next(self, count=1, **body):
        return self.post("queue", {"count": count, **body}).json()["sentences"]

    def save(self, sentence, *spans, **body):
        """Save `(start, end, label name)` spans for a sentence or its id."""
        ids = LabelSet(self.project).ids
        spans = [{"start": start, "end": end, "label": ids[name]} for start, end, name in spans]
        address = f"sentences/{getattr(sentence, 'pk', sentence)}/annotation"
        return self.put(address, {"spans": spans, "save_id": str(uuid4()), **body})

    def save_markup(self, sentence, markup, **body):
        """Save a `Markup[str]`, with any layers, as a page that shows today's labels would."""
        self.project.refresh_from_db()
        sent = markup_to_api(LabelSet(self.project).stored(markup))
        return self.save(sentence, **sent | {"labels_version": self.project.labels_version} | body)


@pytest.fixture(autouse=True)
def _own_files(settings, tmp_path, monkeypatch):
    settings.MEDIA_ROOT = tmp_path / "stored"

    def on_commit(delete, **options):
        """The transaction that wraps a test never commits, and would keep every stored file."""
        if connection.in_atomic_block and connection.atomic_blocks[0]._from_testcase:
            delete()
        else:
            transaction.on_commit(delete, **options)

    monkeypatch.setattr("annotator.storage.on_commit", on_commit)


@pytest.fixture
def held_open(monkeypatch):
    """A set of stored files that cannot be deleted, as on Windows while a program has them open."""
    paths, delete = set(), FileSystemStorage.delete

    def delete_unless_open(storage, path):
        if path in paths:
            raise PermissionError
        delete(storage, path)

    monkeypatch.setattr(FileSystemStorage, "delete", delete_unless_open)
    return paths


@pytest.fixture
def project(db):
    """Has the labels disease, symptom, body_part, treatment and examination, and no overlap."""
    project = create_project("问答", template="medical-qa")
    project.overlap_people = 1
    project.save()
    return project


@pytest.fixture
def layered(project):
    """`project`, with every layer on: see `add_layers`."""
    add_layers(project)
    return project


@pytest.fixture
def person(project):
    def join(name, role=None, **fields):
        user = User.objects.create(username=name, **fields)
        if role:
            Membership.objects.create(project=project, user=user, role=role)
        return Person(project, user)

    return join


@pytest.fixture
def admin(person):
    return person("admin", is_admin=True)


@pytest.fixture
def manager(person):
    return person("manager", "manager")


@pytest.fixture
def reviewer(person):
    return person("reviewer", "reviewer")


@pytest.fixture
def annotator(person):
    return person("annotator", "annotator")


@pytest.fixture
def teammate(person):
    return person("teammate", "annotator")


@pytest.fixture
def outsider(person):
    return person("outsider")


@pytest.fixture
def stranger(project):
    return Person(project)


@pytest.fixture
def add(project):
    """Import texts, or `(text, Markup or [(start, end, label name), …])` as accepted."""

    def as_markup(marks):
        return marks if isinstance(marks, Markup) else markup_of(*marks)

    def add_sentences(*items, split="train"):
        labels, author = LabelSet(project), imported_author(project, "file")
        sentences = [
            NewSentence(item)
            if isinstance(item, str)
            else NewSentence(
                item[0], annotations=[NewAnnotation(author.pk, labels.stored(as_markup(item[1])))]
            )
            for item in items
        ]
        with building(project, "import", "file") as changeset:
            Intake(changeset).add_documents([NewDocument([s], split=split) for s in sentences])
        return list(Sentence.objects.filter(changeset=changeset).order_by("id"))

    return add_sentences


@pytest.fixture
def run_jobs(db):
    """Do the queued jobs in this process, as a worker would, and those that they queue."""

    def run():
        while job := Job.objects.filter(state=Job.State.QUEUED).order_by("id").first():
            running.run(job.pk)

    return run
