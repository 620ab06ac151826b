import time
from collections.abc import Iterable, Iterator
from typing import TypeVar

T = TypeVar("T")

#: How long a job leaves the write lock free, as a share of how long it held it.
REST = 0.5


def giving_way(batches: Iterable[T]) -> Iterator[T]:
    """Rest after each batch. SQLite's writers poll for the lock, and would never find it free."""
    for batch in batches:
        started = time.monotonic()
        yield batch
        time.sleep(min((time.monotonic() - started) * REST, 0.2))
