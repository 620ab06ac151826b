"""Labelling a corpus as an annotator who always gives its answer, and counting corrections."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from nermodels.markup import Markup
from nermodels.metrics.counts import count_spans, ratio
from nermodels.records import Record
from nermodels.simulation.effort import count_corrections, yedda_corrections
from nermodels.simulation.project import Order, SimulatedProject
from nermodels.suggestions.combine import average
from nermodels.suggestions.retraining import DEFAULT_MODEL
from nermodels.taggers.decoding import likeliest


@dataclass(frozen=True, slots=True)
class Checkpoint:
    """The totals so far."""

    records: int = 0
    characters: int = 0
    entities: int = 0
    corrections: int = 0
    test_f1: float | None = None  #: of the served models together


@dataclass(frozen=True, slots=True)
class Effort:
    order: str
    records: int
    entities: int
    corrections: int
    yedda_corrections: int  #: on the same records in the same order
    share_of_yedda: float | None
    curve: list[Checkpoint]  #: after each retraining, and at the end


def replay(
    records: Sequence[Record],
    *,
    order: Order = "shuffled",
    model: str | None = DEFAULT_MODEL,
    seed: int = 0,
    test: Sequence[Record] = (),
    until: float = 1.0,
    on_checkpoint: Callable[[Checkpoint], None] = lambda _: None,
) -> tuple[Effort, list[Record]]:
    """Label `until` that share of the characters is done.

    Also return the records in the order labelled, each with the `suggestions` that were shown.
    As in the site, a held-out record gets none, so each of its spans is a correction.
    """
    project = SimulatedProject([r.text for r in records], order=order, model=model, seed=seed)
    budget = until * sum(len(record.text) for record in records)
    labelled, curve, total = [], [], Checkpoint()
    for index in project.queue():
        shown = project.suggest(index)
        record, gold = records[index], records[index].markup or Markup()
        labelled.append(replace(record, suggestions=[each.to_suggestion() for each in shown]))
        total = Checkpoint(
            len(labelled),
            total.characters + len(record.text),
            total.entities + len(gold.spans),
            total.corrections + count_corrections(gold.spans, (each.span for each in shown)),
        )
        last = len(labelled) == len(records) or total.characters >= budget
        if last or project.accept(index, gold):
            curve.append(replace(total, test_f1=_test_f1(project, test)))
            on_checkpoint(curve[-1])
        if last:
            break
    baseline = sum(yedda_corrections(labelled))
    share = ratio(total.corrections, baseline)
    return Effort(
        order, len(labelled), total.entities, total.corrections, baseline, share, curve
    ), labelled


def _test_f1(project: SimulatedProject, test: Sequence[Record]) -> float | None:
    if not project.served:
        return None
    predicted = []
    for proposals in project.model_proposals([record.text for record in test]):
        pooled = sorted(each.to_suggestion() for each in average(proposals))
        predicted.append(Markup([each.span for each in likeliest(pooled)]))
    return count_spans(test, predicted).f1
