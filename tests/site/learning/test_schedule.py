from datetime import timedelta

import pytest
from django.utils import timezone

from annotator.corpus.clock import read_clock
from annotator.corpus.models import Sentence
from annotator.jobs.models import Job
from annotator.learning import tasks, versions
from annotator.learning.data import take_snapshot
from annotator.learning.models import Version
from nermodels.suggestions import retraining


def started():
    tasks.follow_the_clock()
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
    records = take_snapshot(project, retraining.Tier.QUICK).records
    assert len(records) == 3 and records[-1].text == "头痛"
