"""Recognises a source's format by its content, and reads it."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from nermodels.formats import brat, json_files, plain, tables, tagged, workbooks, yedda
from nermodels.formats.checks import check_record
from nermodels.formats.report import Report
from nermodels.formats.source import Located, ReadOptions, Source
from nermodels.formats.sources import ZIP_ERRORS, damaged_zip, path_sources, unpacked
from nermodels.messages import Message, UserError
from nermodels.records import Record


class Reader(NamedTuple):
    recognises: Callable[[Source], bool]
    read: Callable[[Source], Iterator[Located]]


#: The first that recognises a file reads it.
READERS = {
    "excel": Reader(workbooks.recognises, workbooks.read),
    "yedda-config": Reader(yedda.recognises_config, yedda.read_config),
    "brat": Reader(brat.recognises, brat.read),
    "json": Reader(json_files.recognises, json_files.read),
    "tags": Reader(tagged.recognises, tagged.read),
    "table": Reader(tables.recognises, tables.read),
    "yedda": Reader(yedda.recognises, yedda.read),
    "text": Reader(lambda source: True, plain.read),
}


def recognise(source: Source) -> str:
    """Name the reader for a source. Reading may then name its format more closely."""
    if source.companion and not source.format:
        source.format = source.options.format or "brat"
    if not source.format:
        try:
            source.format = source.options.format or next(
                name for name, reader in READERS.items() if reader.recognises(source)
            )
        except ZIP_ERRORS:
            raise damaged_zip(source) from None
    return source.format


def read_source(source: Source) -> Iterator[Located]:
    empty = True
    try:
        for place, record in READERS[recognise(source)].read(source):
            empty = False
            if source.options.unfinished_as_labelled and record.model is None:
                record.spans = record.spans or []
            try:
                check_record(record, place, source.report)
            except UserError as error:
                source.fault(place, error.message)
            else:
                yield place, record
    except ZIP_ERRORS:
        raise damaged_zip(source) from None
    source.forget()
    if empty and not source.label_keys:
        source.fault(source.place(), _EMPTY)


_EMPTY = Message("The file is empty: it holds no text.", "文件是空的，没有任何文本。")


def read_located(
    paths: Iterable[str | Path], options: ReadOptions, report: Report
) -> Iterator[Located]:
    with unpacked(path_sources(paths, options, report)) as sources:
        for source in sources:
            yield from read_source(source)


def read_records(
    *paths: str | Path, options: ReadOptions | None = None, report: Report | None = None
) -> Iterator[Record]:
    """Read files, folders and zips of any known format. Repairs are noted in `report`."""
    return (
        record for _, record in read_located(paths, options or ReadOptions(), report or Report())
    )
