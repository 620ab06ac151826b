from datetime import timedelta

import pytest
from django.utils import timezone

from annotator.corpus.clock import read_clock
from annotator.corpus.models import Sentence
from annotator.jobs.models import Job
from annotator.learning import tasks, versions
from annotator.learning.datasets import read_datasets
from annotator.learning.models import Version
from nermodels.suggestions import retraining


def started():
    tasks.check_all_projects()
    return set(
        Job.objects.filter(state="queued", kind__startswith="train").values_list("kind", flat=True)
    )


@pytest.fixture
def version(project):
    def make(tier="main", sentences=0, **fields):
        return Version.objects.create(
            project=project, number=Version.objects.count() + 1, tier=tier, model="crf", size=1,
            labels={}, revision=read_clock(project).revision, sentences=sentences, seconds=1,
            held_out=0, score={}, evaluation={}, verdict="first", weights="absent.zip", **fields,
        )  # fmt: skip

    return make


def test_runs_start_when_enough_is_new(add, labelled, manager, version):
    add(*labelled(2))
    add(*labelled(200, start=100), split="test")
    assert started() == set()
    add(*labelled(3, start=2))
    assert started() == {"train-quick"}
    manager.patch("learning", {"new_sentences": 5})
    assert started() == {"train-quick", "train"}


def test_saves_count_from_the_last_version(add, labelled, annotator, version):
    add(*labelled(10))
    waiting = add("一", "二", "三")
    version("quick", sentences=10)
    for sentence in waiting:
        assert started() == set()
        annotator.save(sentence)
    assert started() == {"train-quick"}


def test_sentences_with_no_span_start_nothing(add):
    add(*((f"好的{n}", []) for n in range(5)))
    assert started() == set()


def test_a_cancelled_run_does_not_come_straight_back(add, labelled, manager):
    add(*labelled(100))
    assert "train" in started()
    manager.post(f"jobs/{Job.objects.get(kind='train').pk}/cancel")
    assert "train" not in started()
    Job.objects.filter(kind="train").update(finished_at=timezone.now() - timedelta(hours=2))
    assert "train" in started()


def test_a_daily_plan_waits_for_its_hour_and_a_manual_one_for_ever(add, labelled, manager):
    add(*labelled(100))
    hour_ago = (timezone.now() - timedelta(hours=1)).strftime("%H:%M")
    manager.patch("learning", {"schedule": "daily", "daily_at": hour_ago})
    assert "train" not in started()
    Sentence.objects.update(accepted_at=timezone.now() - timedelta(hours=2))
    manager.patch("learning", {"schedule": "manual"})
    assert "train" not in started()
    manager.patch("learning", {"schedule": "daily"})
    assert "train" in started()


def test_only_an_admin_sends_the_server_for_an_encoder(manager, admin):
    assert manager.patch("learning", {"encoder": "some/folder"}).status_code == 403
    assert admin.patch("learning", {"encoder": "some/folder"}).status_code == 200
    assert manager.patch("learning", {"encoder": "some/folder", "model": "crf"}).status_code == 200
    assert admin.patch("learning", {"model": "gpt"}).status_code == 400


def test_pruning_spares_the_served_version_and_the_one_before(project, version):
    made = [version() for _ in range(8)]
    for index in (0, 2, 1):
        versions.serve(made[index])
    versions.prune(project)
    kept = Version.objects.exclude(weights="").values_list("number", flat=True)
    assert sorted(kept) == [2, 3, 6, 7, 8]


def test_the_quick_model_learns_from_new_work_before_a_large_import(
    project, add, labelled, annotator, monkeypatch
):
    monkeypatch.setattr(retraining, "QUICK_CHARACTERS", 30)
    (sentence,) = add("头痛")
    add(*labelled(20))
    annotator.save(sentence, (0, 2, "symptom"))
    records = read_datasets(project, retraining.Tier.QUICK).records
    assert len(records) == 3 and records[-1].text == "头痛"


def outlook(manager):
    learning = manager.get("learning").json()
    return learning["waits_for"], learning["new_sentences_wanted"], bool(learning["paused_until"])


def test_the_page_promises_only_the_daily_run_that_will_start(add, labelled, manager):
    add(*labelled(10))
    hour_ago = (timezone.now() - timedelta(hours=1)).strftime("%H:%M")
    manager.patch("learning", {"schedule": "daily", "daily_at": hour_ago})
    assert outlook(manager) == ("hour", 1, False)
    Sentence.objects.update(accepted_at=timezone.now() - timedelta(hours=2))
    manager.patch("learning", {"new_sentences": 11})
    assert outlook(manager) == ("sentences", 11, False) and "train" not in started()
    add(*labelled(1, start=10))
    assert outlook(manager) == ("hour", 11, False) and "train" not in started()
    manager.patch("learning", {"new_sentences": 10})
    assert outlook(manager) == ("nothing", 10, False) and "train" in started()
    assert outlook(manager) == ("run", 10, False)


def test_a_daily_run_takes_what_was_saved_since_the_last(add, annotator, manager, version):
    first, second = add("头痛", "咳嗽")
    annotator.save(first, (0, 2, "symptom"))
    version(sentences=1, created_at=timezone.now() + timedelta(seconds=1))
    manager.patch("learning", {"schedule": "daily"})
    assert outlook(manager) == ("sentences", 1, False)
    annotator.save(second)
    assert manager.get("learning").json()["new_sentences"] == 1


def test_the_page_tells_of_the_pause_after_a_failure(add, labelled, manager):
    add(*labelled(100))
    started()
    Job.objects.filter(kind="train").update(state="failed", finished_at=timezone.now())
    assert outlook(manager) == ("pause", 100, True)
    manager.patch("learning", {"schedule": "manual"})
    assert outlook(manager) == ("request", 100, False)


def test_two_managers_changes_both_apply_or_clash_and_are_audited(manager, person):
    colleague, seen = person("colleague", "manager"), manager.get("learning").json()["plan"]
    colleague.patch("learning", {"schedule": "daily", "daily_at": "03:00", "base": seen})
    saved = manager.patch("learning", {**seen, "model": "lexicon", "base": seen}).json()["plan"]
    assert saved == seen | {"model": "lexicon", "schedule": "daily", "daily_at": "03:00:00"}
    refused = manager.patch("learning", {"schedule": "manual", "new_sentences": 7, "base": seen})
    assert refused.status_code == 409 and "once a day" in refused.json()["detail"]
    assert manager.get("learning").json()["plan"] == saved
    newest, first = manager.get("audit").json()
    assert newest["summary"] == "Changed the model settings. Model: crf → lexicon"
    assert (newest["actor"], first["actor"]) == ("manager", "colleague")
