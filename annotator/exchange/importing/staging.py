"""New documents wait in a temporary file, so that an import's size is not bound by memory."""

from collections.abc import Iterator
from typing import IO

import msgspec

from annotator.exchange.importing.documents import ImportDocument

#: How many copies of one text can be matched. A file may repeat a short text without end.
MAX_COPIES = 100

_encode = msgspec.json.Encoder().encode
_decode = msgspec.json.Decoder(ImportDocument).decode


class StagedDocuments:
    def __init__(self, file: IO[bytes]) -> None:
        self._file, self._size = file, 0
        self._offsets_by_digest: dict[int, tuple[int, ...]] = {}
        #: By offset, those that `with_digest` has given out. They may have been changed since.
        self._in_memory: dict[int, ImportDocument] = {}

    def add(self, document: ImportDocument) -> None:
        earlier = self._offsets_by_digest.get(document.digest, ())
        self._offsets_by_digest[document.digest] = (*earlier[: MAX_COPIES - 1], self._size)
        self._size += self._file.write(_encode(document) + b"\n")

    def with_digest(self, digest: int) -> Iterator[ImportDocument]:
        """A change to one of these is kept, as when a later file adds an annotation."""
        for offset in self._offsets_by_digest.get(digest, ()):
            if offset not in self._in_memory:
                self._file.seek(offset)
                self._in_memory[offset] = _decode(self._file.readline())
                self._file.seek(self._size)
            yield self._in_memory[offset]

    def __iter__(self) -> Iterator[ImportDocument]:
        self._file.seek(offset := 0)
        for line in self._file:
            yield self._in_memory.get(offset) or _decode(line)
            offset += len(line)
