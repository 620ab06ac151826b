"""The formats that can be written. Each streams, so that a download can start at once."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import IO, NamedTuple

from nermodels.formats import brat, doccano, jsonl, label_studio, tagged, workbooks, yedda
from nermodels.formats.report import Kind, Place, Report
from nermodels.formats.zips import Entry, zip_stream
from nermodels.records import Record
from nermodels.splits import Split, named_splits


class Writer(NamedTuple):
    write: Callable[[Iterable[Record], Report], Iterator[bytes]]
    extension: str


WRITERS = {
    "jsonl": Writer(jsonl.write, "jsonl"),
    "bio": Writer(partial(tagged.write, scheme="bio"), "bio"),
    "bmes": Writer(partial(tagged.write, scheme="bmes"), "bmes"),
    "bioes": Writer(partial(tagged.write, scheme="bioes"), "bioes"),
    "conll": Writer(tagged.write_words, "conll"),
    "yedda": Writer(yedda.write, "ann"),
    "brat": Writer(lambda records, report: zip_stream(brat.write_files(records, report)), "zip"),
    "doccano": Writer(doccano.write, "jsonl"),
    "label-studio": Writer(label_studio.write, "json"),
    "entities": Writer(workbooks.write_entities, "xlsx"),
}


def write_records(records: Iterable[Record], stream: IO[bytes], format_name: str) -> Report:
    """Write the records, and return what the format could not hold."""
    report = Report()
    stream.writelines(WRITERS[format_name].write(records, report))
    return report


def part_entries(
    parts: Iterable[tuple[str, Iterable[Record]]], format_name: str, report: Report
) -> Iterator[Entry]:
    """The files of a zip with one file, or one brat folder, for each named part."""
    writer = WRITERS[format_name]
    for name, records in parts:
        own, split = Report(), name.rpartition("/")[2]
        # A reader must find the part that a record is in now, and not the one that it came from.
        if split in ("train", "dev", "test"):
            records = (_in_split(record, split) for record in records)
        if format_name == "brat":
            yield from ((f"{name}/{file}", body) for file, body in brat.write_files(records, own))
        else:
            yield f"{name}.{writer.extension}", writer.write(records, own)
        report.include(own, name)


def _in_split(record: Record, split: str) -> Record:
    return (
        replace(record, meta=record.meta | {"split": split}) if "split" in record.meta else record
    )


def split_parts(
    records: Sequence[Record], report: Report, *, ratio: str | None, folds: int | None, seed: int
) -> dict[str, Sequence[Record]]:
    """The named parts of a split, or of its folds."""
    splits = named_splits(records, ratio=ratio, fold_count=folds, seed=seed)
    return named_parts(records, splits, report)


def named_parts(
    records: Sequence[Record], splits: Mapping[str, Split], report: Report
) -> dict[str, Sequence[Record]]:
    """The parts that are not empty, each named after its split's folder."""
    for index in sorted(index for each in splits.values() for index in each.left_out):
        report.note(Kind.LEAK, Place("", index + 1, "record"))
    return {
        folder + name: [records[index] for index in positions]
        for folder, each in splits.items()
        for name, positions in (("train", each.train), ("dev", each.dev), ("test", each.test))
        if positions
    }
