"""A change to markup, stored so that it can be applied again after earlier work is undone."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from operator import attrgetter

from msgspec import Struct

from annotator.projects.label_set import LabelSet
from nermodels.markup import Markup
from nermodels.spans import Span, overlap


class Edit(Struct, frozen=True, gc=False, array_like=True):
    """Gives an extent a label or, if `label` is None, removes the span that has this extent."""

    start: int
    end: int
    label: int | None


def edits_between(before: Markup[int], after: Markup[int]) -> list[Edit]:
    old, new = ({(s.start, s.end): s.label for s in each.spans} for each in (before, after))
    return [Edit(*at, new.get(at)) for at in sorted(old | new) if old.get(at) != new.get(at)]


def edits_overlap(first: Sequence[Edit], second: Sequence[Edit]) -> bool:
    return any(overlap(a, b) for a in first for b in second)


def apply_edits(
    markup: Markup[int], edits: Sequence[Edit], labels: LabelSet, *, displace: bool
) -> Markup[int]:
    """Return the markup with the edits made.

    Where an edit overlaps a span of another extent, `displace` removes that span. Without
    `displace`, the edit is left out.

    Spans of deleted labels never block an edit, and are never displaced: a later decision may have
    been made while their label was only merged, and so have accepted them under the other label.
    """
    live, extents = labels.successors, {(edit.start, edit.end) for edit in edits}
    untouched = [span for span in markup.spans if (span.start, span.end) not in extents]
    drawn = [Span(edit.start, edit.end, edit.label) for edit in edits if edit.label is not None]
    result = [span for span in untouched if span.label in live]
    for span in drawn:
        if span.label in live:
            first = bisect_right(result, span.start, key=attrgetter("end"))
            stop = bisect_left(result, span.end, key=attrgetter("start"))
            if displace or first == stop:
                result[first:stop] = [span]
    deleted = [span for span in (*untouched, *drawn) if span.label not in live]
    return markup.with_spans(result + deleted)
