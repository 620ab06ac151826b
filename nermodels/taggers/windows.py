"""Cutting long texts into pieces, and gathering short ones into batches."""

import re
from collections.abc import Iterable, Iterator, Sequence

from nermodels.spans import Span

SENTENCE_ENDS = "。！？!?\n"
# Each matches up to the last break of its kind. The best kind comes first.
_BREAKS = [
    re.compile(f".*(?:{pattern})", re.DOTALL)
    for pattern in (rf"[{SENTENCE_ENDS}]|\. ", "[；;]", "[，,、：:]", r"\s")
]


def cut(text: str, size: int, keep_whole: Sequence[Span] = ()) -> list[tuple[int, int]]:
    """Cover the text with pieces of at most `size` that end at natural breaks.

    A piece grows past `size` only to reach the end of a span in `keep_whole`.
    """
    pieces, start = [], 0
    while start < len(text):
        end = min(start + size, len(text))
        if end < len(text):
            breaks = (kind.match(text, start + size // 3, end) for kind in _BREAKS)
            end = next((found.end() for found in breaks if found), end)
            end = next((span.end for span in keep_whole if span.start < end < span.end), end)
        pieces.append((start, end))
        start = end
    return pieces


def with_context(text: str, size: int, margin: int = 8) -> list[tuple[int, int, int, int]]:
    """Each piece's start and end, between those of its margins. A sentence's end needs none."""

    def reach(place: int) -> int:
        return 0 if text[place - 1] in SENTENCE_ENDS else margin

    return [
        (max(start - reach(start), 0), start, end, min(end + reach(end), len(text)))
        for start, end in cut(text, size)
    ]


def batched(texts: Iterable[str], characters: int) -> Iterator[list[str]]:
    batch, size = [], 0
    for text in texts:
        batch.append(text)
        size += len(text) + 1  # so that empty texts fill a batch too
        if size >= characters:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
