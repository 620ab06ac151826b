"""What the model pages show."""

from collections.abc import Callable
from typing import Any

import msgspec

from annotator.corpus.models import Changeset, Entity, Sentence, Split
from annotator.jobs.models import Job
from annotator.learning.models import Run, Version
from annotator.learning.schedule import NextRun, plan_of
from annotator.learning.versions import served
from annotator.projects.label_set import LabelSet
from annotator.projects.models import Project
from nermodels import MODELS
from nermodels.metrics.errors import CONTEXT
from nermodels.spans import Span
from nermodels.suggestions.gate import ENOUGH_SPANS
from nermodels.suggestions.retraining import Tier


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
    """Its stored evaluation under today's label names, with the text of each error example."""
    names, evaluation = _todays_names(version), version.evaluation

    def renamed(label: str) -> str:
        return names.get(label, label)

    groups = evaluation["errors"]
    ids = [example["sentence"] for group in groups for example in group["examples"]]
    rows = Sentence.objects.filter(pk__in=ids, changeset__state=Changeset.State.APPLIED)
    texts = dict(rows.values_list("pk", "text"))
    for group in groups:
        examples = msgspec.convert(group["examples"], list[_ErrorExample])
        group["examples"] = [
            each.excerpt(texts[each.sentence], renamed)
            for each in examples
            if each.sentence in texts
        ]
    evaluation["by_label"] = {renamed(old): score for old, score in evaluation["by_label"].items()}
    evaluation["confusion"]["labels"] = list(map(renamed, evaluation["confusion"]["labels"]))
    return {**evaluation, "version": version, "mistakes": groups}


def _todays_names(version: Version) -> dict[str, str]:
    """Scores of merged labels cannot be added up, so a merged or deleted label keeps its name."""
    labels = LabelSet(version.project).by_id
    names = {old: labels[pk].name if pk in labels else old for old, pk in version.labels.items()}
    return names if len(set(names.values())) == len(names) else {}


class _ErrorExample(msgspec.Struct):
    """As the trainer stores it: without text, so that a purge need not look here."""

    sentence: int
    gold: list[Span[str]]
    predicted: list[Span[str]]

    def excerpt(self, text: str, renamed: Callable[[str], str]) -> dict[str, Any]:
        spans = [*self.gold, *self.predicted]
        start = max(0, min(span.start for span in spans) - CONTEXT)
        end = max(span.end for span in spans) + CONTEXT
        gold, predicted = (
            [Span(span.start - start, span.end - start, renamed(span.label)) for span in side]
            for side in (self.gold, self.predicted)
        )
        shown = text[start:end]
        return {"sentence": self.sentence, "text": shown, "gold": gold, "predicted": predicted}
