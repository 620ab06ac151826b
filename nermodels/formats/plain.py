"""Plain text: each line is one record that is not labelled."""

from collections.abc import Iterator

from nermodels.formats.raw import RawLocated, RawRecord
from nermodels.formats.source import Source


def read(source: Source) -> Iterator[RawLocated]:
    with source.text() as lines:
        for number, line in enumerate(lines, 1):
            if not line.isspace():
                yield source.place(number), RawRecord(line.removesuffix("\n"))
