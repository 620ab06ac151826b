"""Inserts for imports and restores, where building a model instance for each row is too slow."""

import itertools
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import orjson
from django.db import connection, transaction
from django.db.models import Model

#: Rows for one statement or one short transaction; well within every database's limits.
BATCH = 500


def batched[T](items: Iterable[T], size: int = BATCH) -> Iterator[list[T]]:
    return map(list, itertools.batched(items, size, strict=False))


def as_json(value: Any) -> str | None:
    """Prepare a value for a JSON column. Named tuples become lists."""
    return None if value is None else orjson.dumps(value, default=list).decode()


@transaction.atomic(savepoint=False)
def insert_rows(model: type[Model], columns: str, rows: Iterable[Sequence[Any]]) -> list[int]:
    """Insert rows of database values under the space-separated columns, and return their ids."""
    quote = connection.ops.quote_name
    names = [quote(column) for column in columns.split()]
    is_sqlite = connection.vendor == "sqlite"
    # Otherwise SQLite copies each page that a statement touches, to undo that statement alone.
    verb = "INSERT OR FAIL" if is_sqlite else "INSERT"
    head = f"{verb} INTO {quote(model._meta.db_table)} ({', '.join(names)}) VALUES "
    one_row = f"({', '.join(['?' if is_sqlite else '%s'] * len(names))})"
    ids: list[int] = []
    with connection.cursor() as cursor, connection.wrap_database_errors:
        for batch in batched(rows):
            statement = head + ", ".join([one_row] * len(batch))
            values = list(itertools.chain.from_iterable(batch))
            if is_sqlite:
                # Django's rewriting of placeholders, and RETURNING, would each cost a fifth more.
                # One statement's rows get consecutive ids, since SQLite has one writer at a time.
                last = connection.connection.execute(statement, values).lastrowid
                ids += range(last - len(batch) + 1, last + 1)
            else:
                cursor.execute(f"{statement} RETURNING {quote(str(model._meta.pk.column))}", values)
                ids += sorted(row[0] for row in cursor.fetchall())  # ids rise in the order given
    return ids


def refresh_statistics(*models: type[Model]) -> None:
    """PostgreSQL would plan for the tables' old sizes until it next looked, a minute later."""
    if connection.vendor == "postgresql":
        tables = (connection.ops.quote_name(model._meta.db_table) for model in models)
        with connection.cursor() as cursor:
            cursor.execute(f"ANALYZE (SKIP_LOCKED) {', '.join(tables)}")
