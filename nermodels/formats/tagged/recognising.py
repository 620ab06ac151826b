"""Tells a tag file from prose or a table by its first lines, and finds its separator."""

import re
from collections import Counter
from functools import lru_cache
from typing import NamedTuple

from nermodels.formats.lookalikes.in_text import is_tag_row
from nermodels.formats.source import Source
from nermodels.formats.tagged.layouts import guess_layout
from nermodels.formats.tagged.lines import (
    DOCUMENT_STARTS,
    SENTENCE_BREAK,
    Layout,
    names_a_label,
    normal_tag,
    split_line,
)
from nermodels.tags import OUTSIDE

_SEPARATORS = "\t,;| \u3000，"
#: A separator and then what could begin a tag. It rules out most prose before any line is split.
_MAYBE_A_TAG = re.compile(
    rf"""[{_SEPARATORS}]"?(?:[Oo0BIMELSUbimes](?![^\W_])|\S{{1,100}}[-_][BIMES]\b)"""
)


class Guess(NamedTuple):
    layout: Layout
    #: The token and tag, as written, of each line of the sample that the layout explains.
    pairs: list[tuple[str, str]]


def sample_lines(source: Source) -> tuple[str, ...]:
    """The first lines, less those that only part sentences or documents."""
    lines = (line for line in source.head[:600] if not SENTENCE_BREAK.fullmatch(line))
    return tuple(line for line in lines if not line.startswith(DOCUMENT_STARTS))


@lru_cache(maxsize=1)  # a file's sample is judged twice: to recognise it, and to read it
def best_guess(sample: tuple[str, ...]) -> Guess:
    """The layout that explains most lines. Of equals, the one whose separator is listed first."""
    candidates = [line for line in sample if _MAYBE_A_TAG.search(line)]
    guesses = []
    for separator in _SEPARATORS:
        lines = _lines_in_columns(candidates, separator)
        layout = guess_layout(lines, separator)
        rows = filter(None, (layout.aligned(layout.split(line)) for line in lines))
        pairs = ((row.token, row.cells[layout.column]) for row in rows)
        guesses.append(Guess(layout, [(token, tag) for token, tag in pairs if normal_tag(tag)]))
        if len(guesses[-1].pairs) == len(candidates):
            break
    return max(guesses, key=lambda guess: len(guess.pairs))


def _lines_in_columns(lines: list[str], separator: str) -> list[str]:
    """Leave out prose, whose lines have a long first cell or more cells than is usual here."""
    split = [(line, split_line(line, separator)) for line in lines if separator in line]
    widths = Counter(len(row.cells) for _, row in split)
    usual, count = widths.most_common(1)[0] if widths else (0, 0)
    most = max(usual + 3, 4) if count >= max(2, len(lines) / 2) else 4
    return [line for line, row in split if len(row.cells) <= most and len(row.token) <= 40]


def recognises(source: Source) -> bool:
    """Whether enough lines have a tag. The weaker the evidence of each, the more it takes."""
    sample = sample_lines(source)
    layout, pairs = best_guess(sample)
    if not pairs or _has_rows_of_tags(sample) or _is_one_sentence(sample, layout):
        return False
    if any("*]" in line for line in source.head):  # a YEDDA file, unless its marks leaked into tags
        return len(pairs) > len(sample) * 0.9
    if any(names_a_label(tag) for _, tag in pairs):
        # The share is low, so that a damaged tag file is refused and not read as prose. But one
        # line of prose may well end in B-ALL.
        by_chance = len(pairs) == 1 < len(sample) and len(pairs[0][0]) > 1
        return len(pairs) >= len(sample) / 4 and not by_chance
    return _are_tokens(pairs, layout) and len(pairs) >= len(sample) * 2 / 3


def _has_rows_of_tags(sample: tuple[str, ...]) -> bool:
    """In a line such as `B-症状 I-症状 O`, the first tag would be taken for a token."""
    first = sample[:40]
    return sum(map(is_tag_row, first)) > len(first) / 5


def _is_one_sentence(sample: tuple[str, ...], layout: Layout) -> bool:
    """As a file is whose only line is "B-cell, T-cell and S-100"."""
    return len(sample) == 1 and layout.separator != "\t" and len(sample[0].split()) > 2


def _are_tokens(pairs: list[tuple[str, str]], layout: Layout) -> bool:
    """Judge a sample in which no tag names a label, by its tokens.

    Prose and the rows of a table can end in a capital or a zero too: "vitamin B", "体温 0".
    """
    outside = {tag for _, tag in pairs if normal_tag(tag) == OUTSIDE}
    if outside == {"0"}:
        are_characters = all(len(token) == 1 and not token.isdigit() for token, _ in pairs[:5])
        return layout.width == 1 and are_characters
    mean_bytes = sum(len(token.encode()) for token, _ in pairs) / len(pairs)
    return bool(outside) and mean_bytes <= 14
