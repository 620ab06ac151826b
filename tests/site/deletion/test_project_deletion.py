"""Deleting a project."""

import pytest
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db.models import Max

from annotator.curation.tasks import requeue
from annotator.deletion.tasks import resume_deletions
from annotator.jobs.control import submit
from annotator.jobs.models import Job
from annotator.projects.actions import create_project
from annotator.projects.models import Project
from annotator.storage import stored_files
from annotator.suggestions.models import StoredProposal, StoredSuggester
from tests.site.traces import SECRET, columns_with, places_with

pytestmark = pytest.mark.usefixtures("commits")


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
    resume_deletions()
    assert not Job.objects.filter(state=Job.State.QUEUED).exists()


def test_stored_proposals_go_with_their_project(project, admin, secret, propose, run_jobs):
    propose()
    assert StoredProposal.objects.exists()
    admin.post("deletion", {"name": project.name})
    run_jobs()
    assert (StoredProposal.objects.count(), StoredSuggester.objects.count()) == (0, 0)


def test_a_failed_deletion_is_taken_up_again(project, admin, secret, run_jobs):
    admin.post("deletion", {"name": project.name})
    Job.objects.update(state=Job.State.FAILED)
    resume_deletions()
    run_jobs()
    assert places_with(SECRET) == []


def test_a_deletion_is_not_done_while_a_file_is_open(project, admin, held_open, run_jobs):
    held_open.add(default_storage.save(f"projects/{project.pk}/a.zip", ContentFile(b"x")))
    job = admin.post("deletion", {"name": project.name}).json()
    run_jobs()
    assert "could not be deleted yet" in admin.get(f"/api/project-jobs/{job['id']}").json()["error"]
    held_open.clear()
    resume_deletions()
    run_jobs()
    assert list(stored_files()) == []


def test_every_layer_goes_with_its_project(project, admin, worked_sentence, run_jobs):
    traces = "R52", "status=absent", "layer:codes", "紧张型头痛"
    assert all(map(columns_with, traces))
    admin.post("deletion", {"name": project.name})
    run_jobs()
    assert not any(map(columns_with, traces))
    assert places_with("status=absent") == places_with("紧张型头痛") == []
