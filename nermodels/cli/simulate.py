import argparse
import sys
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import get_args

from nermodels import MODELS
from nermodels.cli.output import open_output
from nermodels.cli.reports import add_report_arguments, write_report
from nermodels.formats import read_records, write_records
from nermodels.messages import UserError
from nermodels.metrics.counts import ratio
from nermodels.metrics.text import percent, table
from nermodels.records import Record
from nermodels.simulation.project import Order
from nermodels.simulation.replay import Checkpoint, Effort, replay
from nermodels.suggestions.retraining import DEFAULT_MODEL


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, help="a labelled corpus")
    parser.add_argument("--order", choices=get_args(Order), default="shuffled")
    parser.add_argument("--test", type=Path, metavar="FILE", help="score each retraining on this")
    parser.add_argument(
        "--trace", type=Path, metavar="FILE", help="write the suggestions shown, as JSONL"
    )
    parser.add_argument(
        "--model",
        choices=[*MODELS, "none"],
        default=DEFAULT_MODEL,
        metavar="NAME",
        help="the project's model beside the quick CRF (%(default)s); none is much faster",
    )
    parser.add_argument(
        "--until", type=_share, default=1.0, metavar="SHARE", help="stop at this share of the text"
    )
    parser.add_argument("--seed", type=int, default=0, metavar="N")
    add_report_arguments(parser)


def run(args: argparse.Namespace) -> None:
    records = _labelled(args.file)
    test = _labelled(args.test) if args.test else []

    def show(at: Checkpoint) -> None:
        print(f"{at.records:,} of {len(records):,} records", file=sys.stderr, flush=True)

    with ExitStack() as stack:  # a trace that cannot be written is refused before the long run
        trace = stack.enter_context(open_output(args.trace)) if args.trace else None
        effort, met = replay(
            records,
            order=args.order,
            model=None if args.model == "none" else args.model,
            seed=args.seed,
            test=test,
            until=args.until,
            on_checkpoint=show,
        )
        if trace:
            shown = (replace(r, markup=None, annotator=None, model="suggestions") for r in met)
            write_records(shown, trace, "jsonl")
    write_report(args, effort, _effort_to_text(effort, tested=bool(test)))


def _share(text: str) -> float:
    if not 0 < (share := float(text)) <= 1:
        raise argparse.ArgumentTypeError("a share is above 0 and at most 1")
    return share


def _labelled(path: Path) -> list[Record]:
    records = list(read_records(path))
    labelled = [record for record in records if record.markup is not None]
    if not any(record.spans for record in labelled):
        raise UserError(f"{path} has no labelled span.", f"{path} 中没有已标注的实体。")
    if left_out := len(records) - len(labelled):
        print(f"Left out {left_out:,} records of {path} that are not labelled.", file=sys.stderr)
    return labelled


def _effort_to_text(effort: Effort, *, tested: bool) -> str:
    rows: list[list[object]] = [["records", "characters", "corrections per 100", "test F1"]]
    for at in effort.curve:
        rate = percent(ratio(at.corrections, at.entities))
        rows.append([at.records, at.characters, rate, percent(at.test_f1)])
    ours = percent(ratio(effort.corrections, effort.entities))
    theirs = percent(ratio(effort.yedda_corrections, effort.entities))
    share = "" if effort.share_of_yedda is None else f" ({effort.share_of_yedda:.3f} of YEDDA's)"
    return (
        f"{table(row if tested else row[:-1] for row in rows)}\n\n"
        f"{effort.records:,} records with {effort.entities:,} entities, in {effort.order} order\n"
        f"Corrections for each 100 entities: by hand 100, YEDDA {theirs}, Zhupi {ours}{share}"
    )
