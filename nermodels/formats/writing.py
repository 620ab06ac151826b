"""The formats that can be written. Each streams, so that a download can start at once."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import IO, NamedTuple

from nermodels.formats import (
    brat,
    doccano,
    entity_list,
    jsonl,
    label_studio,
    tagged,
    yedda,
)
from nermodels.formats.flattening import flatten_records
from nermodels.formats.report import Kind, Place, Report
from nermodels.formats.zips import Entry
from nermodels.layers import Layer
from nermodels.records import Record
from nermodels.splits import Split, named_splits


class Writer(NamedTuple):
    #: Turns records into a file. It is given no layer but those that it `holds`.
    encode: Callable[[Iterable[Record], Report], Iterator[bytes]]
    extension: str
    #: What the format can say besides flat spans.
    holds: frozenset[Layer] = frozenset()
    #: For a format that is a folder: its files, which `encode` gives as a zip.
    encode_folder: Callable[[Iterable[Record], Report], Iterator[Entry]] | None = None

    def write(self, records: Iterable[Record], report: Report) -> Iterator[bytes]:
        """The records as one file. What it cannot hold is noted in `report` as it is written."""
        return self.encode(flatten_records(records, self.holds, report), report)

    def entries(self, name: str, records: Iterable[Record], report: Report) -> Iterator[Entry]:
        """The records as one file of a zip, or as one folder."""
        records = flatten_records(records, self.holds, report)
        if self.encode_folder:
            for file, body in self.encode_folder(records, report):
                yield f"{name}/{file}", body
        else:
            yield f"{name}.{self.extension}", self.encode(records, report)


WRITERS = {
    "jsonl": Writer(jsonl.write, "jsonl", holds=frozenset(Layer)),
    "bio": Writer(partial(tagged.write_characters, scheme="bio"), "bio"),
    "bmes": Writer(partial(tagged.write_characters, scheme="bmes"), "bmes"),
    "bioes": Writer(partial(tagged.write_characters, scheme="bioes"), "bioes"),
    "conll": Writer(tagged.write_words, "conll"),
    "yedda": Writer(yedda.write, "ann"),
    "brat": Writer(brat.write, "zip", encode_folder=brat.write_files),
    "doccano": Writer(doccano.write, "jsonl"),
    "label-studio": Writer(label_studio.write, "json"),
    "entities": Writer(entity_list.write, "xlsx"),
}


def write_records(records: Iterable[Record], stream: IO[bytes], format_name: str) -> Report:
    """Write the records, and return what the format could not hold."""
    report = Report()
    stream.writelines(WRITERS[format_name].write(records, report))
    return report


def part_entries(
    parts: Iterable[tuple[str, Iterable[Record]]], format_name: str, report: Report
) -> Iterator[Entry]:
    """The files of a zip with one file, or one brat folder, for each named part.

    Take each entry's bytes before the next entry, or `report` will lack its notes.
    """
    for name, records in parts:
        own, split = Report(), name.rpartition("/")[2]
        # An import trusts `meta["split"]`, so it must name the part that the record is in now.
        if split in ("train", "dev", "test"):
            records = (_in_split(record, split) for record in records)
        yield from WRITERS[format_name].entries(name, records, own)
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
        report.note(Kind.LEAK, Place.of_record(index + 1))
    return {
        folder + name: [records[index] for index in positions]
        for folder, each in splits.items()
        for name, positions in (("train", each.train), ("dev", each.dev), ("test", each.test))
        if positions
    }
