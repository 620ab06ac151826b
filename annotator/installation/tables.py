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
SKIPPED_APPS = {"auth", "axes", "contenttypes", "sessions"}


def backed_up_models(apps: Apps) -> list[type[models.Model]]:
    every = apps.get_models(include_auto_created=True)
    return [model for model in every if model._meta.app_label not in SKIPPED_APPS]


def dump_table(model: type[models.Model]) -> Iterator[bytes]:
    """Yield a line of column names, then a line for each row. JSON columns stay as their text.

    That goes for typed JSON fields too, whose values would otherwise come back as structs.
    """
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
    converters = {i: found for i, name in enumerate(columns) if (found := _converter(fields[name]))}

    def converted(row: list[Any]) -> list[Any]:
        for index, convert in converters.items():
            if row[index] is not None:
                row[index] = convert(row[index])
        return row

    insert_rows(model, " ".join(columns), map(converted, rows))
    refresh_statistics(model)
    with connection.cursor() as cursor:
        for statement in connection.ops.sequence_reset_sql(no_style(), [model]):
            cursor.execute(statement)


def _bytes_to_hex(value: bytes | memoryview) -> str:
    return value.hex()


def _converter(field: Any) -> Callable[[Any], Any] | None:
    """The function that turns a dumped value back into the database's, if one is needed."""
    if isinstance(field, models.BinaryField):
        return bytes.fromhex
    if isinstance(field, models.DateField | models.UUIDField):
        return lambda value: field.get_db_prep_value(field.to_python(value), connection)
    return None
