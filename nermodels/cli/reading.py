"""The options with which `nermodels convert` and `zhupi import` override what is recognised."""

import argparse

from nermodels.formats import ReadOptions
from nermodels.formats.reading import READERS
from nermodels.formats.source import ENCODINGS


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
    add("--strip-html", action="store_true", help="in text that is not labelled")


def read_options(args: argparse.Namespace) -> ReadOptions:
    return ReadOptions(
        format=args.format,
        encoding=args.encoding,
        question_columns=args.question,
        answer_columns=args.answer,
        unfinished_as_labelled=args.unfinished_as_labelled,
        skip_faulty=args.skip_faulty,
    )
