"""What the model pages show."""

from typing import Any

from annotator.corpus.models import Entity, Sentence, Split
from annotator.jobs.models import Job
from annotator.learning.models import Run, Version
from annotator.learning.schedule import NextRun, plan_of
from annotator.learning.versions import served
from annotator.projects.label_set import LabelSet
from annotator.projects.models import Project
from nermodels import MODELS
from nermodels.metrics.errors import CONTEXT
from nermodels.suggestions.retraining import ENOUGH_SPANS, Tier


def overview(project: Project) -> dict[str, Any]:
    plan = plan_of(project)
    waiting = NextRun(project, Tier.MAIN, plan)
    held_out = Entity.objects.of(project).filter(sentence__split=Split.TEST)
    return {
        "plan": plan,
        "choices": MODELS.values(),
        "served": served(project).values(),
        "new_sentences": waiting.new,
        "new_sentences_wanted": waiting.wanted,
        "waits_for": waiting.waits_for,
        "paused_until": waiting.paused_until,
        "held_out_spans": held_out[:ENOUGH_SPANS].count(),
        "held_out_spans_wanted": ENOUGH_SPANS,
    }


def run_report(job: Job) -> dict[str, Any]:
    run = Run.objects.filter(job=job).first()
    # A job that waits to run again has only an earlier attempt's record.
    if run is None or job.state == Job.State.QUEUED:
        run = Run(model="")
    log = [{"seconds": seconds, "text": text} for seconds, *text in run.log]
    return {"job": job, "model": run.model, "curve": run.curve, "log": log}


def version_report(version: Version) -> dict[str, Any]:
    _follow_renamings(version)
    groups = version.evaluation["errors"]
    ids = [example["sentence"] for group in groups for example in group["examples"]]
    rows = Sentence.objects.filter(pk__in=ids, changeset__state="applied")
    texts = dict(rows.values_list("pk", "text"))
    for group in groups:
        found = (each for each in group["examples"] if each["sentence"] in texts)
        group["examples"] = [_excerpt(texts[each["sentence"]], **each) for each in found]
    return {**version.evaluation, "version": version, "mistakes": groups}


def _follow_renamings(version: Version) -> None:
    """Scores of merged labels cannot be added up, so a merged or deleted label keeps its name."""
    labels, evaluation = LabelSet(version.project).by_id, version.evaluation
    names = {old: labels[pk].name if pk in labels else old for old, pk in version.labels.items()}
    if len(set(names.values())) < len(names):
        return
    evaluation["by_label"] = {
        names.get(old, old): score for old, score in evaluation["by_label"].items()
    }
    evaluation["confusion"]["labels"] = [
        names.get(old, old) for old in evaluation["confusion"]["labels"]
    ]
    for group in evaluation["errors"]:
        for example in group["examples"]:
            for span in (*example["gold"], *example["predicted"]):
                span[2] = names.get(span[2], span[2])


def _excerpt(text: str, sentence: int, **sides: list[list[Any]]) -> dict[str, Any]:
    spans = [span for side in sides.values() for span in side]
    start = max(0, min(span[0] for span in spans) - CONTEXT)
    moved = {
        name: [{"start": a - start, "end": b - start, "label": label} for a, b, label in side]
        for name, side in sides.items()
    }
    end = max(span[1] for span in spans) + CONTEXT
    return {"sentence": sentence, "text": text[start:end], **moved}
