"""Plain text: each line is one record that is not labelled."""

from collections.abc import Iterator

from nermodels.formats.source import Located, Source
from nermodels.records import Record


def read(source: Source) -> Iterator[Located]:
    with source.text() as lines:
        for number, line in enumerate(lines, 1):
            if not line.isspace():
                yield source.place(number), Record(line.removesuffix("\n"))
