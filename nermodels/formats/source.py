"""One input file: its bytes as text, the user's choices, and where its repairs are noted."""

import io
import re
from collections.abc import Callable, Iterator, Mapping, Sequence, Set
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import IO, Any

from nermodels.formats.raw import RawRecord
from nermodels.formats.report import Kind, Place, Report, Unit
from nermodels.formats.schema import Schema
from nermodels.layers import ALL_LAYERS, Layer
from nermodels.messages import Message, UserError
from nermodels.records import Record

_RECOGNISED = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "gb18030", "big5hkscs")
#: Nearly any bytes are valid Windows-1252, damaged Chinese too, so it has to be chosen.
ENCODINGS = (*_RECOGNISED, "cp1252")
#: Japanese and Korean are valid GBK too, so the detector must know them for them to be refused.
_FOREIGN = ("cp932", "euc_jis_2004", "euc_kr")
_SAMPLE_SIZE = 1 << 16
#: Two high bytes or a null, as Chinese has in any encoding. A sample with none is Western text,
#: whose "µg" or "Größe" would also be valid Big5 or GBK.
_WIDE_CHARACTER = re.compile(rb"[\x80-\xff]{2}(?![a-z])|\0")
_WESTERN = Message(
    "This is not UTF-8, and looks like Western text. Choose its encoding, such as Windows-1252 "
    "(--encoding cp1252), or save it as UTF-8.",
    "这里不是 UTF-8，看起来是西文。请选择编码，如 Windows-1252（--encoding cp1252），"
    "或另存为 UTF-8。",
)
_UNKNOWN_ENCODING = Message(
    "This is not UTF-8, and the file is not UTF-16, GBK or Big5. It is a binary file, damaged, or "
    "in another encoding. Save it as UTF-8, or choose its encoding (--encoding) to have the "
    "damaged line named.",
    "这里不是 UTF-8，文件也不是 UTF-16、GBK 或 Big5。它是二进制文件、已损坏，或使用了其他编码。"
    "请另存为 UTF-8，或选择编码（--encoding）以找出损坏的行。",
)

#: Records with the same place belong to one document.
Located = tuple[Place, Record]


def detect_encoding(sample: bytes) -> str | None:
    import chardet  # imported late, since its tables take memory

    found = chardet.detect(
        sample,
        max_bytes=2 * _SAMPLE_SIZE - 4,
        include_encodings=("ascii", *_RECOGNISED, *_FOREIGN),
        no_match_encoding=None,
        compat_names=False,
    )["encoding"]
    return "utf-8" if found == "ascii" else None if found in _FOREIGN else found


@dataclass(frozen=True, kw_only=True)
class ReadOptions:
    """The user's overrides. Whatever is None is recognised from the content."""

    format: str | None = None
    encoding: str | None = None
    question_columns: Sequence[str] | None = None
    answer_columns: Sequence[str] | None = None
    #: Read unfinished records as labelled, with no entity unless they have spans.
    unfinished_as_labelled: bool = False
    skip_faulty: bool = False
    #: Of a tag file's columns, counted from 1, the one whose tags are read.
    tag_column: int | None = None
    #: Read a file as text, though it looks labelled in a way that no reader knows.
    as_plain_text: bool = False
    #: A doccano file counts code points, where doccano itself counts UTF-16 units.
    code_points: bool = False
    #: Any other layer is left out and reported. With none, only the outer spans are read.
    layers: Set[Layer] = ALL_LAYERS
    #: From a source's name to its own `question_columns` and `answer_columns`.
    files: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)

    def for_file(self, name: str) -> ReadOptions:
        own = self.files.get(name, {})
        question, answers = own.get("question_columns"), own.get("answer_columns")
        if question is None and answers is None:
            return self
        return replace(self, question_columns=question, answer_columns=answers)


@dataclass
class Source:
    name: str
    open: Callable[[], IO[bytes]]
    size: int
    options: ReadOptions = field(default_factory=ReadOptions)
    report: Report = field(default_factory=Report)
    #: The `.txt` that lies beside a brat `.ann`.
    companion: Source | None = None
    #: The format and columns that the reader found, which the import preview shows.
    format: str = ""
    columns: list[str] = field(default_factory=list, init=False)
    question_columns: list[str] = field(default_factory=list, init=False)
    answer_columns: list[str] = field(default_factory=list, init=False)
    #: From each label of a YEDDA configuration to its key.
    label_keys: dict[str, str] = field(default_factory=dict, init=False)
    #: The labels of a brat `annotation.conf`, once it has been read.
    schema: Schema = field(default=(), init=False)
    _stream: IO[bytes] | None = field(default=None, init=False)
    _scans: dict[object, Any] = field(default_factory=dict, init=False)

    def place(self, number: int = 0, unit: Unit = "line") -> Place:
        return Place(self.name, number, unit)

    def refuse_or_skip(self, place: Place, message: Message) -> None:
        """Refuse the file for one record, unless the user chose to leave such records out."""
        if not self.options.skip_faulty:
            raise place.error(*message)
        self.report.note(Kind.FAULTY, place, detail=message)

    def mark_unfinished(self, place: Place, record: RawRecord) -> RawRecord:
        """Make a record that nobody finished "not labelled", unless the user chose otherwise."""
        if not self.options.unfinished_as_labelled:
            record.unlabel()
            self.report.note(Kind.UNFINISHED, place)
        return record

    def scan_once[T](self, scan: Callable[[Source], T]) -> T:
        """The cached result of an extra pass over the file, whose faults and repairs go unnoted."""
        if scan not in self._scans:
            quiet = replace(self.options, encoding=self.encoding, skip_faulty=True)
            self._scans[scan] = scan(replace(self, options=quiet, report=Report()))
        return self._scans[scan]  # type: ignore[no-any-return]

    @cached_property
    def first_bytes(self) -> bytes:
        with self.open() as stream:
            return stream.read(2 * _SAMPLE_SIZE)

    @cached_property
    def encoding(self) -> str:
        if self.options.encoding:
            return self.options.encoding
        with self.open() as stream:  # an ASCII start fits every encoding, so look past it
            blocks = iter(lambda: stream.read(_SAMPLE_SIZE), b"")
            non_ascii = next((block for block in blocks if not block.isascii()), b"")
            sample = non_ascii + stream.read(_SAMPLE_SIZE) or self.first_bytes
        is_western = non_ascii and not _WIDE_CHARACTER.search(sample)
        if is_western and (line := self._first_invalid_line("utf-8")):
            raise self.place(line).error(*_WESTERN)
        found = detect_encoding(sample)
        if found is None:
            raise self.place(self._first_invalid_line("utf-8")).error(*_UNKNOWN_ENCODING)
        return found

    @property
    def known_encoding(self) -> str:
        """Empty for a workbook, or before the file has been read as text."""
        return str(vars(self).get("encoding", ""))

    @cached_property
    def head(self) -> list[str]:
        """The first whole lines, by which the format is recognised."""
        with self.text() as stream:
            lines = stream.read(_SAMPLE_SIZE).split("\n")
            return lines[:-1] if len(lines) > 1 and stream.read(1) else lines

    @contextmanager
    def text(self, *, newline: str | None = None) -> Iterator[IO[str]]:
        encoding = "utf-8-sig" if self.encoding == "utf-8" else self.encoding
        with self.open() as raw, io.TextIOWrapper(raw, encoding, newline=newline) as stream:
            self._stream = raw
            try:
                yield stream
            except UnicodeError:
                raise self._undecodable() from None

    def drop_samples(self) -> None:
        """Let go of the samples, since a folder may have thousands of sources."""
        for name in ("first_bytes", "head", "_stream"):
            vars(self).pop(name, None)
        if self.companion:
            self.companion.drop_samples()

    @property
    def bytes_read(self) -> int:
        return self.size if self._stream is None or self._stream.closed else self._stream.tell()

    def _first_invalid_line(self, encoding: str) -> int:
        with self.open() as raw, io.TextIOWrapper(raw, encoding, errors="replace") as stream:
            try:
                return next((n for n, text in enumerate(stream, 1) if "\ufffd" in text), 0)
            except UnicodeError:  # UTF-16 was chosen for a file with no byte-order mark
                return 1

    def _undecodable(self) -> UserError:
        encoding = self.encoding.removesuffix("-sig")
        return self.place(self._first_invalid_line(encoding)).error(
            f"This is not valid {encoding.upper()}. The file is damaged or in another encoding.",
            f"这里不是有效的 {encoding.upper()} 编码。文件已损坏，或使用了其他编码。",
        )
