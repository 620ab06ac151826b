"""Recognises a source's format by its content, and reads it."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from nermodels.formats import json_files, plain, tagged
from nermodels.formats.checks import check_record
from nermodels.formats.report import Report
from nermodels.formats.source import Located, ReadOptions, Source
from nermodels.formats.sources import path_sources
from nermodels.messages import UserError
from nermodels.records import Record


class Reader(NamedTuple):
    recognises: Callable[[Source], bool]
    read: Callable[[Source], Iterator[Located]]


#: The first that recognises a file reads it.
READERS = {
    "json": Reader(json_files.recognises, json_files.read),
    "tags": Reader(tagged.recognises, tagged.read),
    "text": Reader(lambda source: True, plain.read),
}


def read_source(source: Source) -> Iterator[Located]:
    source.format = source.options.format or next(
        name for name, reader in READERS.items() if reader.recognises(source)
    )
    empty = True
    for place, record in READERS[source.format].read(source):
        empty = False
        try:
            check_record(record, place, source.report)
        except UserError as error:
            source.fault(place, error.message)
        else:
            yield place, record
    if empty:
        raise source.place().error(
            "The file is empty: it holds no text.", "文件是空的，没有任何文本。"
        )


def read_records(
    *paths: str | Path, options: ReadOptions | None = None, report: Report | None = None
) -> Iterator[Record]:
    """Read files, folders and zips of any known format. Repairs are noted in `report`."""
    for source in path_sources(paths, options or ReadOptions(), report or Report()):
        for _, record in read_source(source):
            yield record
