"""The formats that can be written. Each streams, so that a download can start at once."""

from collections import Counter
from collections.abc import Callable, Container, Iterable, Iterator, Mapping, Sequence, Set
from dataclasses import replace
from functools import partial
from typing import IO, NamedTuple

from nermodels.formats import (
    brat,
    doccano,
    entity_list,
    jsonl,
    label_studio,
    relation_list,
    shared_tasks,
    tagged,
    yedda,
)
from nermodels.formats.flattening import count_losses, flatten_records
from nermodels.formats.report import Kind, Place, Report
from nermodels.formats.schema import Schema
from nermodels.formats.zips import Entry
from nermodels.layers import ALL_LAYERS, Layer
from nermodels.markup import Markup
from nermodels.records import Record
from nermodels.splits import Split, named_splits


class WriteOptions(NamedTuple):
    #: The project's labels. Without them, a writer goes by what the records have.
    schema: Schema | None = None
    #: The labels of the spans to write. None is all.
    labels: Set[str] | None = None


_DEFAULTS = WriteOptions()
type _Encode[Piece] = Callable[[Iterable[Record], Report, Schema | None], Iterator[Piece]]


class Writer(NamedTuple):
    #: Turns records into a file. It is given no layer but those that it `holds`.
    encode: _Encode[bytes]
    extension: str
    #: What the format can say besides flat spans.
    holds: frozenset[Layer] = frozenset()
    #: For a format that is a folder: its files, which `encode` gives as a zip.
    encode_folder: _Encode[Entry] | None = None
    #: False where spans are brackets, which can nest but not cross.
    may_cross: bool = True
    #: False for a list that is made for people, and cannot be imported.
    reads_back: bool = True
    #: Whether `count_losses` is all that it can report of labelled records that have a text.
    is_exact: bool = False
    #: The layer without which it would be empty.
    needs: Layer | None = None

    def write(
        self, records: Iterable[Record], report: Report, options: WriteOptions = _DEFAULTS
    ) -> Iterator[bytes]:
        """The records as one file. What it cannot hold is noted in `report` as it is written."""
        return self.encode(self._flattened(records, report, options), report, options.schema)

    def entries(
        self,
        name: str,
        records: Iterable[Record],
        report: Report,
        options: WriteOptions = _DEFAULTS,
    ) -> Iterator[Entry]:
        """The records as one file of a zip, or as one folder."""
        if self.encode_folder:
            records = self._flattened(records, report, options)
            for file, body in self.encode_folder(records, report, options.schema):
                yield f"{name}/{file}", body
        else:
            yield f"{name}.{self.extension}", self.write(records, report, options)

    def count_losses[L: (str, int)](
        self, markups: Iterable[Markup[L]], labels: Container[L] | None = None
    ) -> Counter[Kind]:
        """How much of each layer `write` would leave out, without writing anything."""
        return count_losses(markups, self.holds, labels, may_cross=self.may_cross)

    def _flattened(
        self, records: Iterable[Record], report: Report, options: WriteOptions
    ) -> Iterator[Record]:
        return flatten_records(
            records, self.holds, report, labels=options.labels, may_cross=self.may_cross
        )


_NESTING = frozenset({Layer.NESTING})
_OF_SPANS = _NESTING | {Layer.ATTRIBUTES, Layer.CODES}
_BUT_CATEGORIES = _OF_SPANS | {Layer.RELATIONS}
WRITERS = {
    "jsonl": Writer(jsonl.write, "jsonl", ALL_LAYERS, is_exact=True),
    "bio": Writer(partial(tagged.write_characters, scheme="bio"), "bio", is_exact=True),
    "bmes": Writer(partial(tagged.write_characters, scheme="bmes"), "bmes", is_exact=True),
    "bioes": Writer(partial(tagged.write_characters, scheme="bioes"), "bioes", is_exact=True),
    "conll": Writer(tagged.write_words, "conll"),
    "yedda": Writer(yedda.write, "ann", _NESTING, may_cross=False),
    "brat": Writer(brat.write, "zip", _BUT_CATEGORIES, brat.write_files),
    "doccano": Writer(doccano.write, "jsonl", _NESTING | {Layer.RELATIONS, Layer.CATEGORIES}),
    "label-studio": Writer(label_studio.write, "json", ALL_LAYERS, is_exact=True),
    "cmeee": Writer(shared_tasks.write_cmeee, "json", _NESTING),
    "entities": Writer(entity_list.write, "xlsx", _OF_SPANS, reads_back=False, is_exact=True),
    "relations": Writer(
        relation_list.write_workbook,
        "xlsx",
        _BUT_CATEGORIES,
        needs=Layer.RELATIONS,
        reads_back=False,
        is_exact=True,
    ),
    "relations-csv": Writer(
        relation_list.write_csv, "csv", _BUT_CATEGORIES, needs=Layer.RELATIONS, reads_back=False
    ),
}


def write_records(
    records: Iterable[Record],
    stream: IO[bytes],
    format_name: str,
    options: WriteOptions = _DEFAULTS,
) -> Report:
    """Write the records, and return what the format could not hold."""
    report = Report()
    stream.writelines(WRITERS[format_name].write(records, report, options))
    return report


def part_entries(
    parts: Iterable[tuple[str, Iterable[Record]]],
    format_name: str,
    report: Report,
    options: WriteOptions = _DEFAULTS,
) -> Iterator[Entry]:
    """The files of a zip with one file, or one brat folder, for each named part.

    Take each entry's bytes before the next entry, or `report` will lack its notes.
    """
    for name, records in parts:
        own, split = Report(), name.rpartition("/")[2]
        # An import trusts `meta["split"]`, so it must name the part that the record is in now.
        if split in ("train", "dev", "test"):
            records = (_in_split(record, split) for record in records)
        yield from WRITERS[format_name].entries(name, records, own, options)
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
