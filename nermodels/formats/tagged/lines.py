"""One line of a tag file: the token and the tag that it holds, given the file's layout."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from nermodels.tags import OUTSIDE

DOCUMENT_STARTS = ("-DOCSTART-", "# newdoc", "###MEDLINE:")
#: An empty line, an empty row of a table, or one of BERT's own tokens.
SENTENCE_BREAK = re.compile(r"[\s,;|]*|\[(?:CLS|SEP|PAD)\].*\n?")

#: The label of a bare B or I, which is how some taggers write their only kind of entity.
_UNNAMED = "entity"
#: The prefixes of BMES and BILOU, as those of BIOES.
PREFIXES = {"B": "B", "I": "I", "M": "I", "E": "E", "L": "E", "S": "S", "U": "S"}
#: `B-disease`, `B_disease` or a bare `B`; `disease-B`; `b-disease`.
_TAG = re.compile(r"([BIMELSU])(?:[-_](\S.*))?|(\S+)[-_]([BIMES])|([bimes])-(\S+)")
#: CoNLL's files have a column of phrases, tagged just as entities are.
CHUNKS = {"NP", "VP", "PP", "ADJP", "ADVP", "SBAR", "PRT", "CONJP", "INTJ", "LST", "UCP"}
#: A character and its place in its word, as in the Weibo corpus: 头0, 痛1.
POSITIONED = re.compile(r"(.|\D+)\d{1,2}")

# A line cannot hold a line break, so such a character is written as its escape. In a file of
# single characters no real token looks like one.
ESCAPES = {chr(code): f"\\u{code:04x}" for code in (*range(9), *range(10, 32), 0xFEFF)}
ESCAPES |= {"\n": "\\n", "\r": "\\r"}
_UNESCAPES = {escape: character for character, escape in ESCAPES.items()}


@lru_cache(maxsize=4096)
def normal_tag(cell: str) -> str | None:
    """The tag in BIOES, as `O` or `B-disease`. None if the cell is no tag."""
    if cell in ("O", "0", "o", "O-O", "O_O"):
        return OUTSIDE
    match = _TAG.fullmatch(cell)
    if match is None:
        return None
    prefix, label = match[1] or match[4] or match[5], match[2] or match[3] or match[6]
    return f"{PREFIXES[prefix.upper()]}-{label or _UNNAMED}"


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
    #: Which of those cells is the tag to read.
    column: int = 0
    #: Other columns of entity tags, such as predictions. The user must choose if they differ.
    rivals: Sequence[int] = ()
    #: Whether a column of phrases or word boundaries is passed over.
    has_other_tags: bool = False
    #: Whether a word's number in its sentence comes before the token.
    numbered: bool = False
    #: Whether a tag's two parts have a column each, as in "头 B 症状".
    label_apart: bool = False
    #: Whether each character is followed by its place in its word, as in 头0.
    positioned: bool = False
    #: Whether tokens are words, to be joined with spaces, and not characters.
    by_word: bool = False

    def split(self, line: str) -> Line:
        token, cells = split_line(line, self.separator)
        if self.label_apart:
            cells = ["-".join(cells)] if cells and cells[0] in PREFIXES else cells[:1]
        return Line(cells[0], cells[1:]) if self.numbered and cells else Line(token, cells)

    def aligned(self, line: Line) -> Line | None:
        """The line with exactly `width` cells, or None if it cannot be made to fit.

        It has too many if its token or its label holds the separator, as "B-Body Part" does.
        """
        token, cells = line
        extra, at = len(cells) - self.width, self.column
        if extra == 0 or not cells:
            return line if cells else None
        if extra < 0:  # an empty cell, before the tag or after it
            in_place = at < len(cells) and normal_tag(cells[at])
            return Line(token, cells + [""] * -extra if in_place else [""] * -extra + cells)
        if self.separator == "\t":  # a remark follows the tag, or a feature precedes it
            return Line(token, cells[: self.width] if normal_tag(cells[at]) else cells[extra:])
        # A token of two words shifts the cells, so a phrase's tag such as B-NP may be at `at`.
        is_label = names_a_label(cells[at]) and cells[at][2:] not in CHUNKS
        if is_label and not names_a_label(cells[at + extra]):
            label = self.separator.join(cells[at : at + extra + 1])
            return Line(token, [*cells[:at], label, *cells[at + extra + 1 :]])
        if not self.by_word or token == "#":
            return None
        return Line(self.separator.join([token, *cells[:extra]]), cells[extra:])

    def token_text(self, token: str) -> str:
        """The text that a token stands for, with no position digit or escape."""
        match = self.positioned and POSITIONED.fullmatch(token)
        return match[1] if match else _UNESCAPES.get(token, token)
