"""Reading an archive's lines, within the limits."""

import gzip
import re
import zlib
from collections.abc import Iterator
from typing import IO, Any

import msgspec

from annotator.api.fields import Serializer
from annotator.api.handlers import describe_invalid
from annotator.exchange.archive import schema
from nermodels.messages import UserError
from nermodels.terminology.concepts import MOST_CHARACTERS

#: PostgreSQL cannot store this character, so no installation takes it.
NUL = re.compile(rb"(?<!\\)(?:\\\\)*\\u0000")
BATCH_ROWS, BATCH_BYTES = 1000, 10**6
#: A row with its line number.
NumberedRow = tuple[int, schema.Guidelines | schema.Concept | schema.Document | schema.Sentence]


def damaged(line: int, en: str, zh: str | None = None) -> UserError:
    return UserError(
        f"The archive is damaged at line {line}: {en[:300]}",
        f"归档文件第 {line} 行已损坏：{(zh or en)[:300]}",
    )


def too_large(en: str, zh: str) -> UserError:
    return UserError(f"An archive may have at most {en}.", f"归档文件的上限为{zh}。")


def validated(serializer: Serializer) -> dict[str, Any]:
    """The valid data of some part of the header."""
    if not serializer.is_valid():
        raise damaged(1, describe_invalid(serializer.errors))
    return dict(serializer.validated_data)


class ArchiveReader:
    """Reads the header at once, so that a wrong file is refused before anything is stored."""

    def __init__(self, file: IO[bytes]) -> None:
        self.stream = gzip.GzipFile(fileobj=file, mode="rb")
        self.line = self.unpacked_bytes = 0
        try:
            first = self._next_line()
            signature = msgspec.json.decode(first, type=schema.Signature)
        except UserError, ValueError, RecursionError:
            signature = None
        if signature is None or signature.format != schema.FORMAT:
            raise UserError(
                "This is not a project archive. To add text or labelled files, import them into a "
                "project.",
                "这不是项目归档文件。如需添加文本或已标注文件，请在项目中导入。",
            )
        if signature.version > schema.VERSION:
            raise UserError(
                "This archive was made by a newer Zhupi. Upgrade Zhupi to open it.",
                "此归档由更新版本的朱批生成，请先升级。",
            )
        self.header: schema.Header = self._decode(msgspec.json.Decoder(schema.Header), first)
        _check_count(self.header.sentences)
        self._codes_to_come = self.header.terminology.codes if self.header.terminology else 0
        self._concept_characters = 0

    def batches(self) -> Iterator[list[NumberedRow]]:
        """Yield the rows after the header, and fail at the end unless all of them came."""
        decoder = msgspec.json.Decoder(schema.Row)
        batch: list[NumberedRow] = []
        sentences, batch_start, previous = 0, 0, None
        while not isinstance(row := self._decode(decoder, self._next_line()), schema.End):
            if isinstance(row, schema.Sentence):
                _check_count(sentences := sentences + 1)
                if not isinstance(previous, schema.Document | schema.Sentence):
                    raise damaged(self.line, "a sentence has no document.", "句子不属于任何文档。")
            elif isinstance(previous, schema.Document):
                raise damaged(self.line, "a document has no sentence.", "文档中没有句子。")
            if isinstance(row, schema.Concept):
                self._count_concept(row)
            batch.append((self.line, row))
            previous = row
            if len(batch) >= BATCH_ROWS or self.unpacked_bytes - batch_start > BATCH_BYTES:
                yield batch
                batch, batch_start = [], self.unpacked_bytes
        # Reading on to the very end also makes gzip compare its checksum.
        if self._next_line() or row.sentences != sentences or self._codes_to_come:
            raise self._miscounted()
        yield batch

    def _count_concept(self, row: schema.Concept) -> None:
        """A terminology is held in memory until all of it has come, so its limits apply at once."""
        self._codes_to_come -= 1
        self._concept_characters += sum(len(text) or 1 for text in (row.code, *row.synonyms))
        self._concept_characters += len(row.name)
        if self._codes_to_come < 0:
            raise self._miscounted()
        if self._concept_characters > (most := MOST_CHARACTERS):
            raise too_large(f"{most:,} characters in its terminology", f"术语集 {most:,} 个字符")

    def _next_line(self) -> bytes:
        self.line += 1
        try:
            line = self.stream.readline(schema.MAX_LINE_BYTES + 1)
        except EOFError as error:
            raise self._cut_short() from error
        except (gzip.BadGzipFile, zlib.error) as error:
            raise damaged(self.line, str(error)) from error
        self.unpacked_bytes += len(line)
        if len(line) > schema.MAX_LINE_BYTES:
            size = schema.MAX_LINE_BYTES // 10**6
            raise too_large(f"{size} MB in one line", f"每行 {size} MB")
        if self.unpacked_bytes > schema.MAX_UNPACKED_BYTES:
            size = schema.MAX_UNPACKED_BYTES // 10**9
            raise too_large(f"{size} GB when unpacked", f"解压后 {size} GB")
        return line

    def _decode(self, decoder: msgspec.json.Decoder[Any], line: bytes) -> Any:
        if not line:
            raise self._cut_short()
        if b"\\u0000" in line and NUL.search(line):
            raise damaged(self.line, "it holds a NUL character.", "含有空字符（NUL）。")
        try:
            return decoder.decode(line)
        except UserError as error:  # `Markup` checks its relations as it is made
            raise damaged(self.line, *error.message) from error
        except (ValueError, RecursionError) as error:
            raise damaged(self.line, str(error)) from error

    def _miscounted(self) -> UserError:
        return damaged(self.line, "lines are missing or extra.", "行数不符。")

    def _cut_short(self) -> UserError:
        return damaged(self.line, "it stops short. Download it again.", "文件不完整，请重新下载。")


def _check_count(sentences: int) -> None:
    if sentences > (most := schema.MAX_SENTENCES):
        raise too_large(f"{most:,} sentences", f" {most:,} 句")
