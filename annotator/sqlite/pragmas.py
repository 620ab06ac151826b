"""Temporary and per-process changes to SQLite's settings."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import connection

#: `synchronous=NORMAL`: a commit does not wait for the disk. The next synced commit covers it.
UNSYNCED = 1


def leave_checkpoints_to_workers() -> None:
    """Keep saves from paying for checkpoints, which SQLite leaves to whoever commits.

    The workers' heartbeats commit often, and so do them. With no worker, this process does one
    when the write-ahead log reaches 256 MB.
    """
    if connection.vendor == "sqlite":
        connection.settings_dict["OPTIONS"]["init_command"] += "PRAGMA wal_autocheckpoint=65536;"
        connection.close()


@contextmanager
def pragmas(**wanted: int) -> Iterator[None]:
    """Change SQLite's settings on this thread's connection for a while. Elsewhere, do nothing."""
    if connection.vendor != "sqlite" or connection.in_atomic_block:
        yield
        return
    connection.ensure_connection()
    execute = connection.connection.execute
    before = {name: execute(f"PRAGMA {name}").fetchone()[0] for name in wanted}
    for name, value in wanted.items():
        execute(f"PRAGMA {name}={value}")
    try:
        yield
    finally:
        for name, value in before.items():
            execute(f"PRAGMA {name}={value}")
