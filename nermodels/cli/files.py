"""The options that `nermodels convert` shares with `zhupi import` and `zhupi export`."""

import argparse

from nermodels.formats import ReadOptions
from nermodels.formats.reading import READERS
from nermodels.formats.source import ENCODINGS
from nermodels.layers import ALL_LAYERS, Layer


def add_read_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group(
        "reading; by default all is recognised from content"
    ).add_argument
    add("--from", dest="format", choices=READERS)
    add("--encoding", choices=ENCODINGS)
    add("--question", action="append", metavar="COLUMN", help="a column of text; may be repeated")
    add("--answer", action="append", metavar="COLUMN", help="may be repeated")
    add(
        "--unfinished-as-labelled",
        action="store_true",
        help="take a record that nobody finished labelling to have no other entity",
    )
    add("--skip-faulty", action="store_true", help="leave out faulty records and list them")
    add("--tag-column", type=int, metavar="N", help="of several columns of tags, counted from 1")
    add("--as-plain-text", action="store_true", help="read a file as text though it looks labelled")
    add("--code-points", action="store_true", help="a doccano file does not count UTF-16 units")
    add(
        "--layers",
        type=_layers,
        default=ALL_LAYERS,
        metavar="LAYER,...",
        help=f"keep only these, or none, and not all of {', '.join(Layer)}",
    )
    add("--strip-html", action="store_true", help="in text that is not labelled")


def _layers(given: str) -> frozenset[Layer]:
    names = set(given.lower().replace(",", " ").replace("，", " ").split())
    if unknown := names - {*Layer, "all", "none"}:
        raise argparse.ArgumentTypeError(
            f"{min(unknown)} is no layer. Choose among {', '.join(Layer)}, or all or none."
        )
    return frozenset(layer for layer in Layer if layer in names or "all" in names)


def read_options(args: argparse.Namespace) -> ReadOptions:
    return ReadOptions(
        format=args.format,
        encoding=args.encoding,
        question_columns=args.question,
        answer_columns=args.answer,
        unfinished_as_labelled=args.unfinished_as_labelled,
        skip_faulty=args.skip_faulty,
        tag_column=args.tag_column,
        as_plain_text=args.as_plain_text,
        code_points=args.code_points,
        layers=args.layers,
    )


def add_label_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--labels",
        type=lambda given: frozenset(map(str.strip, given.replace("，", ",").split(","))),
        metavar="LABEL,...",
        help="write only the spans with these labels, such as the inner ones of nested spans",
    )


def add_split_arguments(parser: argparse.ArgumentParser) -> None:
    parts = parser.add_mutually_exclusive_group()
    parts.add_argument("--split", metavar="TRAIN:TEST:DEV", help="such as 7:2:1; writes a zip")
    parts.add_argument("--folds", type=int, metavar="K", help="write a zip of K folds")
    parser.add_argument("--seed", type=int, default=0)
