"""Works out a tag file's columns from its first lines, given their separator."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from nermodels.formats.tagged.lines import (
    CHUNKS,
    POSITIONED,
    PREFIXES,
    Layout,
    Line,
    names_a_label,
    normal_tag,
)
from nermodels.tags import OUTSIDE

#: A sentence's number or name, such as `12` or `Sentence: 12`. A space is an empty cell.
_ROW_NUMBER = re.compile(r"\D{0,12}\d[\d._-]*| ")
#: In this many lines, a column of entity tags has an O. One that segments words never has.
_LINES_WITH_AN_O = 20


def guess_layout(sample: Sequence[str], separator: str) -> Layout:
    """The layout that the first lines of a file suggest. None of them is blank."""
    layout = Layout(separator=separator)
    if not (lines := _lines_with_a_tag(sample, layout)):
        return layout
    if _have_labels_apart(lines):
        layout.label_apart = True
        lines = _lines_with_a_tag(sample, layout)
    elif _start_with_word_numbers(lines):
        layout.numbered = True
        lines = [Line(cells[0], cells[1:]) for _, cells in lines]
    tokens = [line.token for line in lines]
    layout.positioned = _end_in_positions(tokens)
    layout.by_word = sum(len(layout.token_text(token)) > 1 for token in tokens) > len(tokens) / 5
    layout.width = _usual_width(lines)
    rows = [cells for _, cells in lines if len(cells) >= layout.width]
    _choose_column(layout, _tag_columns(rows, layout.width), long=len(rows) >= _LINES_WITH_AN_O)
    return layout


def _lines_with_a_tag(sample: Sequence[str], layout: Layout) -> list[Line]:
    return [line for line in map(layout.split, sample) if any(map(normal_tag, line.cells))]


def _usual_width(lines: list[Line]) -> int:
    """A label of several words adds cells, so lines with no label show the width best."""
    unlabelled = [len(cells) for _, cells in lines if not any(map(names_a_label, cells))]
    widths = Counter(unlabelled or [_last_tag(cells) + 1 for _, cells in lines])
    return min(widths, key=lambda width: (-widths[width], width))


def _tag_columns(rows: list[list[str]], width: int) -> dict[int, set[str]]:
    """The distinct cells of each column that is nearly all tags, by the column's index."""
    ordinary = [row for row in rows if len(row) == width] or rows
    columns = {
        at: set(cells)
        for at in range(width)
        if (cells := [row[at] for row in ordinary])
        and sum(normal_tag(cell) is not None for cell in cells) > 0.8 * len(cells)
    }
    for row in rows:  # the sample's only label may be of several words, and so in a longer row
        at = next((at for at in columns if names_a_label(row[at])), None)
        if at is not None and row[at][2:] not in CHUNKS and not names_a_label(row[-1]):
            columns[at].add(row[at])
    return columns


def _last_tag(cells: list[str]) -> int:
    tags = (at for at, cell in enumerate(cells) if names_a_label(cell) or cell in ("O", "0"))
    return max(tags, default=len(cells) - 1)


def _choose_column(layout: Layout, columns: dict[int, set[str]], *, long: bool) -> None:
    """Set the column of entity tags, apart from any of phrases or of word boundaries.

    Of several, prefer one that names labels, then one with an O, then one with any other tag, then
    the last.
    """

    def is_of_entities(cells: set[str]) -> bool:
        labels = {cell[2:] for cell in cells if names_a_label(cell)}
        has_outside = any(normal_tag(cell) == OUTSIDE for cell in cells)
        return not (labels and labels <= CHUNKS) and (has_outside or not long)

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
    """Whether a word follows each bare B or I, as in "头 B 症状". A feature would follow O too."""
    inside = [cells[1:] for _, cells in lines if cells[0] in PREFIXES]
    outside = [cells[1:] for _, cells in lines if cells[0] == "O"]
    return (
        bool(inside and outside)
        and all(
            len(rest) == 1 and rest[0][0].isalpha() and not normal_tag(rest[0]) for rest in inside
        )
        and all(rest in ([], ["O"], ["-"], ["_"]) for rest in outside)
    )


def _start_with_word_numbers(lines: list[Line]) -> bool:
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


def _end_in_positions(tokens: list[str]) -> bool:
    """Whether nearly every token ends in its place in a word, as 头0 and 痛1 do.

    Such places start at 0 or 1, unlike the digits of T2 or 维3.
    """
    with_digits = [token for token in tokens if POSITIONED.fullmatch(token)]
    return len(with_digits) > 0.9 * len(tokens) and any(
        token[-1] in "01" and not token.isascii() for token in with_digits
    )


def starts_with_ids(lines: Sequence[Line]) -> bool:
    """Whether the first column numbers or names the sentences, so that it holds no token."""
    # A sentence's name repeats while the second column, which is no tag, changes.
    repeats = (b for a, b in pairwise(lines) if a.token == b.token and a.cells[:1] != b.cells[:1])
    named = sum(len(line.cells) > 1 and not normal_tag(line.cells[0]) for line in repeats)
    if named >= max(1, len(lines) / 2):
        return True
    # 句1 is a sentence's number only if it recurs: 头0 is a character and its place in a word.
    numbered = [line for line in lines if len(line.cells) > 1 and _ROW_NUMBER.fullmatch(line.token)]
    tokens = {line.token for line in numbered}
    return len(numbered) > max(1, 0.9 * len(lines)) and all(
        token.isascii() or len(tokens) < len(numbered) / 2 for token in tokens
    )
