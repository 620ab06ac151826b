"""Copying tables out and in, in a form that SQLite and PostgreSQL share."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

import orjson
from django.apps.registry import Apps
from django.core.management.color import no_style
from django.db import connection, models
from django.db.models.functions import Cast

from annotator.bulk import insert_rows, refresh_statistics

#: Sign-ins and lock-outs are not worth keeping, and Django rebuilds its own tables.
LEFT_OUT = {"auth", "axes", "contenttypes", "sessions"}


def kept_models(apps: Apps) -> list[type[models.Model]]:
    every = apps.get_models(include_auto_created=True)
    return [model for model in every if model._meta.app_label not in LEFT_OUT]


def dump_table(model: type[models.Model]) -> Iterator[bytes]:
    """Yield a line of column names, then a line for each row. JSON columns stay as their text."""
    fields = model._meta.concrete_fields
    yield orjson.dumps([field.column for field in fields], option=orjson.OPT_APPEND_NEWLINE)
    columns = [
        Cast(field.attname, models.TextField())
        if isinstance(field, models.JSONField)
        else field.attname
        for field in fields
    ]
    for row in model._base_manager.order_by("pk").values_list(*columns).iterator(2000):
        yield orjson.dumps(row, default=_bytes_to_hex, option=orjson.OPT_APPEND_NEWLINE)


def load_table(model: type[models.Model], lines: Iterable[bytes]) -> None:
    rows = map(orjson.loads, lines)
    columns = next(rows)
    fields = {field.column: field for field in model._meta.concrete_fields}
    readers = {
        index: reader for index, column in enumerate(columns) if (reader := _reader(fields[column]))
    }

    def prepared(row: list[Any]) -> list[Any]:
        for index, reader in readers.items():
            if row[index] is not None:
                row[index] = reader(row[index])
        return row

    insert_rows(model, " ".join(columns), map(prepared, rows))
    refresh_statistics(model)
    with connection.cursor() as cursor:
        for statement in connection.ops.sequence_reset_sql(no_style(), [model]):
            cursor.execute(statement)


def _bytes_to_hex(value: bytes | memoryview) -> str:
    return value.hex()


def _reader(field: Any) -> Callable[[Any], Any] | None:
    if isinstance(field, models.BinaryField):
        return bytes.fromhex
    if isinstance(field, models.DateField | models.UUIDField):
        return lambda value: field.get_db_prep_value(field.to_python(value), connection)
    return None
