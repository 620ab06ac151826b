import argparse

from nermodels.cli.output import add_output_argument, open_output
from nermodels.cli.reports import print_notes
from nermodels.formats import Report, write_records
from nermodels.quality.files import read_items
from nermodels.quality.merge import merge_items


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "files", nargs="+", metavar="FILE", help="one for each annotator, or files that name them"
    )
    add_output_argument(parser)


def run(args: argparse.Namespace) -> None:
    report = Report()
    items = read_items(args.files, report=report)
    with open_output(args.output) as stream:
        write_records(merge_items(items), stream, "jsonl")
    print_notes(report)
