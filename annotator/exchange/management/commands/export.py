import shutil
import sys
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date, datetime, time, timedelta
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, Any

from django.core.management.base import CommandParser

from annotator.commands import Command as ZhupiCommand
from annotator.exchange.exporting.files import Export, audit_export
from annotator.exchange.exporting.selection import Selection
from annotator.projects.access import project_named
from annotator.snapshots import snapshot
from nermodels.cli.files import add_split_arguments
from nermodels.cli.output import add_output_argument, open_output
from nermodels.formats import WRITERS

_COUNTS = {
    "unresolved": "Unresolved sentences, which have no accepted spans yet",
    "unlabelled": "Sentences not labelled",
    "before_a_label": "Records labelled before one of the labels was added, so they may lack it",
}


def _midnight(day: date | None, days_on: int = 0) -> str:
    return f"{datetime.combine(day + timedelta(days_on), time()).isoformat()}Z" if day else ""


@contextmanager
def _whole_or_nothing(path: Path | None) -> Iterator[IO[bytes]]:
    """Write nothing until the export is whole.

    Most shells hide the exit status of a pipe's writer, and a slow reader would hold the snapshot.
    """
    with open_output(path) as output, TemporaryFile() as spool:
        yield spool
        spool.seek(0)
        shutil.copyfileobj(spool, output)


class Command(ZhupiCommand):
    def add_arguments(self, parser: CommandParser) -> None:
        add = parser.add_argument
        add("project")
        add("--to", required=True, choices=WRITERS)
        add_output_argument(parser)
        add("--per-annotator", action="store_true", help="each person's spans, not the accepted")
        for name, summary in {
            "annotator": "only this person's spans",
            "label": "only spans of this label, with their attributes, codes and relations",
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
        project = project_named(args.project)
        with _whole_or_nothing(args.output) as stream, snapshot() as outside:
            export = Export(project, selection)
            with outside():
                audit_export(project, selection, by=None)
            stream.writelines(export.chunks())
            counts = export.counts()
        parts = [f"  {name}: {size:,}" for name, size in counts["parts"].items()]
        lacking = [f"{what}: {counts[name]:,}" for name, what in _COUNTS.items() if counts[name]]
        headline = f"Records exported: {counts['records']:,}"
        print(headline, *parts, *lacking, *export.report.lines(), sep="\n", file=sys.stderr)
