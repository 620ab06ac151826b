"""An export as the bytes of one file."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from annotator.accounts.audit import audit
from annotator.accounts.models import User
from annotator.corpus.models import Split
from annotator.exchange.exporting.selection import OWN_SPLIT, Selected, Selection
from nermodels.formats import WRITERS, Report
from nermodels.formats.writing import part_entries, split_parts
from nermodels.formats.zips import in_chunks, zip_stream
from nermodels.messages import UserError
from nermodels.records import Record

#: These hold every record, so nothing is learnt by writing them before the download.
_LOSSLESS = {"jsonl", "bio", "bmes", "bioes", "label-studio", "entities"}


class Export(NamedTuple):
    name: str
    chunks: Iterator[bytes]
    #: Complete once the chunks have been taken.
    report: Report


def file_name(name: str) -> str:
    """A name that Windows allows, and that stays inside the folder it is unpacked in."""
    return re.sub(r'[\x00-\x1f\\/:*?"<>|]', "_", name).strip(" .")[:100] or "_"


def export(selected: Selected) -> Export:
    """An impossible choice is refused here, before a download has begun."""
    selection, report = selected.selection, Report()
    stem, writer = file_name(selected.project.name), WRITERS[selection.format]
    if selection.split or selection.folds:
        parts = parts_of(list(selected.records()), selection, report)
        entries = part_entries(parts.items(), selection.format, report)
    elif (
        selection.is_per_annotator
        and selection.format != "jsonl"
        and len(selection.annotators) != 1
    ):
        names: dict[str, int] = {}
        for pk, name in selected.authors().items():
            taken = file_name(name).casefold() in map(str.casefold, names)
            names[file_name(name) + f" #{pk}" * taken] = pk
        people = ((name, selected.records(pk)) for name, pk in names.items())
        entries = part_entries(people, selection.format, report)
    else:
        pieces = writer.write(selected.records(), report)
        return Export(f"{stem}.{writer.extension}", in_chunks(pieces), report)
    return Export(f"{stem}-{selection.format}.zip", zip_stream(entries), report)


def parts_of(
    records: Sequence[Record], selection: Selection, report: Report
) -> dict[str, Sequence[Record]]:
    if not selection.split and not selection.folds:
        return {"corpus": records}
    if selection.is_per_annotator:
        raise UserError(
            "Splits and folds are made of accepted spans, not of each annotator's.",
            "划分和交叉验证只适用于已采纳的标注，不适用于按标注者导出。",
        )
    if selection.split == OWN_SPLIT and not selection.folds:
        parts = {name: [r for r in records if r.meta["split"] == name] for name in Split.values}
        return {name: part for name, part in parts.items() if part}
    return split_parts(
        records, report, ratio=selection.split, folds=selection.folds, seed=selection.seed
    )


def rehearse(selected: Selected) -> Report:
    """What the export would have to leave out or change."""
    made = export(selected)
    if selected.selection.format not in _LOSSLESS:
        for _ in made.chunks:
            pass
    return made.report


def audit_export(selected: Selected, *, by: User | None) -> None:
    chosen = {k: v for k, v in vars(selected.selection).items() if v}
    what = ", ".join(f"{key}={value}" for key, value in chosen.items())[:500]
    audit(
        by, selected.project.pk, "export", f"Exported the corpus ({what})", f"导出了语料（{what}）"
    )
