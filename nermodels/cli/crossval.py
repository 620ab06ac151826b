import argparse
from itertools import count
from pathlib import Path

from nermodels import Tagger
from nermodels.cli.reports import add_report_arguments, write_report
from nermodels.cli.training_options import (
    add_model_arguments,
    at_least,
    read_labelled,
    say,
    trainer_from,
)
from nermodels.crossval import CrossValidation, Transfer, across_sources, cross_validate
from nermodels.metrics.intervals import Score
from nermodels.metrics.text import evaluation_to_text, percent, percent_range, table
from nermodels.records import Record

_COLUMNS = ["P", "R", "F1", "F1, 95%"]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", type=Path, nargs="+", metavar="FILE")
    add_model_arguments(parser)
    how = parser.add_mutually_exclusive_group()
    how.add_argument("--folds", type=at_least(2), default=10, metavar="K", help="(10)")
    how.add_argument(
        "--by-source", action="store_true", help="train on each source and test on the others"
    )
    add_report_arguments(parser)


def run(args: argparse.Namespace) -> None:
    records = []
    for path in args.files:
        for record in read_labelled([path]):
            if len(args.files) > 1 and not record.meta.get("source"):
                record.meta["source"] = str(path)
            records.append(record)
    trainer, runs = trainer_from(args), count(1)

    def train(part: list[Record]) -> Tagger:
        say(f"Run {next(runs)}: training on {len(part):,} records")
        return trainer(part)

    if args.by_source:
        transfers = list(across_sources(train, records))
        write_report(args, transfers, _transfers_to_text(transfers))
    else:
        result = cross_validate(train, records, args.folds, seed=args.seed)
        write_report(args, result, _folds_to_text(result))


def _cells(score: Score) -> list[str]:
    shares = map(percent, (score.precision, score.recall, score.f1))
    return [*shares, percent_range(score.f1_interval)]


def _folds_to_text(result: CrossValidation) -> str:
    rows = [[str(number), *_cells(score)] for number, score in enumerate(result.folds, 1)]
    summary = f"Mean F1 {percent(result.mean_f1)}, standard deviation {percent(result.deviation)}."
    if result.left_out:
        summary += f" Left out {result.left_out:,} records whose text was also trained on."
    return "\n\n".join(
        [table([["fold", *_COLUMNS], *rows]), summary, evaluation_to_text(result.pooled)]
    )


def _transfers_to_text(transfers: list[Transfer]) -> str:
    rows = [[t.trained_on, t.tested_on, *_cells(t.evaluation.overall)] for t in transfers]
    return table([["trained on", "tested on", *_COLUMNS], *rows])
