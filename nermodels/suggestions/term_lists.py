"""Reading a term list: a term on each line, and after it perhaps its label or frequency."""

import csv
import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from itertools import chain, islice
from typing import NamedTuple

from nermodels.formats import json_files
from nermodels.formats.source import Source
from nermodels.messages import UserError

MAX_TERMS = 300_000
MAX_LENGTH = 100
#: How a list is laid out is judged from this many of its first lines.
_SAMPLE = 500
_TERM = re.compile(
    r"terms?|word|entity|(\w+[ _])?name"
    r"|词语?|词条|实体|\w{0,4}(术语|名称)|(中文|通用|药品?|疾?病)名"
)
_LABEL = re.compile(r"label|type|category|(实体|术语)?(标签|类别|类型)")
_TITLE = re.compile(
    r".*(清单|列表|[术名]语表|词表|词典|词库|目录|名单|[:：]|版[)）])"
    r"|(.* )?(list|terms|glossary)|list of .*",
    re.IGNORECASE,
)
#: As people type a label after a term: 阿司匹林，drug; 阿司匹林：药物; 阿司匹林（药物）.
_MARKS = "\t,;，；|：:、/(（[【"
_BREAK = re.compile(rf"[\s{re.escape(_MARKS)}]+")
#: A frequency and a part of speech after a Chinese word, as jieba's dictionaries have them.
_FREQUENCY = re.compile(r"(.*[^\x00-\x7f]\S*) +(\d{1,12})( +[a-z]{1,4})?")
#: As in 2,4-滴 and 1,25-二羟维生素D.
_INNER_COMMA = re.compile(r"(?<=\d),(?=\d+-)")
#: A number, bullet or ICD code before a term. The 2 of "2 型糖尿病" is none.
_NUMBERING = re.compile(
    r"^(?:[(（]?(?:\d{1,6}|[一二三四五六七八九十]{1,3})(?:\.(?!\d)|[、)）．])|[①-⑳•·●■◆]"
    r"|(?:[-*]|\d{1,12}|[A-Z]\d\d\.[\dx]\S*)(?:\s+(?![\s型级期号度价]|三体|小时)|$))\s*"
)
#: A part of speech with no frequency before it, as jieba and HanLP allow.
_PART_OF_SPEECH = re.compile(r"(?<=\D) +(?:n[a-z]{0,2}|v[dn]?)(?: +\d{1,12})?$")
_LISTING = re.compile(r"\w[、；]\w")
_HEADING = re.compile(r"[\[【]([^\[\]【】]+)[\]】]|(.+)[:：]")


class _Entry(NamedTuple):
    line: int
    term: str
    #: The term's label as the file spells it, or its frequency, or nothing.
    second_column: str


def read_term_list(
    source: Source, labels: Mapping[str, int] | None = None
) -> dict[str, int | None]:
    """Map each term to its label, if it has one. `labels` is by each of their case-folded names.

    Without `labels`, the second column is ignored.
    """
    if json_files.recognises(source):
        raise source.place().error(
            "This is JSON. Save the list as text or CSV, with one term on each line.",
            "这是 JSON 文件。请把术语表存为文本或 CSV，每行一个术语。",
        )
    terms: dict[str, int | None] = {}
    for line, term, kind in _entries(source, labels or {}):
        if len(term) > MAX_LENGTH or "\n" in term:
            raise source.place(line).error(
                f"A term is at most {MAX_LENGTH} characters on one line.",
                f"每个术语须在一行之内，且不超过 {MAX_LENGTH} 个字符。",
            )
        label = (labels or {}).get(kind.casefold())
        if labels is not None and label is None and kind and not _is_number(kind):
            raise source.place(line).error(
                f"{kind[:50]!r} is not one of the project's labels. If it is part of the term, "
                "quote the term and put a comma after it.",
                f"“{kind[:50]}”不是本项目的标签。如果它是术语的一部分，请给术语加引号，并在后面加逗号。",
            )
        terms[term] = label or terms.get(term)
        if len(terms) > MAX_TERMS:
            raise source.place(line).error(
                f"A list has at most {MAX_TERMS:,} terms.", f"每个术语表最多 {MAX_TERMS:,} 条。"
            )
    if not terms:
        raise UserError(f"{source.name} has no terms.", f"{source.name} 中没有术语。")
    return terms


def _is_number(cell: str) -> bool:
    return cell.replace(".", "").isdigit()


def _entries(source: Source, labels: Collection[str]) -> Iterator[_Entry]:
    """Work out the list's layout from its first rows, and then read all of them by it."""
    rest = _rows(source)
    first, header = _below_header(list(islice(rest, _SAMPLE)), labels)
    enough = max(1, sum(_heading(cells) is None for _, cells in first) / 2)
    for pattern in (_NUMBERING, _PART_OF_SPEECH) if not header or header[0] == 0 else ():
        if sum(bool(pattern.search(cells[0])) for _, cells in first) > enough:
            first, rest = list(_strip_pattern(pattern, first)), _strip_pattern(pattern, rest)
    columns = header or _columns(source, first, labels)
    single_cells = [(line, cells[0]) for line, cells in first if len(cells) == 1]
    splitter = _LineSplitter(source, labels, single_cells, len(first))
    section = ""
    for line, cells in chain(first, rest):
        if (heading := _heading(cells)) is not None:
            section = heading if heading.casefold() in labels else ""
            continue
        term, kind = (cells[at] if at < len(cells) else "" for at in columns)
        if len(cells) == 1:
            term, kind = splitter.split(cells[0]) if columns[0] == 0 else ("", "")
        elif len(cells) > 2 and _is_number(kind) and cells[2].casefold() in labels:
            kind = cells[2]
        if term:
            yield _Entry(line, term, kind or section)


_Row = tuple[int, list[str]]


#: The column of the term, and that of its label.
_Columns = tuple[int, int]


def _strip_pattern(pattern: re.Pattern[str], rows: Iterable[_Row]) -> Iterator[_Row]:
    """Take a pattern out of each first cell, and the cell too if that is all that it holds."""
    for line, (first, *others) in rows:
        kept = pattern.sub("", first, 1)
        yield line, [kept, *others] if kept or not others else others


def _heading(cells: list[str]) -> str | None:
    """The name in a line such as "[drug]" or "药物：", which stands for the terms below it."""
    match = None if any(cells[1:]) else _HEADING.fullmatch(cells[0])
    return match and (match[1] or match[2]).strip()


def _columns(source: Source, rows: list[_Row], labels: Collection[str]) -> _Columns:
    """The columns of a list that has no header."""
    # A few terms contain a list's comma, as 唇、口腔恶性肿瘤 does, so most lines must have one.
    crowded = [
        line
        for line, cells in rows
        if (len(cells) == 1 and _LISTING.search(cells[0]) and not _ends_in_label(cells[0], labels))
        or (not labels and sum(bool(cell) and not _is_number(cell) for cell in cells) > 2)
    ]
    if crowded and len(crowded) >= len(rows) / 2:
        raise source.place(crowded[0]).error(
            "This line seems to hold several terms. Put each on a line of its own. If it is one "
            "term, put a comma after it.",
            "这一行似乎有多个术语，请每行只写一个。如果它是一个术语，请在后面加逗号。",
        )
    pairs = [[cell.casefold() in labels for cell in cells[:2]] for _, cells in rows]
    return (1, 0) if pairs and all(pair == [True, False] for pair in pairs) else (0, 1)


def _below_header(rows: list[_Row], labels: Collection[str]) -> tuple[list[_Row], _Columns | None]:
    """The rows without a header or a title, and the columns that a header names."""
    for index, (_, cells) in enumerate(rows[:10]):
        names = [name.casefold() for name in (_BREAK.split(cells[0]) if len(cells) == 1 else cells)]
        term, label = (
            [at for at, name in enumerate(names) if p.fullmatch(name)] for p in (_TERM, _LABEL)
        )
        if term and (label or (index == 0 and len(names) == len(cells))):
            return rows[index + 1 :], (term[0], label[0] if label else len(names))
    if rows and (_heading(rows[0][1]) or "").casefold() in labels:
        return rows, None
    return rows[_title_rows(rows, labels) :], None


def _title_rows(rows: list[_Row], labels: Collection[str]) -> int:
    """How many rows are a title: one that reads like a title, or a few above a blank line.

    The latter count only if most of the rows below have a second column.
    """
    alone = [not any(cells[1:]) and not _ends_in_label(cells[0], labels) for _, cells in rows]
    gaps = [index for index in range(1, len(rows)) if rows[index][0] > rows[index - 1][0] + 1]
    gap = gaps[0] if gaps and gaps[0] <= 3 and all(alone[: gaps[0]]) else 0
    if len(rows) > 1 and alone[0] and _TITLE.fullmatch(rows[0][1][0]):
        return gap or 1
    return gap if len(gaps) <= len(rows) / 2 and sum(alone[gap:]) < len(rows[gap:]) / 2 else 0


def _ends_in_label(text: str, labels: Collection[str]) -> tuple[str, str, str] | None:
    """The term, what follows it, and the label, if a line ends in one of `labels`."""
    for mark in _BREAK.finditer(text, 1, 2 * MAX_LENGTH):
        if (name := text[mark.end() :].rstrip(")）]】")).casefold() in labels:
            return text[: mark.start()], mark[0], name
    return None


class _LineSplitter:
    """Splits lines that have no separator, where a space may or may not be part of the term."""

    def __init__(
        self,
        source: Source,
        labels: Collection[str],
        single_cells: list[tuple[int, str]],
        total: int,
    ) -> None:
        self.source, self.labels = source, labels
        self.majority = 0.8 * total
        self.has_spaced_labels = self._has_spaced_labels(single_cells)
        self.has_frequencies = False
        self.has_frequencies = self._has_frequencies(
            [(n, self.split(t)[0]) for n, t in single_cells]
        )

    def split(self, text: str) -> tuple[str, str]:
        term, kind = text.rstrip(",;，；、"), ""
        name, _, after = term.replace("：", ":", 1).partition(":")
        if after and name.casefold() in self.labels:
            return term[len(name) + 1 :].strip(), name
        found = _ends_in_label(term, self.labels)
        # Chinese has no spaces of its own, but "heart disease" is one term.
        if found and (self.has_spaced_labels or found[1].strip() or not found[0].isascii()):
            term, _, kind = found
        elif self.has_spaced_labels and not term.isascii() and len(term.split()) > 1:
            term, kind = term.rsplit(maxsplit=1)
        if self.has_frequencies and (match := _FREQUENCY.fullmatch(term)):
            term = match[1]
        return term, kind

    def _has_spaced_labels(self, single_cells: list[tuple[int, str]]) -> bool:
        known = [found for _, text in single_cells if (found := _ends_in_label(text, self.labels))]
        spaced = [(term, name.casefold()) for term, mark, name in known if mark.isspace()]
        if spaced and len(spaced) >= self.majority:
            if all(term.isascii() for term, _ in spaced) and len({name for _, name in spaced}) == 1:
                raise self._ambiguous(*single_cells[0])
            return True
        # Labels that the project lacks still look like labels: few, or words in another script.
        pairs = [
            text.rsplit(maxsplit=1) for _, text in single_cells if not _FREQUENCY.fullmatch(text)
        ]
        tails = [pair[1] for pair in pairs if len(pair) == 2 and not pair[0].isascii()]
        words = [
            tail for tail in tails if re.fullmatch(r"[A-Za-z][a-z_]{2,}|[\u4e00-\u9fff]{2,}", tail)
        ]
        return bool(words) and len(words) >= self.majority

    def _has_frequencies(self, single_cells: list[tuple[int, str]]) -> bool:
        matches = [match for _, text in single_cells if (match := _FREQUENCY.fullmatch(text))]
        if any(match[3] for match in matches) and len(matches) > len(single_cells) / 2:
            return True
        if not matches or len(matches) < self.majority:
            return False
        if len({match[1] for match in matches}) < 0.9 * len(matches):  # 白介素 6, 白介素 10
            return False
        if len(matches) >= 20 or any(int(match[2]) >= 1000 for match in matches):
            return True
        raise self._ambiguous(*next(each for each in single_cells if _FREQUENCY.fullmatch(each[1])))

    def _ambiguous(self, line: int, text: str) -> UserError:
        last = text.split()[-1][:50]
        return self.source.place(line).error(
            f"“{last}” may be part of the term, or a second column. Put a tab or a comma after "
            "each whole term.",
            f"无法判断“{last}”是术语的一部分，还是第二列。请在每个完整的术语后面加制表符或逗号。",
        )


def _rows(source: Source) -> Iterator[_Row]:
    lines = [_INNER_COMMA.sub("", line).rstrip("，；") for line in source.head if line.strip()]
    counts = {mark: sum(mark in line for line in lines) for mark in "\t,;，；|"}
    # Terms contain ，；| too, as in 骨折，闭合性, so these separate only if most lines have one.
    usual = [mark for mark in counts if mark in "\t,;" or counts[mark] > len(lines) / 2]
    separator = max(usual, key=counts.__getitem__)
    with source.text() as stream:
        reader = csv.reader(stream, delimiter=separator)
        try:
            for cells in reader:
                if any("\0" in cell for cell in cells):
                    raise csv.Error
                cells = [cell.strip() for cell in cells]
                is_rule = not "".join(cells).strip("-=:")  # under a title or a table's header
                if not is_rule and not cells[0].startswith(("# ", "```")):
                    yield reader.line_num, cells
        except csv.Error:
            raise source.place(reader.line_num).error(
                "This is not a line of a term list.", "这一行不是术语表的内容。"
            ) from None
