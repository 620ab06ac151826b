import argparse
import sys
from collections.abc import Iterable, Iterator
from dataclasses import replace

from nermodels.cleaning import clean, without_duplicates
from nermodels.cli.files import (
    add_label_argument,
    add_read_arguments,
    add_split_arguments,
    read_options,
)
from nermodels.cli.output import add_output_argument, open_output
from nermodels.formats import WRITERS, Report, WriteOptions
from nermodels.formats.reading import read_located
from nermodels.formats.report import Kind
from nermodels.formats.source import Located
from nermodels.formats.writing import part_entries, split_parts
from nermodels.formats.zips import in_chunks, zip_stream
from nermodels.messages import UserError
from nermodels.records import Record
from nermodels.sentences import split_sentences


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("files", nargs="+", metavar="FILE", help="files, folders or zips")
    add("--to", required=True, choices=WRITERS)
    add_output_argument(parser)
    add("--sentences", action="store_true", help="split text that is not labelled into sentences")
    add("--mask", action="store_true", help="star out phone and ID-card numbers in such text")
    add("--drop-duplicates", action="store_true", help="leave out repeated unlabelled documents")
    add_label_argument(parser)
    add_split_arguments(parser)
    add_read_arguments(parser)


def run(args: argparse.Namespace) -> None:
    report = Report()
    records, options = _records(args, report), WriteOptions(labels=args.labels)
    if args.split is None and args.folds is None:
        pieces = WRITERS[args.to].write(records, report, options)
    else:
        parts = split_parts(
            list(records), report, ratio=args.split, folds=args.folds, seed=args.seed
        )
        pieces = zip_stream(part_entries(parts.items(), args.to, report, options))
    with open_output(args.output) as stream:
        if not sum(map(stream.write, in_chunks(pieces))):
            reasons = " ".join(f"{line}." for line in report.lines())
            advice = " Try --unfinished-as-labelled." * (Kind.UNLABELLED_LEFT_OUT in report.counts)
            raise UserError(f"There is nothing to write. {reasons}{advice}", "没有可写出的内容。")
    for line in report.lines():
        print(line, file=sys.stderr)


def _records(args: argparse.Namespace, report: Report) -> Iterator[Record]:
    located = _cleaned(read_located(args.files, read_options(args), report), args, report)
    for place, record in without_duplicates(located, report) if args.drop_duplicates else located:
        if not args.sentences or record.markup is not None or record.suggestions:
            yield record
            continue
        meta = {"document": place.document} | record.meta
        for start, end in split_sentences(record.text):
            yield replace(record, text=record.text[start:end], id=None, meta=meta)


def _cleaned(
    located: Iterable[Located], args: argparse.Namespace, report: Report
) -> Iterator[Located]:
    for place, record in located:
        clean(record, place, report, html=args.strip_html, numbers=args.mask)
        yield place, record
