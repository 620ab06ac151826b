from collections.abc import Iterator
from typing import IO

import orjson

from annotator.exchange.importing.drafts import Draft, Part


class Spool:
    """New documents wait in a temporary file, so that an import's size is not bound by memory."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file, self._size = file, 0
        self._offsets: dict[int, tuple[int, ...]] = {}
        #: Those that were looked up again, to which a later file may have added annotations.
        self._held: dict[int, Draft] = {}

    def add(self, draft: Draft) -> None:
        parts = [
            (p.text, p.offset, p.role, p.annotations, p.suggestions, p.unknown, p.meta)
            for p in draft.parts
        ]
        row = parts, draft.split, draft.name, draft.source, draft.meta, draft.digest
        self._offsets[draft.digest] = (*self._offsets.get(draft.digest, ())[:99], self._size)
        self._size += self._file.write(
            orjson.dumps(row, default=list, option=orjson.OPT_APPEND_NEWLINE)
        )

    def matches(self, digest: int) -> Iterator[Draft]:
        for offset in self._offsets.get(digest, ()):
            if offset not in self._held:
                self._file.seek(offset)
                self._held[offset] = _loaded(self._file.readline())
                self._file.seek(self._size)
            yield self._held[offset]

    def __iter__(self) -> Iterator[Draft]:
        self._file.seek(offset := 0)
        for line in self._file:
            yield self._held.get(offset) or _loaded(line)
            offset += len(line)


def _loaded(line: bytes) -> Draft:
    parts, *rest = orjson.loads(line)
    return Draft([Part(*part) for part in parts], *rest)
