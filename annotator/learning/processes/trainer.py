"""Trains one model, scores it and its rival on the held-out set, and exits."""

import shutil
import sys
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import orjson

import nermodels
from annotator.jobs.children import leave_with_parent
from annotator.learning.processes.pipes import Send, answering, give_way
from nermodels.metrics.counts import count_spans
from nermodels.metrics.evaluation import evaluate
from nermodels.records import Record
from nermodels.spans import Span
from nermodels.suggestions.curve import SHARES, learning_curve
from nermodels.suggestions.retraining import judge


def main() -> None:
    request = orjson.loads(sys.stdin.buffer.readline() or sys.exit(1))
    leave_with_parent()
    give_way()
    for part in ("records", "dev", "held_out"):
        request[part] = [_record(row) for row in request[part]]
    with answering() as send:
        task = _train if "model" in request else _draw_curve
        send(result=task(send, **request))


def _train(
    send: Send,
    *,
    model: str,
    held_out: list[Record],
    folder: str,
    rival: dict[str, Any] | None,
    **lesson: Any,
) -> dict[str, Any]:
    tagger = nermodels.train(model, on_progress=lambda at: send(progress=at), **lesson)
    send(scoring=True)
    found = _spans(tagger, held_out, {label: label for label in tagger.labels})
    evaluation = asdict(evaluate(held_out, found))
    for group in evaluation["errors"]:
        group["examples"] = [_without_text(example) for example in group["examples"]]
    tagger.save(Path(folder, "model"))
    archive = shutil.make_archive(str(Path(folder, "weights")), "zip", Path(folder, "model"))
    del tagger
    to_beat = None
    if rival:
        theirs = _spans(nermodels.load(rival["folder"]), held_out, rival["names"])
        to_beat = count_spans(held_out, theirs)
    same_tier = bool(rival and rival["same_tier"])
    return {
        "archive": archive,
        "evaluation": evaluation,
        "verdict": judge(count_spans(held_out, found), to_beat, same_tier=same_tier),
        "rival_f1": to_beat.f1 if to_beat else None,
    }


def _draw_curve(
    send: Send, *, records: list[Record], held_out: list[Record], terms: list[str], **_: Any
) -> dict[str, Any]:
    points, work = [], 0
    for point in learning_curve(records, held_out, terms=terms):
        points.append(point._asdict())
        work += point.sentences
        send(fraction=work / len(records) / sum(SHARES))
    return {"points": points, "held_out": len(held_out)}


def _spans(
    tagger: nermodels.Tagger, records: Sequence[Record], names: dict[str, str]
) -> list[list[Span]]:
    """Predict under today's label names."""
    return [
        [Span(s.start, s.end, names[s.label]) for s in prediction.spans if s.label in names]
        for prediction in tagger.predict(record.text for record in records)
    ]


def _without_text(example: dict[str, Any]) -> dict[str, Any]:
    sides = {
        side: [[span["start"], span["end"], span["label"]] for span in example[side]]
        for side in ("gold", "predicted")
    }
    return {"sentence": example["id"], **sides}


def _record(row: dict[str, Any]) -> Record:
    spans, unknown = [Span(*span) for span in row["spans"]], frozenset(row["unknown_labels"])
    return Record(row["text"], spans, row["id"], meta=row["meta"], unknown_labels=unknown)


if __name__ == "__main__":
    main()
