"""These commit for real, since SQLite cannot rewrite its file inside a transaction."""

import sqlite3
import zipfile
from pathlib import Path
from unittest.mock import Mock

import pytest
from django.apps import apps
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.db.models import Max
from django.utils.timezone import now

from annotator.accounts.models import AuditEntry
from annotator.corpus.signals import document_purged
from annotator.curation.tasks import finish_what_was_cut_off, requeue
from annotator.jobs.control import submit
from annotator.jobs.models import Job
from annotator.labelling.changesets import undo_changeset
from annotator.projects.actions import create_project
from annotator.projects.models import Project
from annotator.storage import stored_files

pytestmark = pytest.mark.django_db(transaction=True)
SECRET = "欧阳锋"


@pytest.fixture(autouse=True)
def _no_broker(monkeypatch):
    monkeypatch.setattr("annotator.jobs.control.send", lambda job: None)


@pytest.fixture
def secret(add, add_document, annotator, manager):
    """A document that names a patient in all the places where words are kept."""
    if connection.vendor == "sqlite":  # as on Windows; some Linux builds zero what they delete
        connection.cursor().execute("PRAGMA secure_delete = OFF")
    items = (f"{SECRET}头痛", [(0, 3, "disease")]), f"{SECRET}发热" * 900
    undone, _ = add_document(*items)
    undo_changeset(undone, by=None)
    changeset, (first, _) = add_document(*items, name=SECRET, meta={"姓名": SECRET})
    add(*[f"别的句子{n}" for n in range(50)])
    annotator.save(first, (0, 4, "disease"))
    annotator.post(f"sentences/{first}/comments", {"text": f"{SECRET}是人名"})
    assert places_with(SECRET)
    return manager.get(f"sentences/{first}").json()["document"]["id"], [undone.pk, changeset.pk]


def places_with(words):
    forms = words.encode(), words.encode("unicode_escape")
    found = [
        model.__name__
        for model in apps.get_models()
        if words in str(list(model._base_manager.values_list()))
    ]
    if connection.vendor == "sqlite":
        database = Path(connection.settings_dict["NAME"])
        files = database.parent.glob(f"{database.name}*")
        found += [file.name for file in files if any(f in file.read_bytes() for f in forms)]
    for name in stored_files():
        with default_storage.open(name) as file:
            contents = [file.read()]
            if zipfile.is_zipfile(file):
                packed = zipfile.ZipFile(file)
                contents += map(packed.read, packed.namelist())
        found += [name] * any(form in content for form in forms for content in contents)
    return found


def test_a_purge_leaves_no_trace(manager, reviewer, secret, run_jobs):
    document, changesets = secret
    told = []

    def receiver(changeset_id, texts, **_):
        told.append((changeset_id, texts[0]))

    document_purged.connect(receiver)
    assert reviewer.post(f"documents/{document}/purge").status_code == 403
    assert manager.get("dashboard").json()["total"] == 52
    job = manager.post(f"documents/{document}/purge").json()
    assert manager.get("sentences", {"text": SECRET}).json()["count"] == 0  # before the job
    assert manager.get("terms").json()["terms"] == []
    run_jobs()
    assert manager.get(f"jobs/{job['id']}").json()["state"] == "done"
    assert places_with(SECRET) == []
    assert told == [(pk, f"{SECRET}头痛") for pk in changesets]
    assert manager.get("dashboard").json()["total"] == 50
    assert AuditEntry.objects.get(action="purge").actor == "manager"


def test_a_purge_reaches_uploads_releases_and_models(manager, run_jobs):
    marked = f"[@{SECRET}#disease*]来了\n" + "".join(f"[@头痛#symptom*]{n}天\n" for n in range(9))
    upload = {"files": SimpleUploadedFile("a.ann", marked.encode()), "choices": '{"split":"train"}'}
    manager.post("imports", upload, format="multipart")
    run_jobs()
    manager.patch("learning", {"model": "lexicon"})
    manager.post("training")
    manager.post("releases", {"name": "v1"})
    run_jobs()
    folders = {name.split("/")[2] for name in places_with(SECRET) if name.startswith("projects/")}
    assert folders == {"exchange", "learning"}
    (found,) = manager.get("sentences", {"text": SECRET}).json()["sentences"]
    document = manager.get(f"sentences/{found['id']}").json()["document"]["id"]
    manager.post(f"documents/{document}/purge")
    run_jobs()
    assert places_with(SECRET) == []
    assert manager.get("dashboard").json()["total"] == 9


def test_a_purge_waits_for_jobs_that_have_read_it(project, manager, secret, run_jobs, monkeypatch):
    Job.objects.create(
        kind="release", queue="short", project_id=project.pk, state="running", started_at=now()
    )
    events = []

    def receiver(**_):
        events.append("told")

    def finish_the_release(seconds):
        events.append("waited")
        Job.objects.filter(kind="release").update(state="done")

    document_purged.connect(receiver)
    monkeypatch.setattr("annotator.curation.purging.time", Mock(sleep=finish_the_release))
    manager.post(f"documents/{secret[0]}/purge")
    run_jobs()
    assert events == ["waited", "told", "told"]


def test_a_purge_says_if_a_reader_kept_the_words(manager, secret, run_jobs, monkeypatch):
    if connection.vendor != "sqlite":
        pytest.skip("only SQLite's files are scrubbed")
    monkeypatch.setattr("annotator.curation.scrubbing.CHECKPOINT_TRIES", 1)
    reader = sqlite3.connect(connection.settings_dict["NAME"], isolation_level=None)
    reader.execute("BEGIN")
    reader.execute("SELECT count(*) FROM corpus_sentence").fetchall()
    job = manager.post(f"documents/{secret[0]}/purge").json()
    run_jobs()
    assert "long reader" in manager.get(f"jobs/{job['id']}").json()["error"]
    reader.execute("ROLLBACK")
    finish_what_was_cut_off()
    run_jobs()
    assert places_with(SECRET) == []
    assert AuditEntry.objects.filter(action="purge").count() == 1
    reader.close()


def test_a_purge_stays_in_its_project(admin, secret):
    admin.project = create_project("other")
    assert admin.post(f"documents/{secret[0]}/purge").status_code == 404


def test_deleting_needs_an_admin_and_the_name(project, admin, manager):
    assert manager.post("deletion", {"name": project.name}).status_code == 403
    assert admin.post("deletion", {"name": "问"}).status_code == 400
    assert manager.get("dashboard").status_code == 200


def test_a_deleted_project_leaves_nothing_to_inherit(project, admin, manager, secret, run_jobs):
    for name in (f"projects/{project.pk}/a/b/upload.txt", f"projects/{project.pk}0/other.txt"):
        default_storage.save(name, ContentFile(b"x"))
    link = manager.post("invitations", {"role": "manager"}).json()["url"]
    waiting = submit(requeue, project.pk, author_id=0)
    Job.objects.filter(pk=waiting.pk).update(id=10**6)  # so that its turn comes later
    job = admin.post("deletion", {"name": project.name}).json()
    assert admin.get("/api/projects").json() == manager.get("/api/projects").json() == []
    assert admin.get("dashboard").status_code == 404
    assert admin.get("/api" + link[link.index("/join/") :]).status_code >= 400
    run_jobs()
    assert admin.get(f"/api/project-jobs/{job['id']}").json()["state"] == "done"
    assert places_with(SECRET) == []
    assert list(stored_files()) == [f"projects/{project.pk}0/other.txt"]
    assert not Job.objects.filter(project_id=project.pk).exists()
    assert "Deleted the project 问答" in str(admin.get("/api/audit").json())
    # A restore starts the ids again from the highest that is in use.
    assert Project.objects.aggregate(pk=Max("pk"))["pk"] == project.pk
    admin.project = create_project(project.name)
    assert admin.get("audit").json() == admin.get("jobs").json() == []
    finish_what_was_cut_off()
    assert not Job.objects.filter(state=Job.State.QUEUED).exists()


def test_a_failed_deletion_is_taken_up_again(project, admin, secret, run_jobs):
    admin.post("deletion", {"name": project.name})
    Job.objects.update(state=Job.State.FAILED)
    finish_what_was_cut_off()
    run_jobs()
    assert places_with(SECRET) == []
