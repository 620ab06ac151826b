"""Takes out of each record what a format cannot hold or was not chosen, and counts what went."""

from collections import Counter
from collections.abc import Container, Iterable, Iterator, Sequence, Set
from dataclasses import replace

from nermodels.formats import limits
from nermodels.formats.report import Kind, Place, Report
from nermodels.layers import ALL_LAYERS, Layer
from nermodels.markup import Markup
from nermodels.records import Record
from nermodels.spans import Span


def flatten_records(
    records: Iterable[Record],
    holds: Set[Layer],
    report: Report,
    *,
    labels: Container[str] | None = None,
    may_cross: bool = True,
) -> Iterator[Record]:
    """Yield the records with only the layers in `holds`, and the spans with one of `labels`.

    Those that are given stay unchanged.
    """
    if holds == ALL_LAYERS and labels is None and may_cross:
        yield from records
        return
    for number, record in enumerate(records, 1):
        if labels is not None and record.suggestions:
            chosen = [each for each in record.suggestions if each.label in labels]
            lost = len(record.suggestions) - len(chosen)
            report.note(Kind.LABELS_UNWRITTEN, Place.of_record(number), lost)
            record = replace(record, suggestions=chosen)
        markup = record.markup
        if markup is None or (labels is None and not markup.layers()):
            yield record
            continue
        kept, losses = _fitted(markup, holds, labels, may_cross)
        for kind, count in losses.items():
            report.note(kind, Place.of_record(number), count)
        yield replace(record, markup=kept)


def count_losses[L: (str, int)](
    markups: Iterable[Markup[L]],
    holds: Set[Layer],
    labels: Container[L] | None = None,
    *,
    may_cross: bool = True,
) -> Counter[Kind]:
    """What `flatten_records` would report. It needs no text, and labels may be ids."""
    total: Counter[Kind] = Counter()
    for markup in markups:
        if labels is not None or markup.layers():
            total.update(_fitted(markup, holds, labels, may_cross)[1])
    return +total


def _fitted[L: (str, int)](
    markup: Markup[L], holds: Set[Layer], labels: Container[L] | None, may_cross: bool
) -> tuple[Markup[L], dict[Kind, int]]:
    losses = {}
    # Labels are chosen first, so that an inner span is not lost to an outer one that goes anyway.
    if labels is not None:
        chosen = [span for span in markup.spans if span.label in labels]
        if lost := len(markup.spans) - len(chosen):
            markup, losses[Kind.LABELS_UNWRITTEN] = markup.with_spans(chosen), lost
    layers = markup.layers()
    kept = markup if layers <= holds else markup.flat(keep=holds)
    if not may_cross and Layer.NESTING in layers:
        kept = kept.with_spans(_well_nested(kept.spans))
    if kept is not markup:
        dropped = Kind.CROSSING_UNWRITTEN if Layer.NESTING in holds else Kind.NESTED_UNWRITTEN
        losses[dropped] = len(markup.spans) - len(kept.spans)
        # Every layer is counted, since a nested span takes its codes and relations with it.
        sizes = _sizes(kept)
        losses |= {kind: size - sizes[kind] for kind, size in _sizes(markup).items()}
    return kept, losses


def outer_first[L: (str, int)](spans: Iterable[Span[L]]) -> list[Span[L]]:
    """In the order in which brackets around them would open."""
    return sorted(spans, key=lambda span: (span.start, -span.end))


def _well_nested[L: (str, int)](spans: Sequence[Span[L]]) -> Iterator[Span[L]]:
    """Those that brackets can mark. Of two that cross, the earlier stays."""
    open_ends: list[int] = []
    for span in outer_first(spans):
        while open_ends and open_ends[-1] <= span.start:
            open_ends.pop()
        if not open_ends or (span.end <= open_ends[-1] and len(open_ends) < limits.NESTING):
            open_ends.append(span.end)
            yield span


def _sizes[L: (str, int)](markup: Markup[L]) -> dict[Kind, int]:
    return {
        Kind.ATTRIBUTES_UNWRITTEN: sum(len(span.attributes) for span in markup.spans),
        Kind.CODES_UNWRITTEN: sum(len(span.codes) for span in markup.spans),
        Kind.RELATIONS_UNWRITTEN: len(markup.relations),
        Kind.CATEGORIES_UNWRITTEN: len(markup.categories),
    }
