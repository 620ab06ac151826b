"""Reading the database as it was at one moment, while other people go on writing.

A snapshot is a read-only transaction on a connection of its own, which stands in for the thread's
usual one. That leaves the usual one free to report a job's progress, and to end a request.

While a snapshot is open SQLite cannot empty its log, so a purge waits. Keep it no longer than the
reading takes.
"""

from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from functools import partial
from itertools import islice
from typing import cast

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.backends.base.base import BaseDatabaseWrapper

_BEGIN = {
    "postgresql": ["SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY"],
    "sqlite": ["PRAGMA query_only=ON", "BEGIN DEFERRED"],
}


@contextmanager
def snapshot() -> Iterator[Callable[[], AbstractContextManager[None]]]:
    """Make each query in the block see the moment at which it began. A write is an error.

    It yields `outside`: within `with outside():` queries see the present, and may write.
    """
    usual = connections[DEFAULT_DB_ALIAS]
    with _read_only_connection() as reader, _using(reader):
        yield partial(_using, usual)


def from_snapshot[T](items: Iterable[T]) -> Iterator[T]:
    """Run a generator, such as a download's, in a snapshot that ends with it or when it is closed.

    Its first item is made now, so that a refusal is raised before a download has begun. Between
    items, the caller is outside the snapshot.
    """

    def closable() -> Generator[T]:
        yield from items

    def run() -> Generator[T | None]:
        with _read_only_connection() as reader, closing(closable()) as iterator:

            def take() -> list[T]:
                with _using(reader):
                    return list(islice(iterator, 1))

            taken = take()
            yield None
            while taken:
                yield from taken
                taken = take()

    next(started := run())
    return cast(Iterator[T], started)


@contextmanager
def _read_only_connection() -> Iterator[BaseDatabaseWrapper]:
    usual = connections[DEFAULT_DB_ALIAS]
    if not usual.get_autocommit():
        # In a snapshot already, or in a test's transaction, whose rows no other connection sees.
        yield usual
        return
    with closing(usual.copy()) as reader:
        reader.inc_thread_sharing()  # a dropped download is closed by whichever thread collects it
        reader.set_autocommit(False)
        with reader.cursor() as cursor:
            # Both databases fix the moment at a transaction's first read.
            for statement in (*_BEGIN[reader.vendor], "SELECT 1 FROM django_migrations LIMIT 1"):
                cursor.execute(statement)
        yield reader


@contextmanager
def _using(connection: BaseDatabaseWrapper) -> Iterator[None]:
    before, connections[DEFAULT_DB_ALIAS] = connections[DEFAULT_DB_ALIAS], connection
    try:
        yield
    finally:
        connections[DEFAULT_DB_ALIAS] = before
