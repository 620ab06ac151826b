"""An annotator who always gives the corpus's answer, and the account of their work."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from nermodels.metrics.counts import count_spans, ratio
from nermodels.records import Record
from nermodels.simulation.effort import count_corrections, yedda_corrections
from nermodels.simulation.project import Order, SimulatedProject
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

    Also return the records in the order met, each with the `suggestions` that were shown.
    """
    project = SimulatedProject([r.text for r in records], order=order, model=model, seed=seed)
    budget = until * sum(len(record.text) for record in records)
    met, curve, total = [], [], Checkpoint()
    for index in project.queue():
        shown = project.suggest(index)
        record, gold = records[index], records[index].spans or ()
        met.append(replace(record, suggestions=shown))
        total = Checkpoint(
            len(met),
            total.characters + len(record.text),
            total.entities + len(gold),
            total.corrections + count_corrections(gold, (each.span for each in shown)),
        )
        last = len(met) == len(records) or total.characters >= budget
        if last or project.accept(index, gold):
            curve.append(replace(total, test_f1=_test_f1(project, test)))
            on_checkpoint(curve[-1])
        if last:
            break
    baseline = sum(yedda_corrections(met))
    share = ratio(total.corrections, baseline)
    return Effort(order, len(met), total.entities, total.corrections, baseline, share, curve), met


def _test_f1(project: SimulatedProject, test: Sequence[Record]) -> float | None:
    if not project.served:
        return None
    candidates = project.candidates([record.text for record in test])
    return count_spans(test, ([s.span for s in likeliest(sorted(c))] for c in candidates)).f1
