"""An export as the bytes of one file."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from annotator.accounts.audit import audit
from annotator.accounts.models import User
from annotator.exchange.exporting.selection import OWN_SPLIT, SelectedCorpus, Selection
from annotator.projects.models import Project
from annotator.snapshots import from_snapshot
from nermodels.formats import WRITERS, Report, WriteOptions
from nermodels.formats.report import Kind
from nermodels.formats.writing import named_parts, part_entries, split_parts
from nermodels.formats.zips import in_chunks, zip_stream
from nermodels.messages import UserError
from nermodels.records import Record
from nermodels.splits import given_split


def file_name(name: str) -> str:
    """A name that Windows allows, and that stays inside the folder it is unpacked in."""
    return re.sub(r'[\x00-\x1f\\/:*?"<>|]', "_", name).strip(" .")[:100] or "_"


def export_name(project: Project, selection: Selection) -> str:
    stem = file_name(project.name)
    if selection.is_split or selection.has_a_file_for_each_person:
        return f"{stem}-{selection.format}.zip"
    return f"{stem}.{WRITERS[selection.format].extension}"


class Export:
    """One export. Create and use it within one `snapshot`. Creating it refuses a bad selection."""

    def __init__(self, project: Project, selection: Selection) -> None:
        self.selected, self.selection = SelectedCorpus(project, selection), selection
        #: Complete once the chunks have been taken.
        self.report = Report()
        self._options = WriteOptions(self.selected.schema())
        self._parts: dict[str, Sequence[Record]] = {}
        if selection.is_split:
            self._parts = parts_of(list(self.selected.records()), selection, self.report)

    def chunks(self) -> Iterator[bytes]:
        selection, report, options = self.selection, self.report, self._options
        if not (selection.is_split or selection.has_a_file_for_each_person):
            return in_chunks(self.selected.writer.write(self.selected.records(), report, options))
        parts = self._parts.items() if selection.is_split else self._records_by_annotator()
        return zip_stream(part_entries(parts, selection.format, report, options))

    def _records_by_annotator(self) -> Iterator[tuple[str, Iterable[Record]]]:
        taken = set()
        for pk, author in self.selected.authors().items():
            name = file_name(author)
            yield name + f" #{pk}" * (name.casefold() in taken), self.selected.records(pk)
            taken.add(name.casefold())

    def dry_run(self) -> None:
        """Write the file and discard it, so that the report says what the format leaves out."""
        writer = self.selected.writer
        if not (writer.is_exact and self.selected.labels.layers <= writer.holds):
            for _ in self.chunks():
                pass

    def counts(self) -> dict[str, Any]:
        """What the file holds and what it lacks, once the report is complete."""
        counts = self.selected.counts()
        chosen, unwritable = counts["records"], self.report.counts[Kind.UNWRITABLE]
        sizes = {name: self._count_written(part) for name, part in self._parts.items()}
        if self.selection.is_split:  # folds repeat their records
            distinct = {record.id: record for part in self._parts.values() for record in part}
            records = self._count_written(list(distinct.values()))
        else:
            records = chosen - unwritable
        return counts | {"records": records, "left_out": chosen - records, "parts": sizes}

    def _count_written(self, records: Sequence[Record]) -> int:
        own = Report()
        if Kind.UNWRITABLE in self.report.counts:
            for _ in self.selected.writer.write(records, own, self._options):
                pass
        return len(records) - own.counts[Kind.UNWRITABLE]


def stream_export(project: Project, selection: Selection) -> Iterator[bytes]:
    """The file, from a snapshot of its own. A refusal is raised here, before a download begins."""

    def chunks() -> Iterator[bytes]:
        yield from Export(project, selection).chunks()

    return from_snapshot(chunks())


def parts_of(
    records: Sequence[Record], selection: Selection, report: Report
) -> dict[str, Sequence[Record]]:
    if not selection.is_split:
        return {"corpus": records}
    if selection.is_per_annotator:
        raise UserError(
            "Splits and folds are made of accepted spans, not of each annotator's.",
            "划分和交叉验证只适用于已采纳的标注，不适用于按标注者导出。",
        )
    if selection.split == OWN_SPLIT and not selection.folds:
        return named_parts(records, {"": given_split(records)}, report)
    return split_parts(
        records, report, ratio=selection.split, folds=selection.folds, seed=selection.seed
    )


def audit_export(project: Project, selection: Selection, *, by: User | None) -> None:
    what = ", ".join(f"{key}={value}" for key, value in vars(selection).items() if value)[:500]
    audit(by, project.pk, "export", f"Exported the corpus ({what})", f"导出了语料（{what}）")
