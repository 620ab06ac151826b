"""What an annotator has to do to a sentence's suggestions, and YEDDA's suggestions to compare."""

from collections.abc import Iterable, Iterator

from nermodels.records import Record
from nermodels.spans import Span, overlap


def count_corrections[L: (str, int)](gold: Iterable[Span[L]], suggested: Iterable[Span[L]]) -> int:
    """Count true spans to draw, and wrong suggestions that drawing those does not replace."""
    wanted, shown = {span.bare() for span in gold}, set(suggested)
    to_draw = wanted - shown
    left = [span for span in shown - wanted if not any(overlap(span, new) for new in to_draw)]
    return len(to_draw) + len(left)


def yedda_corrections(records: Iterable[Record]) -> Iterator[int]:
    """Replay forward longest match over all earlier spans, each string with its latest label."""
    labels: dict[str, str] = {}
    longest: dict[str, int] = {}
    for record in records:
        text, start, suggested = record.text, 0, []
        while start < len(text):
            ends = range(min(len(text), start + longest.get(text[start], 0)), start, -1)
            end = next((end for end in ends if text[start:end] in labels), None)
            if end:
                suggested.append(Span(start, end, labels[text[start:end]]))
            start = end or start + 1
        yield count_corrections(record.spans or (), suggested)
        for span in record.spans or ():
            term = text[span.start : span.end]
            labels[term] = span.label
            longest[term[0]] = max(longest.get(term[0], 0), len(term))
