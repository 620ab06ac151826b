import io
import zipfile
from itertools import groupby
from pathlib import Path

import pytest
from django.core.files.storage import default_storage
from django.core.management import call_command
from django.utils import timezone

import nermodels
from annotator.corpus.models import Sentence
from annotator.jobs import running
from annotator.jobs.models import Job, Worker
from annotator.learning import preannotation, training, versions, worker_predictions
from annotator.learning.models import Version
from annotator.learning.processes.pipes import ModelProcess
from annotator.projects.label_set import LabelSet
from nermodels.spans import Span
from tests.encoders import write_encoder
from tests.hub import NAME, Hub


def test_new_data_trains_the_quick_model_and_its_finds_reach_the_queue(
    add, beat, annotator, manager
):
    add(*((f"我有{chr(0x4E00 + n)}{chr(0x5E00 + n)}了", [(2, 4, "symptom")]) for n in range(30)))
    (open_,) = add("我有眩晕了")
    (held_out,) = add("我有头痛", split="test")
    assert annotator.next()[0]["suggestions"] == []
    beat()
    (version,) = manager.get("models").json()
    assert (version["tier"], version["is_served"], version["sentences"]) == ("quick", True, 30)
    first = annotator.next()[0]["suggestions"][0]
    assert (first["start"], first["end"], first["source"]) == (2, 4, "crf v1")
    assert Sentence.objects.get(pk=open_.pk).priority is not None
    assert Sentence.objects.get(pk=held_out.pk).priority is None
    assert not held_out.proposals.exists()
    jobs = Job.objects.count()
    beat()
    assert Job.objects.count() == jobs


def test_a_worse_version_is_kept_back_and_can_be_served_by_choice(
    add, labelled, train, manager, run_jobs
):
    add(*labelled(20))
    add(*labelled(110, start=1000), *labelled(1), split="test")
    assert train()["result"] == {"version": 1}
    add(*((text, [(2, 4, "disease")]) for text, _ in labelled(90, start=100)))
    train()
    worse, first = manager.get("models").json()
    assert (worse["is_served"], worse["verdict"], first["is_served"]) == (False, "worse", True)
    assert first["held_out"] == 110  # not the one that is also on the training side
    assert "version 1's 100.0" in worse["explanation"]

    report = manager.get("models/2").json()
    example = next(m for m in report["mistakes"] if m["kind"] == "wrong_type")["examples"][0]
    assert example["text"].startswith("我有") and example["predicted"][0]["label"] == "disease"
    assert "我有" not in str(Version.objects.get(number=2).evaluation)

    job = manager.post("models/comparison", {"first": 1, "second": 2}).json()
    run_jobs()
    assert manager.get(f"jobs/{job['id']}").json()["result"]["gain_interval"][1] < 0

    manager.put("models/2/served")
    assert [v["number"] for v in manager.get("learning").json()["served"]] == [2]


def test_a_downloaded_model_loads_and_knows_no_held_out_word(
    add, labelled, train, manager, tmp_path
):
    add(*labelled(20))
    add(("我有瘰疬", [(2, 4, "disease")]), split="test")
    train()
    content = b"".join(manager.get("models/1/download").streaming_content)
    zipfile.ZipFile(io.BytesIO(content)).extractall(tmp_path / "model")
    tagger = nermodels.load(tmp_path / "model")
    assert tagger.tag("我有头痛，可以吃布洛芬吗")[0].span == Span(2, 4, "symptom")
    assert "disease" not in tagger.labels


def test_the_served_model_can_be_tried_under_todays_labels(
    project, add, labelled, train, manager, monkeypatch
):
    assert manager.post("predict", {"text": "头痛"}).status_code == 409
    add(*labelled(20))
    train()
    assert "No worker" in manager.post("predict", {"text": "头痛"}).json()["detail"]
    Worker.objects.create(name="w", queue="short", seen_at=timezone.now())
    monkeypatch.setattr(
        worker_predictions.time, "sleep", lambda _: running.run(Job.objects.latest("id").pk)
    )
    project.all_labels.filter(name="symptom").update(name="complaint")
    spans = manager.post("predict", {"text": "我有头痛，可以吃布洛芬吗"}).json()["spans"]
    assert (spans[0]["start"], spans[0]["label"]) == (2, LabelSet(project).ids["complaint"])
    assert not Job.objects.filter(kind="try-model").exists()


def test_at_most_one_run_waits(manager):
    assert manager.post("training").json()["id"] == manager.post("training").json()["id"]


def test_a_run_with_nothing_to_learn_says_so_and_can_run_again(
    add, labelled, train, manager, run_jobs
):
    job = train()
    assert job["state"] == "failed" and "nothing to learn" in job["error"]
    add(*labelled(5))
    manager.post(f"jobs/{job['id']}/retry")
    run_jobs()
    (run,) = manager.get("training").json()
    assert run["job"]["state"] == "done" and run["log"][-1]["text"].startswith("Served")


@pytest.mark.parametrize("fate", ["failed", "cancelled"])
def test_a_killed_or_cancelled_run_leaves_nothing(add, labelled, train, monkeypatch, fate):
    children = []

    class Interrupted(ModelProcess):
        def send(self, **message):
            super().send(**message)
            children.append(self.process)
            if fate == "failed":
                self.process.kill()
            else:
                Job.objects.update(cancel_requested=True)

    monkeypatch.setattr(training, "ModelProcess", Interrupted)
    add(*labelled(20))
    job = train()
    assert job["state"] == fate and ("was killed" in job["error"]) == (fate == "failed")
    assert children[0].poll() is not None
    assert not Version.objects.exists()
    assert not list(Path(default_storage.location).rglob("*.zip"))


def test_the_trainer_leaves_when_its_worker_does():
    child = ModelProcess("trainer")
    child.process.stdin.close()
    assert child.process.wait(60) == 1


def test_workers_share_the_pool(add, labelled, train, beat, manager, monkeypatch):
    monkeypatch.setattr(preannotation, "BLOCK", 7)
    monkeypatch.setattr(preannotation, "head_is_behind", lambda *_: False)
    for name in "ab":
        Worker.objects.create(name=name, queue="training", seen_at=timezone.now())
    add(*labelled(2))
    add(*(text for text, _ in labelled(40, start=100)))
    train()
    beat()
    assert manager.get("learning/pool").json() == {"pool": 40, "preannotated": 40}
    assert {job.params["lane"] for job in Job.objects.filter(kind="preannotate-pool")} == {0, 1}


def test_a_purge_withdraws_the_models_that_learnt_from_it(
    project, add, labelled, train, manager, django_capture_on_commit_callbacks
):
    first, *_ = add(*labelled(5))
    train()
    (unlabelled,) = add("还没有标注")
    assert versions.may_have_learnt([first.pk]) and not versions.may_have_learnt([unlabelled.pk])
    with django_capture_on_commit_callbacks(execute=True):
        versions.withdraw_all(project)
    assert manager.get("learning").json()["served"] == []
    assert manager.get("models/1/download").status_code == 400
    assert not list(Path(default_storage.location).rglob("*.zip"))


def test_the_learning_curve_scores_nested_parts(add, labelled, manager, run_jobs):
    add(*labelled(16))
    add(*labelled(10, start=50), split="test")
    job = manager.post("learning/curve").json()
    run_jobs()
    points = manager.get(f"jobs/{job['id']}").json()["result"]["points"]
    assert [point["sentences"] for point in points] == [1, 2, 4, 8, 16]
    assert points[-1]["score"]["f1"] == 1


def test_the_command_trains_with_no_worker(project, add, labelled, capsys):
    add(*labelled(10))
    add(*labelled(3, start=30), split="test")
    call_command("train", project.name, "--model", "lexicon")
    assert capsys.readouterr().out == (
        "Version 1 (lexicon): F1 100.0 on 3 held-out sentences; served\n"
    )


def test_a_clearly_worse_version_is_kept_back_on_a_small_held_out_set(
    add, labelled, train, manager
):
    add(*labelled(20))
    add(*labelled(10, start=1000), split="test")
    train()
    add(*((text, [(2, 4, "disease")]) for text, _ in labelled(90, start=100)))
    train()
    assert [v["is_served"] for v in manager.get("models").json()] == [False, True]


def test_a_run_keeps_the_name_of_the_model_that_it_trained(add, labelled, train, manager):
    add(*labelled(5))
    train()
    manager.patch("learning", {"model": "lexicon"})
    assert manager.get("training").json()[0]["model"] == "crf"


def test_a_run_shows_its_download_and_tells_a_web_user_what_to_do(
    add, labelled, train, admin, monkeypatch, tmp_path
):
    notes, report = [], running.RunningJob.report

    def watch(self, progress=None, note=None):
        notes.append(note and note.en)
        report(self, progress, note)

    monkeypatch.setattr(running.RunningJob, "report", watch)
    add(*labelled(5))
    with Hub(write_encoder(tmp_path / "encoder", "我有头痛")) as hub:
        (hub.folder / "tokenizer.json").write_text("{")
        monkeypatch.setenv("HF_ENDPOINT", hub.url)
        monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "cache"))
        monkeypatch.setenv("HF_HUB_ETAG_TIMEOUT", "1500000000")  # some set it so, to mean "never"
        admin.patch("learning", {"model": "roberta-c", "encoder": NAME})
        error = train()["error"]
    assert "the vocabulary" in error and "Model and schedule" in error
    assert "--encoder" not in error
    stages = [stage for stage, _ in groupby(note.split()[0] for note in notes if note)]
    assert stages == ["Reading", "Training", "Downloading", "Training"]
