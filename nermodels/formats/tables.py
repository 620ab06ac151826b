"""CSV and TSV, and the search for the header that they share with workbooks."""

import csv
import re
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import Literal

from nermodels.formats import limits, lookalikes
from nermodels.formats.raw import RawLocated
from nermodels.formats.report import Kind, Place
from nermodels.formats.source import Source
from nermodels.formats.threads import (
    NoTextColumnError,
    check_chosen,
    choose_columns,
    find_columns,
    guess_columns,
    read_thread,
)
from nermodels.messages import Message

SEPARATORS = ",\t;|，"
#: The header is among this many first rows that are not empty.
_HEADER_ROWS = 20
_NAME = re.compile(r"[^\d\W][\w .#/()（）-]{0,23}(?<!\.)")
#: Around a table that was copied from a chat or a Markdown page.
_FENCE = re.compile(r"```[A-Za-z]*\s*")
_TOO_MANY_CELLS = Message(
    "This row has more cells than the header. A text that holds the separator needs quotes.",
    "这一行的单元格比表头多。含有分隔符的文本需要加引号。",
)
_STRAY_QUOTE = Message(
    "A quotation mark is not closed, or text follows the closing one.",
    "引号没有闭合，或闭合的引号后面还有文字。",
)
_LINES_READ_AGAIN = 1_000_000
csv.field_size_limit(limits.TEXT_CHARACTERS * 4)

Cells = Sequence[str]


class _Strict(csv.excel):
    skipinitialspace = True
    strict = True


def _filled(cells: Cells) -> int:
    return sum(bool(cell.strip()) for cell in cells)


def _header(source: Source, rows: Sequence[Cells]) -> tuple[int, int]:
    """How many text columns the likeliest header names, and its index."""
    scores = [(0, 0, 0)]
    for index, cells in enumerate(rows[:_HEADER_ROWS]):
        if all(len(cell) <= 60 for cell in cells):
            columns = find_columns(source, [cell.strip() for cell in cells if not cell.isdigit()])
            if known := len(columns.question) + len(columns.answers):
                scores.append((known, _filled(cells), -index))
    known, _, index = max(scores)
    return known, -index


def _looks_like_header(cells: Cells) -> bool:
    names = [cell.strip() for cell in cells if cell.strip()]
    short = all(_NAME.fullmatch(name) and len(name.encode()) <= 24 for name in names)
    return short and len(set(names)) == len(names)


def _are_turns(first: str, second: str) -> bool:
    """Whether two lines begin with "问" and "答", so that the first is no header."""
    columns = guess_columns((first, second))
    return (columns.question, columns.answers) == ([first], [second])


def head_rows(source: Source, separator: str) -> list[Cells]:
    try:
        rows = csv.reader(source.head[:200], delimiter=separator, skipinitialspace=True)
        return list(islice((cells for cells in rows if _filled(cells)), 2 * _HEADER_ROWS))
    except csv.Error:
        return []


def _separator(source: Source) -> tuple[str, bool]:
    """The likeliest separator, and whether the content alone shows this to be a table."""
    candidates = []
    for separator in SEPARATORS:
        rows = head_rows(source, separator)
        known, index = _header(source, rows)
        header, *body = rows[index:] or [[]]
        fitting = sum(len(cells) == len(header) for cells in body) if len(header) > 1 else 0
        if known:  # prose can have a word such as "answer" between two commas
            certain = len(header) > 1 and (known > 1 or fitting > len(body) / 2 or not body)
            certain = certain and not (body and _are_turns(header[0], body[0][0]))
        elif separator == "，":
            continue
        else:
            certain = fitting == len(body) > 2 and _looks_like_header(header) and separator in ",\t"
            # Short Chinese phrases between commas look just like names.
            certain = certain and source.head[0].isascii() and ", " not in source.head[0]
        candidates.append(((certain, known, fitting), separator))
    (certain, _, _), separator = max(candidates, key=lambda candidate: candidate[0])
    return separator, certain


def recognises(source: Source) -> bool:
    return source.name.lower().endswith((".csv", ".tsv")) or _separator(source)[1]


def read(source: Source) -> Iterator[RawLocated]:
    separator, _ = _separator(source)
    return read_rows(source, split_rows(source, separator), separator=separator)


def split_rows(source: Source, separator: str) -> Iterator[tuple[Place, Cells]]:
    return _rows(source, separator, quoted=separator != "\t" or _quotes_pair_up(source))


def _quotes_pair_up(source: Source) -> bool:
    """Whether a TSV can be read as quoted. Spreadsheets quote cells; most programs do not."""
    with source.text() as lines:
        try:
            return sum(1 for _ in csv.reader(lines, _Strict, delimiter="\t")) > 0
        except csv.Error:
            return False


def _rows(source: Source, separator: str, *, quoted: bool) -> Iterator[tuple[Place, Cells]]:
    """Each row and its line. Lines that a stray quotation mark swallowed are read again."""
    quoting: Literal[0, 3] = csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE
    again: deque[str] = deque()
    taken: list[str] = []
    number, read_again = 1, 0

    def feed(stream: Iterable[str]) -> Iterator[str]:
        while again:
            taken.append(again.popleft())
            yield taken[-1]
        for line in stream:
            taken.append(line)
            yield line

    with source.text() as stream:
        while True:
            try:
                for cells in csv.reader(
                    feed(stream), _Strict, delimiter=separator, quoting=quoting
                ):
                    if len(cells) == 1 and _FENCE.fullmatch(cells[0]):
                        source.report.note(Kind.NOT_DATA, source.place(number))
                    else:
                        yield source.place(number), cells
                    number += len(taken)
                    taken.clear()
                return
            except csv.Error:
                read_again += len(taken)
            if read_again > _LINES_READ_AGAIN + 10 * number:  # many stray marks take quadratic time
                raise source.place(number).error(*_STRAY_QUOTE)
            source.refuse_or_skip(source.place(number), _STRAY_QUOTE)
            again.extendleft(reversed(taken[1:]))
            number += 1
            taken.clear()


def read_rows(
    source: Source,
    rows: Iterable[tuple[Place, Cells]],
    *,
    separator: str = "",
    header_required: bool = False,
) -> Iterator[RawLocated]:
    """Find the header, and read the rows below it.

    A single column with no known name is read as a list of texts, unless a header is required.
    """
    rows = (row for row in rows if any(map(str.strip, row[1])))
    head = list(islice(rows, _HEADER_ROWS))
    if not head:
        return
    known, index = _header(source, [cells for _, cells in head])
    width = max(_filled(cells) for _, cells in head)
    if not known:
        index = next(index for index, (_, cells) in enumerate(head) if _filled(cells) > width / 2)
    header = [cell.strip() for cell in head[index][1]]
    if not known and not _looks_like_header(header):
        index, header = -1, [""] * max(len(cells) for _, cells in head)
    names = _distinct(header)
    if not known and not header_required and width == 1 and source.options.question_columns is None:
        index, header = -1, []  # though its first text may look like a name
        names = ["text" if cell.strip() else "" for cell in head[0][1]]
    try:
        columns = choose_columns(source, names)
        if separator:  # a workbook's chosen columns may be spread over its sheets
            check_chosen(source, names)
    except NoTextColumnError as error:
        raise NoTextColumnError(*head[max(index, 0)][0].error(*error.message).message) from None
    for place, _ in head[: max(index, 0)]:
        source.report.note(Kind.NOT_DATA, place)
    for count, (place, cells) in enumerate(chain(head[index + 1 :], rows)):
        if len(names) == 1:
            cells = [separator.join(cells)]
        texts = list(map(str.strip, cells))
        if any(texts[len(names) :]):
            source.refuse_or_skip(place, _TOO_MANY_CELLS)
        elif texts == header:  # files that were joined end to end
            source.report.note(Kind.NOT_DATA, place)
        else:
            row = {name: text for name, text in zip(names, texts, strict=False) if text}
            if [text for text in texts if text.startswith(("[{", "[["))]:
                source.report.note(Kind.UNREAD_FIELD, place)
            records = read_thread(row, columns, place, source)
            if count < lookalikes.SAMPLE:
                unread = {n: row[n] for n in row if n not in (*columns.question, *columns.answers)}
                lookalikes.check_row(source, place, records, unread)
            for record in records:
                yield place, record


def _distinct(header: Cells) -> list[str]:
    """A column with no name goes by its number, and a repeated name gets that number added."""
    names: dict[str, None] = {}
    for number, name in enumerate(header, 1):
        names[name if name and name not in names else f"{name} {number}".strip()] = None
    return list(names)
