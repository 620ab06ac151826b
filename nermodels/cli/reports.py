"""What commands that print a report share."""

import argparse
import sys

import orjson

from nermodels.cli.output import add_output_argument, open_output
from nermodels.formats import Report


def add_report_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="write the report as JSON")
    add_output_argument(parser)


def print_notes(report: Report) -> None:
    """Say what reading repaired or left out."""
    for line in report.lines():
        print(line, file=sys.stderr)


def write_report(args: argparse.Namespace, report: object, text: str) -> None:
    """Write `report`, a dataclass or other JSON value, or else its `text`."""
    content = orjson.dumps(report, option=orjson.OPT_INDENT_2) if args.json else text.encode()
    with open_output(args.output) as stream:
        stream.write(content + b"\n")
