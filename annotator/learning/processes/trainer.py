"""Trains one model, scores it and its baseline on the held-out set, and exits."""

import shutil
import sys
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import msgspec

import nermodels
from annotator.jobs.subprocesses import exit_with_parent
from annotator.learning.processes.pipes import Send, lower_priority, replying
from nermodels.markup import Markup
from nermodels.metrics.counts import count_spans
from nermodels.metrics.evaluation import evaluate
from nermodels.records import Record
from nermodels.spans import Span
from nermodels.suggestions.gate import run_gate
from nermodels.suggestions.learning_curve import SHARES, learning_curve
from nermodels.training.errors import EncoderError


def main() -> None:
    request = msgspec.json.decode(sys.stdin.buffer.readline() or sys.exit(1))
    exit_with_parent()
    lower_priority()
    for part in ("records", "dev", "held_out"):
        request[part] = msgspec.convert(request[part], list[Record])
    with replying() as send:
        task = _train if "model" in request else _draw_curve
        send(result=task(send, **request))


def _train(
    send: Send,
    *,
    model: str,
    held_out: list[Record],
    folder: str,
    baseline: dict[str, Any] | None,
    **inputs: Any,
) -> dict[str, Any]:
    try:
        tagger = nermodels.train(model, on_progress=lambda at: send(progress=at), **inputs)
    except EncoderError as error:
        raise error.with_advice(
            "An admin sets the encoder under Models, in Model and schedule. "
            "A folder must be on the server.",
            "编码器由管理员在“模型”页的“模型与计划”中设置，文件夹须位于服务器上。",
        ) from error
    send(scoring=True)
    found = _predict(tagger, held_out)
    evaluation = asdict(evaluate(held_out, found))
    for group in evaluation["errors"]:
        group["examples"] = [_without_text(example) for example in group["examples"]]
    tagger.save(Path(folder, "model"))
    archive = shutil.make_archive(str(Path(folder, "weights")), "zip", Path(folder, "model"))
    del tagger
    to_beat = None
    if baseline:
        served = nermodels.load(baseline["folder"])
        served.rename(baseline["names"])
        to_beat = count_spans(held_out, _predict(served, held_out))
    same_tier = bool(baseline and baseline["same_tier"])
    return {
        "archive": archive,
        "evaluation": evaluation,
        "verdict": run_gate(count_spans(held_out, found), to_beat, same_tier=same_tier),
        "baseline_f1": to_beat.f1 if to_beat else None,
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


def _predict(tagger: nermodels.Tagger, records: Sequence[Record]) -> list[Markup]:
    return [each.markup for each in tagger.predict(record.text for record in records)]


def _without_text(example: dict[str, Any]) -> dict[str, Any]:
    sides = {
        side: [Span(span["start"], span["end"], span["label"]) for span in example[side]]
        for side in ("gold", "predicted")
    }
    return {"sentence": example["id"], **sides}


if __name__ == "__main__":
    main()
