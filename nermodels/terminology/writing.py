"""Writes a terminology as a workbook, in which Excel leaves codes such as 00.10 as they are."""

from collections.abc import Iterable, Iterator
from itertools import batched

from nermodels.formats.sheets import workbook
from nermodels.terminology.cells import SYNONYM_SEPARATORS
from nermodels.terminology.concepts import Concept

#: Excel allows 32,767 characters in a cell.
_SYNONYMS_IN_A_CELL = 30


def write_terminology(concepts: Iterable[Concept]) -> bytes:
    columns = ("编码 Code", 18), ("名称 Name", 50), ("同义词 Synonyms", 80)
    rows = ((concept.code, concept.name, *_synonym_cells(concept)) for concept in concepts)
    return workbook("术语集 Terminology", columns, rows)


def _synonym_cells(concept: Concept) -> Iterator[str]:
    for synonyms in batched(concept.synonyms, _SYNONYMS_IN_A_CELL, strict=False):
        cell = " | ".join(synonyms)
        would_split = len(synonyms) == 1 and any(each.search(cell) for each in SYNONYM_SEPARATORS)
        yield f"{cell} |" if would_split else cell
