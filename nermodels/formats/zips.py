"""Zip files written as a stream of bytes. The same entries always give the same bytes."""

import io
import zipfile
from collections.abc import Iterable, Iterator
from typing import Any

Entry = tuple[str, Iterable[bytes]]
CHUNK_BYTES = 1 << 17


class _Sink(io.RawIOBase):
    def __init__(self) -> None:
        self.pending = bytearray()

    def write(self, chunk: Any) -> int:
        self.pending += chunk
        return len(chunk)

    def take(self) -> bytes:
        taken, self.pending = bytes(self.pending), bytearray()
        return taken


def in_chunks(pieces: Iterable[bytes]) -> Iterator[bytes]:
    """Join small pieces, since each write to a socket or a compressor has a fixed cost."""
    pending = bytearray()
    for piece in pieces:
        pending += piece
        if len(pending) >= CHUNK_BYTES:
            yield bytes(pending)
            pending.clear()
    if pending:
        yield bytes(pending)


def zip_stream(entries: Iterable[Entry]) -> Iterator[bytes]:
    sink = _Sink()
    with zipfile.ZipFile(sink, "w") as archive:
        for name, pieces in entries:
            entry = zipfile.ZipInfo(name)
            entry.external_attr = 0o644 << 16
            small = isinstance(pieces, list) and sum(map(len, pieces)) < 1024
            entry.compress_type = zipfile.ZIP_STORED if small else zipfile.ZIP_DEFLATED
            with archive.open(entry, "w") as member:
                for chunk in in_chunks(pieces):
                    member.write(chunk)
                    if len(sink.pending) >= CHUNK_BYTES:
                        yield sink.take()
    yield sink.take()
