"""Which columns of a table hold the code, the name and the synonyms."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from nermodels.messages import Message, UserError

Cells = Sequence[str]

_CODE_VALUE = re.compile(
    r"(?!\d{4}[-/]\d\d?[-/]\d\d?$)(?=\D*\d)[A-Za-z0-9][A-Za-z0-9.:/_-]*([+†*] ?[A-Za-z0-9./]*){0,3}"
)
_LETTERS_CODE = re.compile(r"[A-Z]{1,6}")
#: Headers are matched in lower case, without spaces and punctuation.
_CODE = re.compile(r"[编編代][码碼]|[码碼]$|codes?($|\d)|^code|^icd\d*(cm|pcs)?\d?$")
_IDENTIFIER = re.compile(r"[编編][号號]|^(concept|term)?id$|^cui$")
_ADDITIONAL = re.compile(r"附加|星号|副码|additional|asterisk")
_SYNONYM = re.compile(
    r"同[义義]|近义|[别別又俗简簡][名称稱]|可选用词|曾用名|常用名|商品名|缩写|synonym|alias|abbr"
    r"|(alt|alternative|other)(name|term|label)"
)
_NAME = re.compile(
    r"名[称稱]|名$|术语|描述|^(疾病|诊断|手术|操作|手术操作|标准词|中文|英文)$"
    r"|name|term$|title|desc|display|label$|^english$|^chinese$"
)
#: Such a name is a synonym, if there is another.
_SECOND_NAME = re.compile(r"英文|english|(^en|(name|title|term|label)en$)|short")
_PREFERRED = re.compile(
    r"主要|标准|规范|中文|pref|long|chinese|(zh|cn)$|^(编码|代码|名称|code|name)$"
)
#: A level above the row's own, as in the chapters and categories of ICD-10.
_BROADER = re.compile(r"^[章节]|[类亚细]目|分类|类别|chapter|section|block|category|group")
_NEITHER = re.compile(r"助记|拼音|五笔|简码|首字母|范围|序号|上级|父|range|parent|pinyin|system")
_ROLE_WORDS = re.compile(r"[编編代][码碼]|名[称稱]|code|name")
_LONGEST_HEADER = 60
#: The header is among this many first rows that are not empty.
_HEADER_ROWS = 30


@dataclass(frozen=True, kw_only=True)
class ColumnChoices:
    """Columns by header, letter or number from 1. Those that are not given are recognised."""

    code: str = ""
    name: str = ""
    synonyms: Sequence[str] | None = None


class Columns(NamedTuple):
    """Columns are counted from 0."""

    #: How many rows stand above the first code, the header included.
    rows_above: int
    #: Empty if the table has none.
    header: Cells
    code: int
    name: int
    synonyms: list[int]
    #: The asterisk code that goes with a dagger code, or the code of a row that has no main one.
    additional_code: int | None
    #: Every column from this one on holds synonyms too.
    more_synonyms_from: int | None

    def describe(self) -> Message:
        parts: list[tuple[str, str, Sequence[int | None]]] = [
            ("codes", "编码", [self.code]),
            ("additional codes", "附加编码", [self.additional_code]),
            ("names", "名称", [self.name]),
            ("synonyms", "同义词", self.synonyms),
        ]
        shown = [
            (en, zh, _listed(self.header, [n for n in numbers if n is not None]))
            for en, zh, numbers in parts
        ]
        return Message(
            "; ".join(f"{en} from {columns}" for en, _, columns in shown if columns),
            "；".join(f"{zh}取自 {columns}" for _, zh, columns in shown if columns),
        )


class NoColumnsError(UserError):
    """The table does not look like a terminology at all."""


def looks_like_code(cell: str) -> bool:
    return len(cell) < 40 and bool(_CODE_VALUE.fullmatch(unicodedata.normalize("NFKC", cell)))


def find_columns(rows: Sequence[Cells], choices: ColumnChoices) -> Columns:
    """Go by the header of a table's first rows or, where that does not say, by what they hold."""
    at = _header_row(rows, choices)
    header, body = (rows[at], rows[at + 1 :]) if at is not None else ([], rows)
    width = max(map(len, rows))
    keys = [_key(cell) for cell in header]
    values = [[row[n] for row in body if n < len(row) and row[n]] for n in range(width)]
    table = _Table(header, keys, values, len(body))
    synonyms = [table.chosen(name) for name in choices.synonyms or ()]
    name = table.chosen(choices.name) if choices.name else None
    code = table.chosen(choices.code) if choices.code else table.code_column({name, *synonyms})
    if at is None:  # title rows, or a header in words that are not known
        is_code = [code < len(row) and _may_be_code(row[code]) for row in rows[:_HEADER_ROWS]]
        at = (is_code.index(True) if any(is_code) else 0) - 1
    if name is None:
        name = table.name_column(code, {code, *synonyms})
    if len({code, name, *synonyms}) < 2 + len(set(synonyms)):
        raise UserError(
            "Codes, names and synonyms need a column each.", "编码、名称和同义词须各用一列。"
        )
    more = None
    if choices.synonyms is None:
        synonyms = [n for n in table.synonym_columns(name) if n not in (code, name)]
        last_named = max((n for n, cell in enumerate(header) if cell), default=None)
        more = width if last_named is None else last_named + 1 if last_named in synonyms else None
    additional = [n for n in table.named(_CODE) if _ADDITIONAL.search(keys[n]) and n != code]
    extra = additional[0] if additional and not choices.code else None
    return Columns(at + 1, header, code, name, synonyms, extra, more)


def _may_be_code(cell: str) -> bool:
    return looks_like_code(cell) or bool(_LETTERS_CODE.fullmatch(cell))


def _key(cell: str) -> str:
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", cell).casefold())


def _header_row(rows: Sequence[Cells], choices: ColumnChoices) -> int | None:
    """The row that names most roles. It has no code in it, other than a name such as ICD-10."""
    chosen = {_key(name) for name in (choices.code, choices.name) if not _is_position(name)} - {""}
    scores = []
    for at, cells in enumerate(rows[:_HEADER_ROWS]):
        filled = [cell for cell in cells if cell]
        keys = [_key(cell) for cell in filled if len(cell) <= _LONGEST_HEADER]
        codes = {key for key in keys if _CODE.search(key) or _IDENTIFIER.search(key)}
        names = {key for key in keys if _NAME.search(key)} - codes
        named = codes | names | chosen
        has_code = any(looks_like_code(cell) and _key(cell) not in named for cell in filled)
        roles = bool(codes) + bool(names) + 2 * len(chosen.intersection(keys))
        # A header that names one role stands right above the codes. Otherwise it is a title.
        is_last = any(looks_like_code(cell) for row in rows[at + 1 : at + 2] for cell in row)
        if len(filled) > 1 and (roles > 1 or (roles and is_last and not has_code)):
            scores.append((not has_code, roles, len(filled), -at))
    if not scores:
        return None
    is_clean, _, _, at = max(scores)
    # Beside a column such as "2019", a header has a code in it. Among codes, it is a row of data.
    below_codes = any(len(row) > 1 and looks_like_code(row[0]) for row in rows[:-at])
    return -at if is_clean or not below_codes else None


def _is_position(name: str) -> bool:
    return bool(re.fullmatch(r"[A-Za-z]|\d{1,3}", name.strip(), re.ASCII))


def column_letter(number: int) -> str:
    return (column_letter(number // 26 - 1) if number >= 26 else "") + chr(ord("A") + number % 26)


def _listed(header: Cells, numbers: Sequence[int]) -> str:
    titles = [header[n][:30] if n < len(header) else "" for n in numbers]
    return ", ".join(
        f"{column_letter(n)} “{title}”" if title else column_letter(n)
        for n, title in zip(numbers[:20], titles, strict=False)
    )


@dataclass
class _Table:
    header: Cells
    keys: list[str]
    #: For each column, the cells below the header that are not empty.
    values: list[list[str]]
    height: int

    def named(self, pattern: re.Pattern[str]) -> list[int]:
        keys = enumerate(self.keys)
        return [n for n, key in keys if pattern.search(key) and not _NEITHER.search(key)]

    def chosen(self, name: str) -> int:
        name = name.strip()
        if _key(name) and _key(name) in self.keys:
            return self.keys.index(_key(name))
        if _is_position(name):
            number = int(name) - 1 if name.isdigit() else ord(name.upper()) - ord("A")
            if 0 <= number < len(self.values):
                return number
        known = _listed(self.header, range(len(self.values)))
        raise NoColumnsError(
            f"There is no column “{name}”. The columns are {known}.",
            f"没有“{name}”这一列。现有的列：{known}。",
        )

    def code_column(self, taken: set[int | None]) -> int:
        named = [
            n
            for n in self.named(_CODE) or self.named(_IDENTIFIER)
            if n not in taken and not _SYNONYM.search(self.keys[n])
        ]
        named = [n for n in named if not self._holds_words(n)] or named[-1:]
        main = [n for n in named if not _ADDITIONAL.search(self.keys[n])] or named
        found = self._finest(main) or self._holding_codes(taken)
        if len(found) == 1 and self._is_serial(found[0]) and not self.named(_CODE):
            found = self._holding_codes(taken) or found
        return self._only(found, Message("codes", "编码"))

    def name_column(self, code: int, taken: set[int]) -> int:
        named = [n for n in self._named_as_names() if n not in taken]
        first = [n for n in named if not _SECOND_NAME.search(self.keys[n])] or named
        subject = _ROLE_WORDS.sub("", self.keys[code]) if code < len(self.keys) else ""
        paired = [n for n in first if subject and self.keys[n].startswith(subject)]
        found = self._finest(paired or first)
        if not found:
            texts = [n for n in self._holding_names() if n not in (*taken, *self.named(_SYNONYM))]
            full = [n for n in texts if len(self.values[n]) > self.height / 2] or texts
            found = ([n for n in full if not "".join(self.values[n]).isascii()] or full)[:1]
        return self._only(found, Message("names", "名称"))

    def synonym_columns(self, name: int) -> list[int]:
        if not self.header:
            return [n for n in self._holding_names() if n > name]
        second = [n for n in self._named_as_names() if _SECOND_NAME.search(self.keys[n])]
        own = [n for n in second if not _BROADER.search(self.keys[n])]
        return sorted({*self.named(_SYNONYM), *own})

    def _named_as_names(self) -> list[int]:
        codes = [n for n in self.named(_CODE) if not self._holds_words(n)]
        return [n for n in self.named(_NAME) if n not in (*codes, *self.named(_SYNONYM))]

    def _finest(self, named: list[int]) -> list[int]:
        own = [n for n in named if not _BROADER.search(self.keys[n])] or named[-1:]
        own = [n for n in own if self.values[n]] or own
        return [n for n in own if _PREFERRED.search(self.keys[n])] or own

    def _holds_words(self, column: int) -> bool:
        """Whether a header such as 编码名称 or "Code description" is that of names."""
        values = self.values[column]
        return bool(_NAME.search(self.keys[column])) and not any(map(looks_like_code, values))

    def _holding_codes(self, taken: set[int | None]) -> list[int]:
        sizes = {
            n: len(set(codes))
            for n, values in enumerate(self.values)
            if n not in taken
            and (codes := [value for value in values if looks_like_code(value)])
            and len(codes) >= len(values) / 2
        }
        # Rows' numbers, a version and a parent's code are no rivals for a column of codes.
        own = [n for n in sizes if not self._is_serial(n)] or list(sizes)
        return [n for n in own if sizes[n] > max(sizes[m] for m in own) / 2]

    def _is_serial(self, column: int) -> bool:
        numbers = [value for value in self.values[column] if looks_like_code(value)]
        is_plain = all(re.fullmatch(r"0|[1-9]\d*", number, re.ASCII) for number in numbers)
        return is_plain and all(int(b) == int(a) + 1 for a, b in pairwise(numbers))

    def _holding_names(self) -> list[int]:
        """Columns of words that mostly differ, as those of a category or a status do not."""
        found = {}
        for n, values in enumerate(self.values):
            words = [v for v in values if not looks_like_code(v) and any(map(str.isalpha, v))]
            if len(words) > len(values) / 2:
                found[n] = len(set(words)) > len(words) / 2
        return [n for n, differ in found.items() if differ] or list(found)

    def _only(self, found: list[int], what: Message) -> int:
        if len(found) == 1:
            return found[0]
        if found:
            listed = _listed(self.header, found)
            raise UserError(
                f"The {what.en} may be in any of the columns {listed}. Choose one.",
                f"{what.zh}可能在以下任何一列：{listed}。请指定其中一列。",
            )
        raise NoColumnsError(
            f"No column of {what.en} was found. A terminology is a table with a code and a name "
            "on each row. Head their columns “code” and “name”, or choose them.",
            f"没有找到{what.zh}列。术语集应是每行有编码和名称的表格。"
            "请将这两列的表头写为“编码”和“名称”，或手动指定。",
        )
