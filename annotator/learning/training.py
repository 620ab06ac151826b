"""One training run: a snapshot goes to a fresh process, and a version comes back."""

import sys
import time
from contextlib import closing
from pathlib import Path
from typing import Any

from django.db import transaction

from annotator.corpus.clock import lock, read_clock
from annotator.jobs.running import RunningJob
from annotator.learning import versions, weights
from annotator.learning.datasets import (
    pool_from,
    read_datasets,
    training_imports,
    training_sentences,
)
from annotator.learning.gate_messages import explain_verdict
from annotator.learning.models import Plan, Run, Version
from annotator.learning.processes.pipes import ModelProcess
from annotator.learning.terms import all_terms
from annotator.projects.label_set import LabelSet
from annotator.projects.models import Project
from annotator.snapshots import snapshot
from annotator.storage import delete_stored
from nermodels import MODELS
from nermodels.messages import Message, UserError
from nermodels.metrics.text import percent
from nermodels.suggestions.gate import GateVerdict, baseline_tier
from nermodels.suggestions.retraining import Tier, unlabelled_texts
from nermodels.training.progress import Download


def train_version(
    running: RunningJob, project: Project, tier: Tier, model: str, *, echo: bool = False
) -> Version:
    log = _RunLog(running, project, model, echo=echo)
    log.note("Reading the accepted sentences", "正在读取已确认的句子")
    versions.retire_undone(project)  # or such a version would be the baseline to beat
    with snapshot():
        revision, labels = read_clock(project).revision, LabelSet(project)
        sentences, serving = training_sentences(project).count(), versions.served(project)
        data, imports = read_datasets(project, tier), training_imports(project)
        inputs: dict[str, Any] = {"records": data.records, "terms": all_terms(project)}
        if tier == Tier.MAIN:
            pool = (text for _, text in pool_from(project, 0))
            inputs["unlabelled"] = unlabelled_texts(tier, pool)
            inputs["encoder"] = _encoder(project, model)
    count, tests = len(data.records), len(data.held_out)
    log.note(
        f"Training {model} on {count:,} sentences, with {tests:,} held out",
        f"正在用 {count:,} 句训练 {model}，另有 {tests:,} 句留出",
    )
    with (
        weights.scratch_folder(running.job.pk) as folder,
        closing(ModelProcess("trainer")) as child,
    ):
        baseline, baseline_files = _unpack_baseline(tier, serving, labels, folder / "baseline")
        child.send(
            model=model,
            dev=data.dev,
            held_out=data.held_out,
            folder=str(folder),
            baseline=baseline_files,
            **inputs,
        )
        result = log.follow(child)
        archive = Path(result["archive"])
        version = Version(
            project=project,
            tier=tier,
            model=model,
            encoder=inputs.get("encoder") or "",
            size=archive.stat().st_size,
            labels=labels.ids,
            revision=revision,
            sentences=sentences,
            imports=imports,
            merged_labels=[pk for pk, now in labels.successors.items() if pk != now],
            seconds=log.seconds,
            held_out=tests,
            score=result["evaluation"]["overall"],
            evaluation=result["evaluation"],
            verdict=result["verdict"],
            baseline=baseline.number if baseline else None,
            baseline_f1=result["baseline_f1"],
            weights=weights.store(project.pk, archive),
        )
    try:
        _publish(running, version, replaces=serving.get(tier))
    except BaseException:
        delete_stored(version.weights)
        raise
    log.write(*explain_verdict(version))
    versions.prune(project)
    return version


def draw_learning_curve(running: RunningJob, project: Project) -> Any:
    data = read_datasets(project)
    if not all(any(record.spans for record in part) for part in (data.records, data.held_out)):
        raise UserError(
            "A learning curve needs accepted spans to learn from and held-out ones to score on.",
            "绘制学习曲线需要可供训练的已确认实体，以及用于评分的留出实体。",
        )
    with closing(ModelProcess("trainer")) as child:
        child.send(records=data.records, dev=[], held_out=data.held_out, terms=all_terms(project))
        while "result" not in (message := child.receive(running.report)):
            running.report(message["fraction"])
    return message["result"]


def _encoder(project: Project, model: str) -> str | None:
    plan = Plan.objects.filter(project=project).first()
    wanted = model in MODELS and MODELS[model].needs_encoder
    return plan.encoder if wanted and plan and plan.encoder else None


def _unpack_baseline(
    tier: Tier, serving: dict[str, Version], labels: LabelSet, folder: Path
) -> tuple[Version | None, dict[str, Any] | None]:
    """The served version to beat, and what the trainer needs to score it."""
    baseline = serving.get(baseline_tier(tier, serving) or "")
    if baseline is None:
        return None, None
    try:
        weights.unpack(baseline, folder)
    except weights.WeightsGone:  # then anything is better, and training is the way out
        return None, None
    names = versions.current_names(baseline, labels)
    return baseline, {"folder": str(folder), "names": names, "same_tier": baseline.tier == tier}


@transaction.atomic
def _publish(running: RunningJob, version: Version, *, replaces: Version | None) -> None:
    lock(version.project)
    running.confirm()
    latest = versions.versions_of(version.project).first()
    version.number = latest.number + 1 if latest else 1
    versions.retire_undone(version.project)
    now_served, serves = versions.served(version.project).get(version.tier), False
    if versions.learnt_from_undone(version):
        version.verdict = Version.UNDONE
    # The gate's verdict holds only for the version that it measured against.
    elif now_served != replaces:
        version.verdict = Version.OVERTAKEN
    else:
        serves = GateVerdict(version.verdict).serves
    version.save()
    if serves:
        versions.serve(version)


class _RunLog:
    """Keeps a run's curve and log where the model page can watch them."""

    def __init__(self, running: RunningJob, project: Project, model: str, *, echo: bool) -> None:
        self.running, self.echo, self.began = running, echo, time.monotonic()
        self.run = Run(job=running.job, project=project, model=model)

    @property
    def seconds(self) -> float:
        return round(time.monotonic() - self.began, 1)

    def write(self, en: str, zh: str) -> None:
        self.run.log.append([self.seconds, en, zh])
        self.run.save()
        if self.echo:
            print(en, file=sys.stderr, flush=True)

    def note(self, en: str, zh: str) -> None:
        self.running.report(note=Message(en, zh))
        self.write(en, zh)

    def follow(self, child: ModelProcess) -> Any:
        training = Message(*self.running.job.note)
        while "result" not in (message := child.receive(self.running.report)):
            if not (at := message.get("progress")):
                self.note("Scoring on the held-out set", "正在留出集上评分")
            elif at["download"]:
                self._download(Download(*at["download"]))
            else:
                self.running.report(0.95 * at["fraction"], training)
                if at["loss"] is not None or at["dev_f1"] is not None:
                    self._epoch(at["epoch"], at["loss"], at["dev_f1"])
        return message["result"]

    def _download(self, download: Download) -> None:
        if download == (0, 0):
            self.write(*download.describe())
        self.running.report(download.share, download.describe())

    def _epoch(self, epoch: int, loss: float | None, dev_f1: float | None) -> None:
        self.run.curve.append({"epoch": epoch, "loss": loss, "dev_f1": dev_f1})
        figures = [] if loss is None else [(f"loss {loss:.4f}", f"损失 {loss:.4f}")]
        if dev_f1 is not None:
            figures.append((f"dev F1 {percent(dev_f1)}", f"开发集 F1 {percent(dev_f1)}"))
        en, zh = zip(*figures, strict=True)
        self.write(f"Epoch {epoch}: {', '.join(en)}", f"第 {epoch} 轮：{'，'.join(zh)}")
