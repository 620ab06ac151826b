"""Takes out of each record the layers that a format cannot hold, and reports all that went."""

from collections.abc import Iterable, Iterator, Set
from dataclasses import replace

from nermodels.formats.report import Kind, Place, Report
from nermodels.layers import Layer
from nermodels.markup import Markup
from nermodels.records import Record


def flatten_records(
    records: Iterable[Record], holds: Set[Layer], report: Report
) -> Iterator[Record]:
    """Yield the records with only the layers in `holds`. Those that are given stay unchanged."""
    if len(holds) == len(Layer):
        yield from records
        return
    for number, record in enumerate(records, 1):
        markup = record.markup
        if markup is None or markup.layers() <= holds:
            yield record
            continue
        flat = markup.flat(keep=holds)
        # Every layer is counted, since a nested span takes its codes and relations with it.
        kept = _sizes(flat)
        for kind, size in _sizes(markup).items():
            report.note(kind, Place.of_record(number), size - kept[kind])
        yield replace(record, markup=flat)


def _sizes(markup: Markup) -> dict[Kind, int]:
    return {
        Kind.NESTED_UNWRITTEN: len(markup.spans),
        Kind.ATTRIBUTES_UNWRITTEN: sum(len(span.attributes) for span in markup.spans),
        Kind.CODES_UNWRITTEN: sum(len(span.codes) for span in markup.spans),
        Kind.RELATIONS_UNWRITTEN: len(markup.relations),
        Kind.CATEGORIES_UNWRITTEN: len(markup.categories),
    }
