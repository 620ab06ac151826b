"""The `--json` and `-o` options of commands that print a report."""

import argparse
from pathlib import Path

import orjson


def add_report_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="write the report as JSON")
    parser.add_argument("-o", "--output", type=Path, help="write here, not to standard output")


def write_report(args: argparse.Namespace, report: object, text: str) -> None:
    """Write `report`, a dataclass or other JSON value, or else its `text`."""
    if args.json:
        text = orjson.dumps(report, option=orjson.OPT_INDENT_2).decode()
    if args.output:
        args.output.write_text(text + "\n", encoding="utf-8")
    else:
        print(text)
