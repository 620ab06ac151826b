"""JSON arrays and JSON Lines. Each row's fields tell which tool wrote it."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from nermodels.formats import (
    diakg,
    doccano,
    jsonl,
    label_studio,
    lookalikes,
    prodigy,
    shared_tasks,
    threads,
)
from nermodels.formats.fields import Row
from nermodels.formats.json_rows import rows_of
from nermodels.formats.raw import RawLocated, RawRecord
from nermodels.formats.report import Place
from nermodels.formats.source import Source
from nermodels.messages import UserError


class Dialect(NamedTuple):
    name: str
    recognises: Callable[[Row], bool]
    read: Callable[[Row, Place, Source], list[RawRecord]]


_JSONL = Dialect("jsonl", lambda row: "spans" in row or "text" in row, jsonl.read_row)
_CMEEE = Dialect("cmeee", shared_tasks.is_cmeee, shared_tasks.read_cmeee_row)
_DOCCANO = Dialect("doccano", doccano.recognises, doccano.read_row)
_THREADS = Dialect("json", lambda row: True, threads.read_json_row)
#: The first that recognises a row reads it.
DIALECTS = [
    Dialect("prodigy", prodigy.recognises, prodigy.read_row),
    # `spans` is ours whatever else the row has. A bare `text` is ours only if no tool claims it.
    _JSONL._replace(recognises=lambda row: "spans" in row),
    Dialect("label-studio", label_studio.recognises, label_studio.read_row),
    Dialect("label-studio-min", label_studio.recognises_flat, label_studio.read_flat_row),
    Dialect("ccks", shared_tasks.is_ccks, shared_tasks.read_ccks_row),
    _CMEEE,
    _DOCCANO,
    Dialect("diakg", diakg.recognises, diakg.read_row),
    _JSONL,
    _THREADS,
]
_ROW = re.compile(r'^[ \[]*\{\s*"[^"\n]*"\s*:', re.MULTILINE)
_OPENING = re.compile(r"""\s*(\{\s*(["'}]|\w+\s*:|$)|\[\s*(\{|\[\s*"|"|\]\s*$|$))""")


def recognises(source: Source) -> bool:
    start = "\n".join([line for line in source.head[:50] if line.strip()][:5])
    # `_ROW` finds JSON below a title or a damaged line, which must be refused, not read as prose.
    return bool(_OPENING.match(start) or _ROW.search(start))


def _is_cmeee(source: Source) -> bool:
    with source.text() as lines:
        return any('"start_idx"' in line for line in lines)


def read(source: Source) -> Iterator[RawLocated]:
    has_chosen_columns = source.options.question_columns or source.options.answer_columns
    for index, (place, row) in enumerate(rows_of(source)):
        try:
            if type(row) is not dict:
                raise UserError("Expected a JSON object.", "这里应是一个 JSON 对象。")
            for dialect in DIALECTS:
                if dialect.recognises(row):
                    break
            # An empty "entities" is a finished row in CMeEE, and an unfinished one in doccano.
            if row.get("entities") == [] and dialect is _DOCCANO and source.scan_once(_is_cmeee):
                dialect = _CMEEE
            elif dialect is _JSONL and (has_chosen_columns or threads.has_answers(row)):
                dialect = _THREADS
            if source.format in ("json", "jsonl"):
                source.format = dialect.name
            records = dialect.read(row, place, source)
        except UserError as error:
            source.refuse_or_skip(place, error.message)
            continue
        if index < lookalikes.SAMPLE and records and not any(r.spans for r in records):
            unread = {key: row[key] for key in records[0].meta if key in row}
            lookalikes.check_row(source, place, records, unread)
        for record in records:
            yield place, record
