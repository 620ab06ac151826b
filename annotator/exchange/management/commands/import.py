import sys
from argparse import Namespace
from dataclasses import asdict
from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from annotator.commands import Command as ZhupiCommand
from annotator.corpus.models import Split
from annotator.exchange.importing.choices import MODES, NO_SPLIT, Choices
from annotator.exchange.importing.local_files import import_paths
from nermodels.cli.files import add_read_arguments, read_options
from nermodels.formats.report import note_line


def _pair(text: str) -> tuple[str, str]:
    name, target = text.rsplit("=", 1)
    return name, target


_pair.__name__ = "OLD=NEW"  # argparse names the type when it refuses a value


class Command(ZhupiCommand):
    def add_arguments(self, parser: CommandParser) -> None:
        add = parser.add_argument
        add("project")
        add("files", nargs="+", type=Path, metavar="FILE", help="files, folders or zips")
        add("--create", action="store_true", help="create the project and labels that are missing")
        add("--split", choices=[*Split.values, NO_SPLIT], help="test is held out to score models")
        add("--as", dest="mode", choices=MODES, help="how labels enter; default: accepted")
        add("--annotator", metavar="NAME", help="whose annotations they are; default: each file's")
        add("--source", metavar="NAME", help="default: the file's or folder's name")
        add(
            "--map",
            action="append",
            type=_pair,
            metavar="OLD=NEW",
            help="rename a label; OLD= leaves its spans out; may be repeated",
        )
        add("--no-mask", action="store_true", help="keep phone and ID-card numbers")
        add("--preview", action="store_true", help="report what would happen, and store nothing")
        add_read_arguments(parser)

    def handle(self, *_: Any, **options: Any) -> None:
        args = Namespace(**options)
        choices = Choices(
            **asdict(read_options(args)),
            strip_html=args.strip_html,
            mask_numbers=not args.no_mask,
            mode=args.mode or ("annotations" if args.annotator else "accepted"),
            annotator=args.annotator or "",
            split=args.split or "",
            source=args.source or "",
            labels=dict(args.map or ()),
            create_labels=args.create,
        )
        summary = import_paths(args.project, args.files, choices, preview=args.preview).summary
        for file in summary["files"][:10]:
            facts = file["format"], file["encoding"], f"{file['records']:,} records", file["split"]
            self.stdout.write(f"{file['name']}: {', '.join(filter(None, facts))}")
        for label in summary["labels"]:
            if label["is_new"] or label["target"] != label["name"]:
                fate = f"new label {label['target']}" if label["is_new"] else label["target"]
                self.stdout.write(f"  {label['name']}: {fate or 'left out'} ({label['spans']:,})")
        for row in summary["label_keys"]:
            self.stdout.write(
                f"  key {row['key'] or '-'}: {row['label']}  {row['note'][0]}".rstrip()
            )
        self.stdout.write(
            "{verb} {sentences:,} sentences in {documents:,} documents: {labelled:,} labelled, "
            "{spans:,} spans, {suggested:,} with suggestions, {added_to_known:,} annotations of "
            "known texts; {known:,} duplicates already known.".format(
                verb="Would import" if args.preview else "Imported", **summary["counts"]
            )
        )
        if differing := summary["counts"]["differing"]:
            what = "Sentences whose annotations differ, not accepted until a reviewer decides"
            print(f"{what}: {differing:,}", file=sys.stderr)
        if html := summary["counts"]["with_html"]:
            print(f"Texts with HTML, which --strip-html removes: {html:,}", file=sys.stderr)
        for note in summary["notes"]:
            print(note_line(note["what"][0], note["count"], note["places"][0]), file=sys.stderr)
