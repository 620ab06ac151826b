"""The formats that can be written. Each streams, so that a download can start at once."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import IO, NamedTuple

from nermodels.formats import jsonl, tagged
from nermodels.formats.report import Report
from nermodels.records import Record


class Writer(NamedTuple):
    write: Callable[[Iterable[Record], Report], Iterator[bytes]]
    extension: str


WRITERS = {
    "jsonl": Writer(jsonl.write, "jsonl"),
    "bio": Writer(partial(tagged.write, scheme="bio"), "bio"),
    "bmes": Writer(partial(tagged.write, scheme="bmes"), "bmes"),
    "bioes": Writer(partial(tagged.write, scheme="bioes"), "bioes"),
    "conll": Writer(tagged.write_words, "conll"),
}


def write_records(records: Iterable[Record], stream: IO[bytes], format_name: str) -> Report:
    """Write the records, and return what the format could not hold."""
    report = Report()
    stream.writelines(WRITERS[format_name].write(records, report))
    return report
