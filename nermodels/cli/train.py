import argparse
from pathlib import Path

from nermodels import load
from nermodels.cli.training_options import (
    ProgressLines,
    add_model_arguments,
    read_labelled,
    say,
    trainer_from,
)
from nermodels.messages import UserError
from nermodels.metrics.text import percent
from nermodels.taggers.storage import check_destination


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--train", type=Path, nargs="+", action="extend", required=True, metavar="FILE")
    add("--dev", type=Path, metavar="FILE", help="for early stopping; default: a tenth of --train")
    add_model_arguments(parser)
    add("--warm-start", type=Path, metavar="DIR", help="a saved model of the same name")
    add("-o", "--output", type=Path, required=True, metavar="DIR")


def run(args: argparse.Namespace) -> None:
    check_destination(args.output)
    records, dev = read_labelled(args.train), read_labelled([args.dev] if args.dev else [])
    previous = load(args.warm_start) if args.warm_start else None
    if previous and previous.name != args.model:
        raise UserError(
            f"{args.warm_start} holds a {previous.name} model, which cannot start {args.model}.",
            f"{args.warm_start} 中是 {previous.name} 模型，不能用来热启动 {args.model}。",
        )
    tagger = trainer_from(args)(records, dev=dev, warm_start=previous, on_progress=ProgressLines())
    tagger.save(args.output)
    score = f" Dev F1: {percent(tagger.f1(dev))}." if dev else ""
    say(f"Saved {tagger.name} in {args.output}, trained on {len(records):,} records.{score}")
