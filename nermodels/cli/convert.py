import argparse
import sys

from nermodels.cli.output import add_output_argument, open_output
from nermodels.formats import WRITERS, Report, read_records, write_records


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", metavar="FILE")
    parser.add_argument("--to", required=True, choices=WRITERS)
    add_output_argument(parser)


def run(args: argparse.Namespace) -> None:
    report = Report()
    with open_output(args.output) as stream:
        written = write_records(read_records(*args.files, report=report), stream, args.to)
    for line in (*report.lines(), *written.lines()):
        print(line, file=sys.stderr)
