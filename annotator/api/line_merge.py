"""A three-way merge of lines."""

from difflib import SequenceMatcher
from typing import NamedTuple

Lines = list[str]


class Hunk(NamedTuple):
    """`lines` take the place of the base's `[start:end]`."""

    start: int
    end: int
    lines: Lines


def merge_lines(base: Lines, mine: Lines, theirs: Lines) -> tuple[Lines, bool]:
    """Apply both edits, and say whether they clashed. Where they did, the result has `mine`.

    Lines that both added at one place, such as the end, are no clash: all are kept.
    """
    my_hunks, their_hunks = _hunks(base, mine), _hunks(base, theirs)
    kept = [hunk for hunk in my_hunks if not any(_covers(other, hunk) for other in their_hunks)]
    hunks, clashed = list(kept), False
    for hunk in their_hunks:
        if any(hunk.start < other.end and other.start < hunk.end for other in kept):
            clashed = True
        elif not any(_covers(other, hunk) for other in kept):
            hunks.append(hunk)
    merged: Lines = []
    done = 0
    for start, end, lines in sorted(hunks, key=lambda hunk: (hunk.start, hunk.end)):
        merged += base[done:start] + lines
        done = end
    return merged + base[done:], clashed


def changed_lines(old: Lines, new: Lines) -> Lines:
    """The lines that went, after "-", and those that came, after "+"."""
    return [
        f"{sign} {line}"
        for start, end, lines in _hunks(old, new)
        for sign, side in (("-", old[start:end]), ("+", lines))
        for line in side
        if line.strip()
    ]


def _hunks(base: Lines, edited: Lines) -> list[Hunk]:
    hunks = []
    for action, start, end, first, last in SequenceMatcher(None, base, edited).get_opcodes():
        if action == "equal":
            continue
        # Added lines are a hunk of their own, so that a clash just above them does not drop them.
        split = min(last, first + end - start)
        if start < end:
            hunks.append(Hunk(start, end, edited[first:split]))
        if split < last:
            hunks.append(Hunk(end, end, edited[split:last]))
    return hunks


def _covers(hunk: Hunk, other: Hunk) -> bool:
    """Whether `hunk` does all that `other` does, as when a request is sent twice."""
    if (hunk.start, hunk.end) != (other.start, other.end):
        return False
    is_insertion = hunk.start == hunk.end
    return set(other.lines) <= set(hunk.lines) if is_insertion else hunk.lines == other.lines
