"""Gathers a terminology's rows into concepts, within its limits, and notes what was left out."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum

from nermodels.formats.report import Place
from nermodels.messages import Message, UserError
from nermodels.spans import CODE_CHARACTERS
from nermodels.terminology import number_codes
from nermodels.terminology.concepts import MOST_CHARACTERS, MOST_ROWS, NAME_CHARACTERS, Concept


class Note(Enum):
    NOT_DATA = Message(
        "Titles, notes and repeated headers, left out", "标题、说明和重复的表头已略去"
    )
    NO_CODE = Message("Rows with no code, left out", "没有编码的行已略去")
    NO_NAME = Message("Codes with no name, kept", "没有名称的编码已保留")
    REPEATED = Message(
        "Rows that repeat a code; their names became its synonyms",
        "编码重复的行，其名称已作为同义词",
    )
    NUMBER = Message(
        "Codes that Excel holds as numbers; check that they have lost no zeros",
        "Excel 按数字保存的编码，请核对是否丢失了 0",
    )
    LOST_ZEROS = Message(
        "Repeated codes that Excel may have cut short, as from 00.10 to 0.1; if so, upload the "
        "file as it was published",
        "重复的编码可能已被 Excel 截短（如 00.10 变成 0.1）；若是如此，请上传发布时的原始文件",
    )
    OTHER_TABLE = Message(
        "Sheets and files with no codes, left out", "没有编码的工作表或文件已略去"
    )


@dataclass(frozen=True)
class TerminologyFile:
    #: In the order of the file. Their codes all differ.
    concepts: list[Concept]
    #: Which columns were read, and all that was left out or is in doubt.
    notes: list[Message]


class Gathered:
    """The names of each code so far, and what there is to say about the rows."""

    def __init__(self, on_rows: Callable[[int], None]) -> None:
        self.names: dict[str, list[str]] = {}
        self.tables: list[Message] = []
        self.rows = self._characters = 0
        self._on_rows = on_rows
        self._repeated: dict[str, Place] = {}
        self._counts: Counter[Note] = Counter()
        self._first: dict[Note, Place] = {}

    def note(self, note: Note, place: Place) -> None:
        self._counts[note] += 1
        self._first.setdefault(note, place)
        if self._counts[note] > MOST_ROWS:
            raise _too_many_rows(place)

    def add(self, place: Place, code: str, names: list[str]) -> None:
        self.rows += 1
        self._characters += len(code) + sum(map(len, names))
        self._check_limits(place, code, names)
        if self.rows % 1000 == 0:
            self._on_rows(self.rows)
        if code in self.names:
            self.note(Note.REPEATED, place)
            self._repeated.setdefault(code, place)
            self.names[code] += names
        else:
            self.names[code] = names
            if not names:
                self.note(Note.NO_NAME, place)

    def _check_limits(self, place: Place, code: str, names: list[str]) -> None:
        if self.rows > MOST_ROWS:
            raise _too_many_rows(place)
        if self._characters > MOST_CHARACTERS:
            raise place.error(
                f"A terminology may hold {MOST_CHARACTERS:,} characters, and this has more.",
                f"术语集最多 {MOST_CHARACTERS:,} 个字符，此文件已超出。",
            )
        if len(code) > CODE_CHARACTERS or max(map(len, names), default=0) > NAME_CHARACTERS:
            raise place.error(
                f"A code has at most {CODE_CHARACTERS} characters, and a name {NAME_CHARACTERS:,}. "
                "Check that the right columns were chosen.",
                f"编码最多 {CODE_CHARACTERS} 个字符，名称最多 {NAME_CHARACTERS:,} 个字符。"
                "请核对所选的列是否正确。",
            )

    def finish(self) -> TerminologyFile:
        concepts = []
        for code, names in self.names.items():
            name, *synonyms = dict.fromkeys(names or [""])
            concepts.append(Concept(code, name, tuple(synonyms)))
        if number_codes.may_have_lost_zeros(self._repeated, self.names):
            for code, place in self._repeated.items():
                if "." in code:
                    self.note(Note.LOST_ZEROS, place)
        notes = [
            Message(
                f"{note.value.en}: {count:,}, first at {self._first[note].message.en}.",
                f"{note.value.zh}：{count:,} 处，首见于 {self._first[note].message.zh}。",
            )
            for note, count in self._counts.items()
        ]
        return TerminologyFile(concepts, self.tables + notes)


def _too_many_rows(place: Place) -> UserError:
    return Place(place.file).error(
        f"A terminology may have {MOST_ROWS:,} rows, and this has more. Leave out the chapters "
        "that the project does not need.",
        f"术语集最多 {MOST_ROWS:,} 行，此文件已超出。请删去项目用不到的章节。",
    )
