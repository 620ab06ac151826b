"""Conversions between spans and one tag for each position."""

from collections.abc import Iterable, Sequence
from typing import Literal

from nermodels.spans import Span

Scheme = Literal["bio", "bmes", "bioes"]
OUTSIDE = "O"

# The prefixes of a single, first, middle and last position.
_PREFIXES: dict[Scheme, Sequence[str]] = {"bio": "BBII", "bmes": "SBME", "bioes": "SBIE"}


def spans_to_tags(spans: Iterable[Span], length: int, *, scheme: Scheme = "bio") -> list[str]:
    single, first, middle, last = _PREFIXES[scheme]
    tags = [OUTSIDE] * length
    for span in spans:
        start, end, label = span.start, span.end, span.label
        if end - start == 1:
            tags[start] = f"{single}-{label}"
        else:
            tags[start:end] = [f"{middle}-{label}"] * (end - start)
            tags[start], tags[end - 1] = f"{first}-{label}", f"{last}-{label}"
    return tags


def tags_to_spans(tags: Sequence[str]) -> list[Span]:
    """Read tags of any scheme. A tag that continues nothing starts a span."""
    spans = []
    start, label = 0, None
    for position, tag in enumerate(tags):
        if label is not None and (tag[0] in "OBS" or tag[2:] != label):
            spans.append(Span(start, position, label))
            label = None
        if tag == OUTSIDE:
            continue
        if label is None:
            start, label = position, tag[2:]
        if tag[0] in "ES":
            spans.append(Span(start, position + 1, label))
            label = None
    if label is not None:
        spans.append(Span(start, len(tags), label))
    return spans
