import sys
from argparse import Namespace
from collections.abc import Iterable, Iterator
from dataclasses import asdict
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError, CommandParser

from annotator.commands import Command as ZhupiCommand
from annotator.corpus.models import Split
from annotator.exchange.importing.choices import MODES, NO_SPLIT, Choices
from annotator.exchange.importing.local_files import import_paths
from annotator.exchange.wording import KIND_NAMES
from nermodels.cli.files import add_read_arguments, read_options
from nermodels.formats.report import note_line

_MAPPED_KINDS = [kind.value for kind in KIND_NAMES]


def _pair(text: str) -> tuple[str, str]:
    name, target = text.rsplit("=", 1)
    return name, target


_pair.__name__ = "OLD=NEW"  # argparse names the type when it refuses a value


def _by_kind(triples: Iterable[list[str]]) -> dict[str, dict[str, str]]:
    by_kind: dict[str, dict[str, str]] = {}
    for kind, old, new in triples:
        if kind not in _MAPPED_KINDS:
            raise CommandError(f"--map-kind: {kind} is none of {', '.join(_MAPPED_KINDS)}.")
        by_kind.setdefault(kind, {})[old] = new
    return by_kind


def _schema_lines(summary: dict[str, Any], choices: Choices) -> Iterator[str]:
    """What the import does to the project's layers and labels."""
    for row in summary["layers"]:
        fate = "left out" if row["is_left_out"] else "turned on" if row["is_new"] else "kept"
        yield f"layer {row['layer']}: {fate} ({row['count']:,})"
    spans = [{**row, "kind": "label", "count": row["spans"]} for row in summary["labels"]]
    for row in (*spans, *summary["layer_labels"]):
        if row["is_new"] or row["target"] != row["name"]:
            fate = f"new {row['kind']} {row['target']}" if row["is_new"] else row["target"]
            yield f"{row['name']}: {fate or 'left out'} ({row['count']:,})"
    for row in summary["misfits"]:
        fate = "added to the schema" if choices.widens_schema else "outside the schema, and kept"
        yield f"{row['use'][0]}: {fate} ({row['count']:,})"
    if unknown := ", ".join(
        filter(None, [*summary["unknown_layers"], summary["unknown_attributes"][0]])
    ):
        yield f"not in the files, so unknown in their sentences: {unknown}"


class Command(ZhupiCommand):
    def add_arguments(self, parser: CommandParser) -> None:
        add = parser.add_argument
        add("project")
        add("files", nargs="+", type=Path, metavar="FILE", help="files, folders or zips")
        add("--create", action="store_true", help="create the missing project, labels and layers")
        add("--split", choices=[*Split.values, NO_SPLIT], help="test is held out to score models")
        add("--as", dest="mode", choices=MODES, help="how labels enter; default: accepted")
        add("--annotator", metavar="NAME", help="whose annotations they are; default: each file's")
        add("--source", metavar="NAME", help="default: the file's or folder's name")
        add(
            "--map",
            action="append",
            type=_pair,
            metavar="OLD=NEW",
            help="rename a label; OLD= leaves it out; may be repeated",
        )
        add(
            "--map-kind",
            action="append",
            nargs=3,
            metavar=("KIND", "OLD", "NEW"),
            help=f"the same, for one kind of label: {', '.join(_MAPPED_KINDS)}",
        )
        add("--keep-schema", action="store_true", help="do not widen what labels apply to")
        add("--complete", action="store_true", help="a layer that the files lack is absent in them")
        add("--no-mask", action="store_true", help="keep phone and ID-card numbers")
        add("--preview", action="store_true", help="report what would happen, and store nothing")
        add_read_arguments(parser)

    def handle(self, *_: Any, **options: Any) -> None:
        args = Namespace(**options)
        reading = asdict(read_options(args))
        reading["layers"] = sorted(map(str, args.layers))  # the choices are stored as JSON
        choices = Choices(
            **reading,
            strip_html=args.strip_html,
            mask_numbers=not args.no_mask,
            mode=args.mode or ("annotations" if args.annotator else "accepted"),
            annotator=args.annotator or "",
            split=args.split or "",
            source=args.source or "",
            labels=dict(args.map or ()),
            labels_by_kind=_by_kind(args.map_kind or ()),
            create_labels=args.create,
            keep_schema=args.keep_schema,
            complete=args.complete,
        )
        summary = import_paths(args.project, args.files, choices, preview=args.preview).summary
        for file in summary["files"][:10]:
            facts = file["format"], file["encoding"], f"{file['records']:,} records", file["split"]
            self.stdout.write(f"{file['name']}: {', '.join(filter(None, facts))}")
        for line in _schema_lines(summary, choices):
            self.stdout.write(f"  {line}")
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
