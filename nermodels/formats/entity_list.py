"""Writes an Excel list of a corpus's distinct entities, with their attributes and codes."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping

from nermodels.formats.report import Report
from nermodels.formats.schema import Schema
from nermodels.formats.sheets import Cell, listed, workbook
from nermodels.layers import LabelKind, attribute_of
from nermodels.records import Record

#: The characters shown on each side of an entity in its example.
_CONTEXT = 40
#: Any further attributes share one more column.
_ATTRIBUTE_COLUMNS = 200
_OTHER_ATTRIBUTES = "其他属性 Other attributes"
_FLAG_IS_SET = "✓"

#: Its words, label, attributes and codes.
_Entity = tuple[str, str, frozenset[str], frozenset[str]]


def write(records: Iterable[Record], report: Report, schema: Schema | None) -> Iterator[bytes]:
    """One row for each entity, most frequent first, with its first context."""
    counts: Counter[_Entity] = Counter()
    examples = {}
    for record in records:
        for span in record.spans or ():
            entity = record.text[span.start : span.end], span.label, span.attributes, span.codes
            counts[entity] += 1
            if entity not in examples:
                examples[entity] = record.text[max(0, span.start - _CONTEXT) : span.end + _CONTEXT]
    values = [label.name for label in schema or () if label.kind is LabelKind.ATTRIBUTE]
    values += sorted({value for _, _, attributes, _ in counts for value in attributes})
    names = list(dict.fromkeys(map(attribute_of, values)))
    if len(names) > _ATTRIBUTE_COLUMNS:
        names[_ATTRIBUTE_COLUMNS:] = [_OTHER_ATTRIBUTES]
    positions = {name: position for position, name in enumerate(names)}
    has_codes = any(codes for *_, codes in counts)

    def row(entity: _Entity, count: int) -> list[Cell]:
        words, label, attributes, codes = entity
        layers = _attribute_cells(attributes, positions) + [listed(codes)] * has_codes
        return [words, label, *layers, count, examples[entity]]

    columns = [("实体 Entity", 30), ("标签 Label", 18), *((name, 16) for name in names)]
    columns += [("编码 Codes", 20)] * has_codes + [("次数 Count", 12), ("例句 Example", 100)]
    yield workbook("实体 Entities", columns, (row(*each) for each in counts.most_common()))


def _attribute_cells(attributes: Iterable[str], positions: Mapping[str, int]) -> list[Cell]:
    cells: list[list[str]] = [[] for _ in positions]
    for label in attributes:
        name, _, value = label.partition("=")
        if name in positions:
            cells[positions[name]].append(value or _FLAG_IS_SET)
        else:
            cells[-1].append(label)
    return [listed(cell) for cell in cells]
