"""SQL that is built once and run many times, for saving and dealing sentences.

Django takes far longer to build these statements than the database takes to run them. Code that
is not on the path of a save should use the ORM.
"""

from collections.abc import Callable, Collection, Sequence
from functools import lru_cache
from itertools import count
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

from django.core.exceptions import EmptyResultSet
from django.db import connection
from django.db.models import Expression, Field, Model, QuerySet, Value
from django.db.models.base import ModelState

#: For each connection to PostgreSQL, the `EXECUTE` of each statement that it has planned.
_plans: WeakKeyDictionary[Any, dict[_Statement, str]] = WeakKeyDictionary()


def prepared[**P, M: Model](build: Callable[P, QuerySet[M]]) -> PreparedQuery[P, M]:
    """Turn a function that builds a query into one that runs it, keeping the SQL for next time.

    Positional arguments are values, which `build` may only pass on to a lookup: a model instance
    stands for its id, and a list or set serves `__in`. Keyword arguments may change the SQL, and
    each combination is compiled apart. The query selects rows of one model, with no
    `select_related`. `tests/site/test_prepared.py` compares every such query with the ORM's result.
    """
    return PreparedQuery(build)


class PreparedQuery[**P, M: Model]:
    def __init__(self, build: Callable[P, QuerySet[M]]) -> None:
        self.build = build
        self._compiled: Callable[..., _Statement] = lru_cache(maxsize=256)(self._compile)

    def __call__(self, /, *args: P.args, **options: P.kwargs) -> list[M]:
        groups = [each if isinstance(each, list | set) else [each] for each in args]
        values = [_database_value(value) for group in groups for value in group]
        try:
            return self._compiled(tuple(map(len, groups)), **options).run(values)
        except EmptyResultSet:  # Django writes no SQL for a query that can match nothing
            return []

    def _compile(self, sizes: tuple[int, ...], **options: Any) -> _Statement:
        """`sizes` gives the number of values in each positional argument."""
        numbers = count()
        blanks: Any = (_Placeholders([_Slot(next(numbers)) for _ in range(n)]) for n in sizes)
        return _Statement(self.build(*blanks, **options))


def insert_row(row: Model) -> None:
    """Like `save` for a new instance, but with no signals, and leaving its id unset."""
    fields = [field for field in row._meta.fields if not field.primary_key]
    values = {field: getattr(row, field.attname) for field in fields}
    given = {field: value for field, value in values.items() if not isinstance(value, Expression)}
    columns = ", ".join(_quoted(field.column) for field in given)
    marks = ", ".join(["%s"] * len(given))
    _execute(f"INSERT INTO {_quoted(row._meta.db_table)} ({columns}) VALUES ({marks})", given)


def update_row(row: Model, **changes: Any) -> None:
    """Set some fields of an instance, and of its row."""
    vars(row).update(changes)
    given: dict[Any, Any] = {row._meta.get_field(name): value for name, value in changes.items()}
    columns = ", ".join(f"{_quoted(field.column)} = %s" for field in given)
    _execute(f"UPDATE {_quoted(row._meta.db_table)} SET {columns} {_where(row)}", given, row.pk)


def delete_row(row: Model) -> None:
    """Delete a row that nothing refers to."""
    _execute(f"DELETE FROM {_quoted(row._meta.db_table)} {_where(row)}", {}, row.pk)


def _where(row: Model) -> str:
    return f"WHERE {_quoted(row._meta.pk.column)} = %s"


def _quoted(name: str | None) -> str:
    return f'"{name}"'


def _execute(statement: str, given: dict[Field[Any, Any], Any], *more: Any) -> None:
    with connection.cursor() as cursor:
        values = [field.get_db_prep_save(value, cursor.db) for field, value in given.items()]
        cursor.execute(statement, [*values, *more])


def _database_value(value: Any) -> Any:
    if isinstance(value, Model):
        return value.pk
    if isinstance(value, int | str):
        return value
    return Value(value).output_field.get_db_prep_value(value, connection)


class _Slot(NamedTuple):
    """Stands among a query's parameters for one of the values that each run brings."""

    number: int


class _Placeholders(Expression):
    """Passed to `build` in place of an argument. It compiles to one `%s` for each value."""

    def __init__(self, slots: Collection[_Slot]) -> None:
        super().__init__(output_field=Field())
        self.slots = slots

    def as_sql(self, *_: Any) -> tuple[str, Any]:
        return ", ".join(["%s"] * len(self.slots)) or "NULL", list(self.slots)


class _Statement:
    """A compiled query, with what is needed to turn its rows into model instances."""

    def __init__(self, rows: QuerySet[Any]) -> None:
        compiler: Any = rows.query.get_compiler(rows.db)
        self.sql, self.params = compiler.as_sql()
        self.slots = [each for each in self.params if type(each) is _Slot]
        self.model = rows.model
        self.names = [alias or column.target.attname for column, _, alias in compiler.select]
        self.converters = compiler.get_converters([column for column, *_ in compiler.select])

    def run(self, values: Sequence[Any]) -> list[Any]:
        with connection.cursor() as cursor:
            if cursor.db.vendor == "postgresql":
                sql, params = self._execute_plan_sql(cursor.db), self.slots
            else:
                sql, params = self.sql, self.params
            cursor.execute(sql, [values[p.number] if type(p) is _Slot else p for p in params])
            return [self._instance(list(row), cursor.db) for row in cursor.fetchall()]

    def _execute_plan_sql(self, database: Any) -> str:
        """PostgreSQL takes longer to plan these queries than to run them, so it keeps the plans."""
        calls = _plans.setdefault(database.connection, {})
        if self not in calls:
            name, numbers, literal = f"zhupi_{len(calls)}", count(1), database.ops.compose_sql
            # Constants go into the text, or no lasting plan could use a partial index.
            parts = [
                f"${next(numbers)}" if type(p) is _Slot else literal("%s", [p]) for p in self.params
            ]
            with database.wrap_database_errors:
                database.connection.execute(f"PREPARE {name} AS {self.sql % tuple(parts)}")
            marks = ", ".join(["%s"] * len(self.slots))
            calls[self] = f"EXECUTE {name}({marks})" if marks else f"EXECUTE {name}"
        return calls[self]

    def _instance(self, row: list[Any], database: Any) -> Any:
        for index, (converters, column) in self.converters.items():
            for convert in converters:
                row[index] = convert(row[index], column, database)
        instance, state = object.__new__(self.model), ModelState()  # as unpickling makes one
        state.adding, state.db = False, database.alias
        vars(instance).update(zip(self.names, row, strict=True), _state=state)
        return instance
