import argparse
from collections.abc import Iterable, Iterator
from itertools import tee
from pathlib import Path

from nermodels import Tagger, load
from nermodels.cli.output import add_output_argument, open_output
from nermodels.formats import read_records, write_records
from nermodels.records import Record


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("model", type=Path, metavar="DIR", help="a saved model")
    parser.add_argument("files", type=Path, nargs="+", metavar="FILE")
    add_output_argument(parser)


def run(args: argparse.Namespace) -> None:
    tagger = load(args.model)
    with open_output(args.output) as stream:
        write_records(_predicted(tagger, read_records(*args.files)), stream, "jsonl")


def _predicted(tagger: Tagger, records: Iterable[Record]) -> Iterator[Record]:
    behind, ahead = tee(records)
    for record, found in zip(behind, tagger.predict(each.text for each in ahead), strict=True):
        yield Record(
            record.text, id=record.id, meta=record.meta, suggestions=found.spans, model=tagger.name
        )
