"""Splitting long texts at natural breaks, and gathering short ones into batches."""

import re
from collections.abc import Iterable, Iterator, Sequence

from nermodels.spans import Span

SENTENCE_ENDS = "。！？!?\n"
# Each matches up to the last break of its kind. The best kind comes first.
_BREAKS = [
    re.compile(f".*(?:{pattern})", re.DOTALL)
    for pattern in (rf"[{SENTENCE_ENDS}]|\. ", "[；;]", "[，,、：:]", r"\s")
]


def split_at_breaks(text: str, size: int, keep_whole: Sequence[Span] = ()) -> list[tuple[int, int]]:
    """Cover the text with (start, end) chunks of at most `size` that end at natural breaks.

    A chunk grows past `size` only to reach the end of a span in `keep_whole`.
    """
    chunks, start = [], 0
    while start < len(text):
        end = min(start + size, len(text))
        if end < len(text):
            breaks = (kind.match(text, start + size // 3, end) for kind in _BREAKS)
            end = next((found.end() for found in breaks if found), end)
            end = next((span.end for span in keep_whole if span.start < end < span.end), end)
        chunks.append((start, end))
        start = end
    return chunks


def windows_with_margins(text: str, size: int, margin: int = 8) -> list[tuple[int, int, int, int]]:
    """Split the text, and give each chunk as (start of margin, start, end, end of margin).

    A margin is context for the model to read. A chunk has none where a sentence ends.
    """

    def margin_at(place: int) -> int:
        return 0 if text[place - 1] in SENTENCE_ENDS else margin

    return [
        (max(start - margin_at(start), 0), start, end, min(end + margin_at(end), len(text)))
        for start, end in split_at_breaks(text, size)
    ]


def batch_by_characters(texts: Iterable[str], characters: int) -> Iterator[list[str]]:
    """Gather texts in order, closing a batch as soon as it has this many characters."""
    batch, size = [], 0
    for text in texts:
        batch.append(text)
        size += len(text) + 1  # so that empty texts fill a batch too
        if size >= characters:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
