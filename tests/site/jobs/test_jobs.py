import errno
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import timedelta
from threading import Barrier
from types import SimpleNamespace

import pytest
from django.db import connections, transaction
from django.utils import timezone

from annotator.jobs import control, running, worker
from annotator.jobs.control import cancel, submit, submit_unless_running
from annotator.jobs.models import Job
from annotator.jobs.registry import KINDS, job
from annotator.jobs.tasks import recover_jobs
from nermodels.messages import UserError


@pytest.fixture
def queue_job(project):
    def queue(function, *, key="", **options):
        return submit(job("test", **options)(function), project.pk, key=key)

    yield queue
    del KINDS["test"]


def fall_silent():
    Job.objects.update(heartbeat_at=timezone.now() - timedelta(hours=1))
    recover_jobs()


def test_a_message_that_arrives_twice_runs_once(queue_job, manager):
    calls = []
    queued = queue_job(lambda run: calls.append(1) or {"sentences": 3})
    running.run(queued.pk)
    running.run(queued.pk)
    shown = manager.get(f"jobs/{queued.pk}").json()
    assert (calls, shown["state"], shown["result"]) == ([1], "done", {"sentences": 3})


@pytest.mark.parametrize(
    ("error", "words"),
    [
        (UserError("Line 3 is bad.", "第 3 行有误。"), "Line 3 is bad."),
        (OSError(errno.ENOSPC, "No space"), "disk is full"),
        (ZeroDivisionError(), "ZeroDivisionError"),
    ],
)
def test_a_failed_job_says_why_and_can_run_again(queue_job, manager, run_jobs, error, words):
    errors = [error]

    def fail_once(run):
        if errors:
            raise errors.pop()

    queued = queue_job(fail_once)
    run_jobs()
    assert words in manager.get(f"jobs/{queued.pk}").json()["error"]
    assert manager.post(f"jobs/{queued.pk}/retry").json()["error"] == ""
    run_jobs()
    assert manager.get("jobs").json()[0]["state"] == "done"
    assert manager.post(f"jobs/{queued.pk}/retry").status_code == 409


def test_a_job_is_cancelled_while_waiting_or_at_its_next_report(queue_job, manager, run_jobs):
    def cancelled_midway(run):
        cancel(Job.objects.get(pk=run.job.pk))
        run.report(0.5)

    waiting, started = queue_job(cancelled_midway), queue_job(cancelled_midway)
    manager.post(f"jobs/{waiting.pk}/cancel")
    run_jobs()
    states = dict(Job.objects.filter(state="cancelled").values_list("pk", "attempt"))
    assert states == {waiting.pk: 0, started.pk: 1}


def test_a_waiting_job_says_that_no_worker_runs(queue_job, manager):
    assert "No worker" in manager.get(f"jobs/{queue_job(print).pk}").json()["note"]


def test_of_jobs_with_one_key_one_waits_and_one_runs(queue_job):
    first = queue_job(print, key="k")
    assert queue_job(print, key="k") == first
    Job.objects.update(state="running")
    second = queue_job(print, key="k")
    running.run(second.pk)
    assert list(Job.objects.order_by("id").values_list("state", flat=True)) == ["running", "queued"]


@pytest.fixture
def kind():
    yield job("test")(print)
    del KINDS["test"]


@pytest.mark.parametrize(
    ("change", "is_reused"),
    [
        ({"state": "queued"}, True),
        ({"state": "running"}, True),
        ({"state": "running", "cancel_requested": True}, False),
        ({"state": "done"}, False),
        ({"state": "failed"}, False),
    ],
)
def test_an_unfinished_job_is_returned_in_place_of_a_new_one(kind, project, change, is_reused):
    first = submit_unless_running(kind, project.pk, name="v1", split="test")
    Job.objects.update(**change)
    again = submit_unless_running(kind, project.pk, split="test", name="v1")
    assert (again == first, Job.objects.count()) == (is_reused, 1 if is_reused else 2)


def test_jobs_of_other_projects_or_parameters_are_not_the_same_job(kind, db):
    for project_id, params in ((1, {}), (2, {}), (1, {"name": "v1"}), (1, {"name": "v2"})):
        submit_unless_running(kind, project_id, **params)
    assert Job.objects.count() == 4


def test_a_job_that_an_earlier_release_queued_under_another_key_counts(kind, db):
    earlier = submit(kind, 1, key="purge-7", changeset_id=7)
    assert submit_unless_running(kind, 1, key="purges-1") == earlier


def test_a_job_that_starts_just_after_the_check_is_not_doubled(kind, transactional_db, monkeypatch):
    def overtaken():
        monkeypatch.setattr(control, "transaction", transaction)
        submit(kind, 1, key="k")
        Job.objects.update(state="running")
        return transaction.atomic()

    sent = []
    monkeypatch.setattr(control, "send", sent.append)
    monkeypatch.setattr(control, "transaction", SimpleNamespace(atomic=overtaken))
    found = submit_unless_running(kind, 1, key="k")
    assert [found] == list(Job.objects.filter(state="running")) == list(Job.objects.all()) == sent


def test_requests_at_the_same_moment_share_one_job(kind, transactional_db, monkeypatch):
    monkeypatch.setattr(control, "send", lambda job: Job.objects.update(state="running"))
    together = Barrier(6)

    def request(_):
        together.wait()
        with closing(connections["default"]):
            return submit_unless_running(kind, 1).pk

    with ThreadPoolExecutor(together.parties) as pool:
        assert set(pool.map(request, range(together.parties))) == {Job.objects.get().pk}


def test_messages_from_before_an_upgrade_are_understood(queue_job, monkeypatch):
    monkeypatch.setattr(worker, "close_old_connections", lambda: None)
    queued = queue_job(lambda run: "ran")
    worker.app.tasks["job"](queued.pk)
    worker.app.tasks["duty"]("annotator.jobs.tasks.forget_the_past")
    assert Job.objects.get().result == "ran"


@pytest.mark.parametrize(
    ("resumes", "attempt", "state"),
    [(False, 1, "failed"), (True, 1, "queued"), (True, 3, "failed")],
)
def test_a_lost_job_resumes_or_fails_with_a_reason(queue_job, resumes, attempt, state):
    lost = queue_job(print, resumes=resumes)
    Job.objects.update(state="running", attempt=attempt)
    fall_silent()
    lost.refresh_from_db()
    assert (lost.state, bool(lost.error)) == (state, state == "failed")


def test_a_superseded_attempt_cannot_store_its_result(queue_job):
    def slow_then_quick(run):
        if run.job.attempt == 1:
            fall_silent()
            running.run(run.job.pk)
        return run.job.attempt

    running.run(queue_job(slow_then_quick, resumes=True).pk)
    assert Job.objects.get().result == 2


def test_a_reviewer_sees_only_their_own_and_shared_jobs(queue_job, reviewer):
    assert reviewer.get(f"jobs/{queue_job(print, for_reviewers=True).pk}").status_code == 200
    assert reviewer.get(f"jobs/{queue_job(print).pk}").status_code == 404
