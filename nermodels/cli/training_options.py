"""The options, inputs and progress lines of commands that train a model."""

import argparse
import sys
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import Any

from nermodels import MODELS, Progress, Tagger, train
from nermodels.formats import ReadOptions, Report, read_records
from nermodels.formats.sources import path_sources
from nermodels.metrics.text import percent
from nermodels.records import Record
from nermodels.suggestions.term_lists import read_term_list
from nermodels.training.errors import EncoderError
from nermodels.vectors import text_for_vectors


def add_model_arguments(parser: argparse.ArgumentParser) -> None:
    main = ", ".join(name for name, model in MODELS.items() if model.main)
    add = parser.add_argument
    add("--model", required=True, choices=MODELS, metavar="NAME", help=f"{main}, or a variant")
    files = {"type": Path, "nargs": "+", "action": "extend", "default": [], "metavar": "FILE"}
    add("--unlabelled", **files, help="text to train character vectors on")  # type: ignore[arg-type]
    add("--terms", **files, help="term lists, one term a line")  # type: ignore[arg-type]
    add("--vectors", type=Path, metavar="FILE", help="a word2vec file, in place of --unlabelled")
    add("--encoder", metavar="ID", help="a hub name or a folder, for models that have an encoder")
    add("--epochs", type=at_least(1), metavar="N", help="default: the model's own")
    add("--seed", type=at_least(0), default=0, metavar="N")


def at_least(least: int) -> Callable[[str], int]:
    def whole_number(text: str) -> int:
        if not least <= int(text) < 2**31:
            raise argparse.ArgumentTypeError(f"must be from {least} to {2**31 - 1:,}")
        return int(text)

    return whole_number


def trainer_from(args: argparse.Namespace) -> Callable[..., Tagger]:
    """`nermodels.train` with the options filled in. Files are read now, to fail early."""
    term_lists = path_sources(args.terms, ReadOptions(), Report())
    return partial(
        _train,
        args.model,
        unlabelled=list(text_for_vectors(record.text for record in read_records(*args.unlabelled))),
        terms=[term for source in term_lists for term in read_term_list(source)],
        vectors=args.vectors,
        encoder=args.encoder,
        epochs=args.epochs,
        seed=args.seed,
    )


def _train(*arguments: Any, **options: Any) -> Tagger:
    try:
        return train(*arguments, **options)
    except EncoderError as error:
        advice = "--encoder takes a hub name or a folder.", "可用 --encoder 指定模型名或文件夹。"
        raise error.with_advice(*advice) from error


def read_labelled(paths: Iterable[Path]) -> list[Record]:
    report = Report()
    records = list(read_records(*paths, report=report))
    labelled = [record for record in records if record.markup is not None]
    for line in report.lines():
        say(line)
    if len(labelled) < len(records):
        say(f"Left out {len(records) - len(labelled):,} records that are not labelled.")
    if layers := {layer for r in labelled if r.markup for layer in r.markup.layers()}:
        say(f"Models learn the outer spans, and none of: {', '.join(sorted(layers))}.")
    return labelled


class ProgressLines:
    """A line for each epoch, and for each tenth of a long stage."""

    def __init__(self) -> None:
        self._last_fraction = 0.0
        self._download_line = ""

    def __call__(self, progress: Progress) -> None:
        if progress.download:
            if (line := progress.download.describe().en) != self._download_line:
                say(line)
            self._download_line = line
        elif progress.loss is not None:
            dev = "" if progress.dev_f1 is None else f", dev F1 {percent(progress.dev_f1)}"
            say(f"{progress.fraction:4.0%} epoch {progress.epoch}: loss {progress.loss:.4f}{dev}")
        elif progress.fraction >= self._last_fraction + (0.2 if progress.epoch else 0.05):
            say(f"{progress.fraction:4.0%} {'training' if progress.epoch else 'encoding the text'}")
        else:
            return
        self._last_fraction = progress.fraction


def say(line: str) -> None:
    print(line, file=sys.stderr, flush=True)
