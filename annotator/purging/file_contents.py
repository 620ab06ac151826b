"""All the text in a stored file, and not only what an import took from it.

A name may lie in a column that nobody chose, a cell's note, an HTML attribute or the name of a
zip's member, and the readers may refuse the file. So its bytes are searched as well as its records.
"""

import io
import re
import zipfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import IO

from django.core.files.storage import default_storage

from annotator.bulk import batched
from annotator.purging.matching import strings_in
from nermodels.formats import ReadOptions, limits
from nermodels.formats.reading import read_source, recognise
from nermodels.formats.source import ENCODINGS, Source
from nermodels.formats.sources import ZIP_ERRORS
from nermodels.messages import UserError

#: In characters. Chunks overlap so that a string is found where one ends and the next begins.
_CHUNK, _OVERLAP = 1 << 21, 1 << 14
#: A file below this size is read in every candidate encoding: its own may be guessed wrongly, and
#: it is too short to spell a name by chance in a wrong one.
_SMALL = 1 << 16
_DEEPEST_ZIP = 4
_MOST_UNPACKED = 4 * limits.FILE_BYTES
#: The encodings to try when a file's is in doubt. Imports refuse cp1252, but its upload is stored.
_CANDIDATES = ["utf-8", *(name for name in ENCODINGS if not name.startswith("utf")), "cp1252"]
#: In a workbook or a Word file, formatting cuts a text into runs, and these tags end it.
_XML_END, _XML_TAG = re.compile(r"</(?:si|c|w:p|text:p)>"), re.compile(r"<[^<>]*>")
#: A line of a BIO file: one character, then its tag.
_TAGGED_CHARACTER = re.compile(r"^(\S)\d*(?=.{0,40}[ \t,][BIMESO]\b)[ \t,].{1,80}\n", re.MULTILINE)


class Contents:
    """Iterating gives the texts of some stored files. They overlap, and some are mere noise."""

    def __init__(
        self,
        paths: Sequence[str],
        report: Callable[[], object],
        *,
        encoding: str | None = None,
        is_corpus: bool = True,
    ) -> None:
        """`encoding` is one that the user chose. Unless `is_corpus`, only plain text is read."""
        self._paths, self._report = paths, report
        self._encoding, self._is_corpus = encoding, is_corpus
        #: Whether iterating met a file that it cannot see into, such as a zip with a password.
        self.is_opaque = False
        self._unpacked = 0

    def __iter__(self) -> Iterator[str]:
        for path in self._paths:
            try:
                file = default_storage.open(path)
            except FileNotFoundError:  # deleted since it was listed
                continue
            with file:
                for text in self._texts(Source("", partial(_from_start, file), file.size), 0):
                    self._report()
                    yield text

    def _texts(self, source: Source, depth: int) -> Iterator[str]:
        is_read = False
        if self._is_corpus and not source.name.endswith(".xml"):
            # The format and columns that were chosen may be wrong, so they are recognised afresh.
            options = ReadOptions(encoding=self._encoding, skip_faulty=True)
            with suppress(Exception):  # no reader's failure may stand in a purge's way
                yield from _records(replace(source, options=options))
                is_read = True
        if source.first_bytes.startswith(b"PK\x03\x04"):
            try:
                yield from self._members(source, depth + 1)
            except (*ZIP_ERRORS, RuntimeError, ValueError):  # damaged, or with a password
                self.is_opaque = True
            return
        try:
            is_doubtful = source.encoding != "utf-8" and source.size < _SMALL
            for text in _decoded(source, source.encoding):
                is_doubtful |= "\ufffd" in text
                yield text
        except UserError:
            if not self._is_corpus:  # a model's arrays would match only by chance
                return
            self.is_opaque |= b"\0" in source.first_bytes and not (is_read or depth)
            is_doubtful = True
            yield from _decoded(source, "utf-16-le")
            yield from _decoded(source, "utf-16-le", skip=1)  # as .xls aligns some strings
        for encoding in _CANDIDATES if is_doubtful else ():
            yield from _decoded(source, encoding)
        if self._encoding and self._encoding != source.known_encoding:
            yield from _decoded(source, self._encoding)

    def _members(self, source: Source, depth: int) -> Iterator[str]:
        with source.open() as stream, zipfile.ZipFile(stream) as archive:
            for entry in archive.infolist():
                yield entry.filename
                unmarked = entry.filename.encode("cp437", "replace")  # as Windows writes names
                yield from (unmarked.decode(each, "replace") for each in _CANDIDATES)
                self._unpacked += entry.file_size
                is_bounded = entry.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
                if is_bounded and depth <= _DEEPEST_ZIP and self._unpacked <= _MOST_UNPACKED:
                    member = Source(entry.filename, partial(archive.open, entry), entry.file_size)
                    yield from self._texts(member, depth)
                else:
                    self.is_opaque = True


def _from_start(file: IO[bytes]) -> IO[bytes]:
    """Reopen a stored file. Readers do so many times, and S3 would send all of it for each."""
    return io.BufferedReader(_Window(file))


class _Window(io.RawIOBase):
    """Reads a shared file from a position of its own, and leaves that file open when closed."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file, self._position = file, 0

    def readable(self) -> bool:
        return True

    seekable = readable

    def seek(self, offset: int, whence: int = 0) -> int:
        self._file.seek(self._position)
        self._file.seek(offset, whence)
        self._position = self._file.tell()
        return self._position

    def readinto(self, buffer: memoryview) -> int:  # type: ignore[override]
        self._file.seek(self._position)
        chunk = self._file.read(len(buffer))
        buffer[: len(chunk)] = chunk
        self._position += len(chunk)
        return len(chunk)


def _records(source: Source) -> Iterator[str]:
    """Labelled files break up their words with marks and tags, which only a reader can undo."""
    if recognise(source) in ("text", "table"):
        return
    for records in batched(read_source(source)):
        yield "\0".join(strings_in([[r.text, r.id, r.meta] for _, r in records]))


def _decoded(source: Source, encoding: str, skip: int = 0) -> Iterator[str]:
    with source.open() as raw, suppress(UnicodeError):  # UTF-16 without its byte-order mark
        raw.read(skip)
        stream, text = io.TextIOWrapper(raw, encoding, errors="replace"), ""
        while chunk := stream.read(_CHUNK):
            text = text[-_OVERLAP:] + chunk
            yield text
            if source.name.endswith(".xml"):
                yield _XML_TAG.sub("", _XML_END.sub("\0", text))
            elif (untagged := _TAGGED_CHARACTER.sub(r"\1", text)) != text:
                yield untagged
