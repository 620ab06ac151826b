"""One line of a tag file: how its columns are laid out, and the token and tag that it holds."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from nermodels.tags import OUTSIDE

#: Some taggers write one kind of entity with bare B and I.
_UNNAMED = "entity"
_PREFIXES = {"B": "B", "I": "I", "M": "I", "E": "E", "L": "E", "S": "S", "U": "S"}
_TAG = re.compile(r"([BIMELSU])(?:[-_](\S.*))?|(\S+)[-_]([BIMES])|([bimes])-(\S+)")
#: CoNLL's files have a column of phrases, tagged just as entities are.
_CHUNKS = {"NP", "VP", "PP", "ADJP", "ADVP", "SBAR", "PRT", "CONJP", "INTJ", "LST", "UCP"}
#: A character and its place in its word, as in the Weibo corpus: 头0, 痛1.
_POSITIONED = re.compile(r"(.|\D+)\d{1,2}")
_ROW_NUMBER = re.compile(r"\D{0,12}\d[\d._-]*| ")
#: In this many lines, a column of entity tags has an O. One that segments words never has.
_LINES_WITH_AN_O = 20

# A line cannot hold a line break, so such a character is written as its escape. In a file of
# single characters no real token looks like one.
ESCAPES = {chr(code): f"\\u{code:04x}" for code in (*range(9), *range(10, 32), 0xFEFF)}
ESCAPES |= {"\n": "\\n", "\r": "\\r"}
_UNESCAPES = {escape: character for character, escape in ESCAPES.items()}


@lru_cache(maxsize=4096)
def normal_tag(cell: str) -> str | None:
    if cell in ("O", "0", "o", "O-O", "O_O"):
        return OUTSIDE
    match = _TAG.fullmatch(cell)
    if match is None:
        return None
    prefix, label = match[1] or match[4] or match[5], match[2] or match[3] or match[6]
    return f"{_PREFIXES[prefix.upper()]}-{label or _UNNAMED}"


def names_a_label(cell: str) -> bool:
    return len(cell) > 2 and normal_tag(cell) not in (None, OUTSIDE)


class Line(NamedTuple):
    token: str
    #: The columns after the token.
    cells: list[str]


def split_line(line: str, separator: str) -> Line:
    line = line.rstrip().rstrip(separator)
    if line[:1] == separator != " " and line[1:2] != separator:  # the first column is empty
        token, rest = " ", line[1:]
    elif separator != " " and (quoted := re.match(rf'"((?:[^"]|"")+)"[{separator}]', line)):
        token, rest = quoted[1].replace('""', '"'), line[quoted.end() :]  # as spreadsheets save it
    elif (cut := line.find(separator, 1)) > 0:
        token, rest = line[:cut].strip(" ") or line[0], line[cut + 1 :]
    else:  # an editor trimmed the token, which was a space
        token, rest = " ", line
    cells = (cell.strip() for cell in rest.split(separator))
    return Line(token, [cell.strip('"') or cell for cell in cells if cell])


@dataclass(kw_only=True)
class Layout:
    separator: str
    #: How many cells follow the token in an ordinary line.
    width: int = 1
    #: Indexes into those cells: the tags to read, and others that could as well be meant.
    column: int = 0
    rivals: Sequence[int] = ()
    #: Whether a column of phrases or word boundaries is passed over.
    has_other_tags: bool = False
    #: Whether a word's number in its sentence comes before the token.
    numbered: bool = False
    #: Whether a tag's two parts have a column each, as in "头 B 症状".
    label_apart: bool = False
    positioned: bool = False
    by_word: bool = False

    def split(self, line: str) -> Line:
        token, cells = split_line(line, self.separator)
        if self.label_apart:
            cells = ["-".join(cells)] if cells and cells[0] in _PREFIXES else cells[:1]
        return Line(cells[0], cells[1:]) if self.numbered and cells else Line(token, cells)

    def aligned(self, line: Line) -> Line | None:
        """The line with `width` cells, where a token or a label may hold the separator."""
        token, cells = line
        extra, at = len(cells) - self.width, self.column
        if extra == 0 or not cells:
            return line if cells else None
        if extra < 0:  # an empty cell, before the tag or after it
            in_place = at < len(cells) and normal_tag(cells[at])
            return Line(token, cells + [""] * -extra if in_place else [""] * -extra + cells)
        if self.separator == "\t":  # a remark follows the tag, or a feature precedes it
            return Line(token, cells[: self.width] if normal_tag(cells[at]) else cells[extra:])
        # After a token of two words, a column of phrases stands where the tags should.
        is_label = names_a_label(cells[at]) and cells[at][2:] not in _CHUNKS
        if is_label and not names_a_label(cells[at + extra]):
            label = self.separator.join(cells[at : at + extra + 1])
            return Line(token, [*cells[:at], label, *cells[at + extra + 1 :]])
        if not self.by_word or token == "#":
            return None
        return Line(self.separator.join([token, *cells[:extra]]), cells[extra:])

    def bare(self, token: str) -> str:
        """The text that a token stands for."""
        match = self.positioned and _POSITIONED.fullmatch(token)
        return match[1] if match else _UNESCAPES.get(token, token)


def lay_out(sample: Sequence[str], separator: str) -> Layout:
    """The layout that the first lines of a file suggest. None of them is blank."""
    layout = Layout(separator=separator)
    lines = [line for line in map(layout.split, sample) if any(map(normal_tag, line.cells))]
    if not lines:
        return layout
    if _have_labels_apart(lines):
        layout.label_apart = True
        lines = [line for line in map(layout.split, sample) if any(map(normal_tag, line.cells))]
    elif _count_words(lines):
        layout.numbered = True
        lines = [Line(cells[0], cells[1:]) for _, cells in lines]
    tokens = [line.token for line in lines]
    positioned = [token for token in tokens if _POSITIONED.fullmatch(token)]
    layout.positioned = len(positioned) > 0.9 * len(tokens) and _count_characters(positioned)
    layout.by_word = sum(len(layout.bare(token)) > 1 for token in tokens) > len(tokens) / 5
    # A line with no label in it has no label of several words, so it shows the true width.
    plain = [len(cells) for _, cells in lines if not any(map(names_a_label, cells))]
    widths = Counter(plain or [_last_tag(cells) + 1 for _, cells in lines])
    layout.width = min(widths, key=lambda width: (-widths[width], width))
    rows = [cells for _, cells in lines if len(cells) >= layout.width]
    exact = [cells for cells in rows if len(cells) == layout.width]
    columns = {
        at: set(cells)
        for at in range(layout.width)
        if (cells := [row[at] for row in exact or rows])
        and sum(normal_tag(cell) is not None for cell in cells) > 0.8 * len(cells)
    }
    for row in rows:  # a label of several words may be the only one in the sample
        at = next((at for at in columns if names_a_label(row[at])), None)
        if at is not None and row[at][2:] not in _CHUNKS and not names_a_label(row[-1]):
            columns[at].add(row[at])
    _choose_column(layout, columns, long=len(rows) >= _LINES_WITH_AN_O)
    return layout


def _last_tag(cells: list[str]) -> int:
    tags = (at for at, cell in enumerate(cells) if names_a_label(cell) or cell in ("O", "0"))
    return max(tags, default=len(cells) - 1)


def _choose_column(layout: Layout, columns: dict[int, set[str]], *, long: bool) -> None:
    def is_of_entities(cells: set[str]) -> bool:
        labels = {cell[2:] for cell in cells if names_a_label(cell)}
        has_outside = any(normal_tag(cell) == OUTSIDE for cell in cells)
        return not (labels and labels <= _CHUNKS) and (has_outside or not long)

    def likelihood(at: int) -> tuple[bool, bool, bool, int]:
        cells = columns[at]
        tagged = any(normal_tag(cell) not in (None, OUTSIDE) for cell in cells)
        return any(map(names_a_label, cells)), "O" in cells, tagged, at

    candidates = [at for at in columns if is_of_entities(columns[at])] or list(columns)
    layout.column = max(candidates, key=likelihood, default=layout.width - 1)
    layout.rivals = [at for at in candidates if at != layout.column]
    others = (cell for at in columns.keys() - candidates for cell in columns[at])
    layout.has_other_tags = any(map(names_a_label, others))


def _have_labels_apart(lines: list[Line]) -> bool:
    """Whether a word follows each bare B or I, and none follows an O, as a feature would."""
    inside = [cells[1:] for _, cells in lines if cells[0] in _PREFIXES]
    outside = [cells[1:] for _, cells in lines if cells[0] == "O"]
    return (
        bool(inside and outside)
        and all(
            len(rest) == 1 and rest[0][0].isalpha() and not normal_tag(rest[0]) for rest in inside
        )
        and all(rest in ([], ["O"], ["-"], ["_"]) for rest in outside)
    )


def _count_words(lines: list[Line]) -> bool:
    """Whether the first column runs 1, 2, 3 and starts again, with a token and a tag after it."""
    if not all(len(token) < 10 and token.isdecimal() for token, _ in lines):
        return False
    steps = [(int(a.token), int(b.token)) for a, b in pairwise(lines)]
    rising = sum(b == a + 1 for a, b in steps)
    return (
        rising > len(steps) / 2
        and all(b in (a + 1, 0, 1) for a, b in steps)
        and sum(len(cells) > 1 for _, cells in lines) > len(lines) / 2
    )


def _count_characters(tokens: list[str]) -> bool:
    """Whether digits give places in words, which start at 0 or 1, unlike those of T2 or 维3."""
    return any(token[-1] in "01" and not token.isascii() for token in tokens)


def starts_with_ids(lines: Sequence[Line]) -> bool:
    """Whether the first column numbers or names the sentences, so that it holds no token."""
    same = (b for a, b in pairwise(lines) if a.token == b.token and a.cells[:1] != b.cells[:1])
    if sum(len(line.cells) > 1 and not normal_tag(line.cells[0]) for line in same) >= max(
        1, len(lines) / 2
    ):
        return True
    numbered = [line for line in lines if len(line.cells) > 1 and _ROW_NUMBER.fullmatch(line.token)]
    tokens = {line.token for line in numbered}
    return len(numbered) > max(1, 0.9 * len(lines)) and all(
        token.isascii() or len(tokens) < len(numbered) / 2 for token in tokens
    )
