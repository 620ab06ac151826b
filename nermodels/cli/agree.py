import argparse
import sys

from nermodels.cli.output import open_output
from nermodels.cli.reports import add_report_arguments, print_notes, write_report
from nermodels.formats import Report
from nermodels.messages import UserError
from nermodels.quality.agreement import measure_items
from nermodels.quality.files import read_items
from nermodels.quality.pair_report import pair_to_html
from nermodels.quality.text_report import agreement_to_text


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "files", nargs="+", metavar="FILE", help="one for each annotator, or files that name them"
    )
    parser.add_argument(
        "--html", nargs=2, metavar="NAME", help="write two annotators' work side by side as HTML"
    )
    add_report_arguments(parser)


def run(args: argparse.Namespace) -> None:
    report = Report()
    items = read_items(args.files, report=report)
    print_notes(report)
    if lone := sum(len(item.readings) == 1 for item in items):
        print(f"Sentences that only one annotator labelled, left out: {lone:,}", file=sys.stderr)
    if not args.html:
        agreement = measure_items(items)
        figures = {key: value for key, value in vars(agreement).items() if value or key != "layers"}
        write_report(args, figures, agreement_to_text(agreement))
        return
    people = sorted({name for item in items for name in item.readings})
    if len(set(args.html).intersection(people)) != 2:
        names = ", ".join(people)
        raise UserError(f"--html takes two of: {names}", f"--html 需要以下名字中的两个：{names}")
    with open_output(args.output) as stream:
        stream.writelines(part.encode() for part in pair_to_html(items, *args.html))
