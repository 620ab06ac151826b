"""Recognises a source's format by its content, and reads it."""

from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from operator import itemgetter
from pathlib import Path
from typing import NamedTuple

from nermodels.formats import (
    brat,
    brat_config,
    json_files,
    lookalikes,
    plain,
    tables,
    tagged,
    workbooks,
    yedda,
)
from nermodels.formats.checks import check_record
from nermodels.formats.joining import join_threads
from nermodels.formats.raw import RawLocated
from nermodels.formats.report import Kind, Report
from nermodels.formats.source import Located, ReadOptions, Source
from nermodels.formats.sources import ZIP_ERRORS, damaged_zip, path_sources, unpacked
from nermodels.messages import Message, UserError
from nermodels.records import Record


class Reader(NamedTuple):
    recognises: Callable[[Source], bool]
    read: Callable[[Source], Iterator[RawLocated]]


#: The first that recognises a file reads it.
READERS = {
    "excel": Reader(workbooks.recognises, workbooks.read),
    "yedda-config": Reader(yedda.recognises_config, yedda.read_config),
    brat_config.FORMAT: Reader(brat_config.recognises, brat_config.read),
    "brat": Reader(brat.recognises, brat.read),
    "json": Reader(json_files.recognises, json_files.read),
    "tags": Reader(tagged.recognises, tagged.read),
    "table": Reader(tables.recognises, tables.read),
    "yedda": Reader(yedda.recognises, yedda.read),
    "text": Reader(lambda source: True, plain.read),
}


def recognise(source: Source) -> str:
    """Name the reader for a source. Reading may then name its format more closely."""
    source.options = source.options.for_file(source.name)
    if source.companion and not source.format:
        source.format = source.options.format or "brat"
    elif source.options.format and not source.format and brat_config.is_schema(source.name):
        source.format = brat_config.FORMAT  # the user's choice is about the corpus beside it
    if not source.format:
        try:
            source.format = source.options.format or _recognised(source)
        except ZIP_ERRORS:
            raise damaged_zip(source) from None
    return source.format


def _recognised(source: Source) -> str:
    name = next(name for name, reader in READERS.items() if reader.recognises(source))
    # These two readers would misread CoNLL-U and the like. As text, `check_format` refuses it.
    return "text" if name in ("tags", "table") and lookalikes.unsupported_format(source) else name


def read_source(source: Source) -> Iterator[Located]:
    return join_threads(_checked(source))


def _checked(source: Source) -> Iterator[RawLocated]:
    faults = source.report.counts[Kind.FAULTY]
    try:
        name = recognise(source)
        if name == "text":
            lookalikes.check_format(source)
        located = READERS[name].read(source)
        first = list(islice(located, lookalikes.SAMPLE))
        if not source.companion:
            lookalikes.check_texts(source, first)
        for place, record in chain(first, located):
            if source.options.unfinished_as_labelled and record.model is None:
                record.spans = record.spans or []
            try:
                check_record(record, place, source.report, layers=source.options.layers)
            except UserError as error:
                source.refuse_or_skip(place, error.message)
            else:
                yield place, record
    except ZIP_ERRORS:
        raise damaged_zip(source) from None
    source.drop_samples()
    is_config = source.label_keys or source.format == brat_config.FORMAT
    if not first and not is_config and faults == source.report.counts[Kind.FAULTY]:
        source.refuse_or_skip(source.place(), _EMPTY)


_EMPTY = Message("The file is empty: it holds no text.", "文件是空的，没有任何文本。")


def read_located(
    paths: Iterable[str | Path], options: ReadOptions, report: Report
) -> Iterator[Located]:
    with unpacked(path_sources(paths, options, report)) as sources:
        for source in sources:
            yield from read_source(source)
            if source.schema:  # records alone have no place for it
                report.note(Kind.OTHER_FILE, source.place())


def read_records(
    *paths: str | Path, options: ReadOptions | None = None, report: Report | None = None
) -> Iterator[Record]:
    """Read files, folders and zips of any known format. Repairs are noted in `report`."""
    return map(itemgetter(1), read_located(paths, options or ReadOptions(), report or Report()))
