import sys
from argparse import Namespace
from datetime import date, datetime, time, timedelta
from typing import Any

from django.core.management.base import CommandParser

from annotator.commands import Command as ZhupiCommand
from annotator.exchange.exporting.files import audit_export, export
from annotator.exchange.exporting.selection import Selected, Selection
from annotator.projects.access import project_named
from nermodels.cli.files import add_split_arguments
from nermodels.cli.output import add_output_argument, open_output
from nermodels.formats import WRITERS

_COUNTS = {
    "records": "Records exported",
    "unresolved": "Unresolved sentences, which have no accepted spans yet",
    "unlabelled": "Sentences not labelled",
    "before_a_label": "Records labelled before one of the labels was added, so they may lack it",
}


def _midnight(day: date | None, days_on: int = 0) -> str:
    return f"{datetime.combine(day + timedelta(days_on), time()).isoformat()}Z" if day else ""


class Command(ZhupiCommand):
    def add_arguments(self, parser: CommandParser) -> None:
        add = parser.add_argument
        add("project")
        add("--to", required=True, choices=WRITERS)
        add_output_argument(parser)
        add("--per-annotator", action="store_true", help="each person's spans, not the accepted")
        for name, summary in {
            "annotator": "only this person's spans",
            "label": "only spans of this label",
            "source": "only sentences from this source",
            "meta": "carry this metadata column",
        }.items():
            add(f"--{name}", action="append", metavar="NAME", help=f"{summary}; may be repeated")
        add("--since", type=date.fromisoformat, metavar="DAY", help="YYYY-MM-DD, in UTC")
        add("--until", type=date.fromisoformat, metavar="DAY", help="included")
        add_split_arguments(parser)

    def handle(self, *_: Any, **options: Any) -> None:
        args = Namespace(**options)
        selection = Selection(
            format=args.to,
            per_annotator=args.per_annotator,
            annotators=args.annotator or (),
            labels=args.label or (),
            sources=args.source or (),
            since=_midnight(args.since),
            until=_midnight(args.until, 1),
            meta=args.meta or (),
            split=args.split or "",
            folds=args.folds,
            seed=args.seed,
        )
        selected = Selected(project_named(args.project), selection)
        made = export(selected)
        with open_output(args.output) as stream:
            audit_export(selected, by=None)
            stream.writelines(made.chunks)
        counts = selected.counts()
        lines = [f"{_COUNTS[name]}: {n:,}" for name, n in counts.items() if n or name == "records"]
        print(*lines, *made.report.lines(), sep="\n", file=sys.stderr)
