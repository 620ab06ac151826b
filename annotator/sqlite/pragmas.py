from collections.abc import Iterator
from contextlib import contextmanager

from django.db import connection

#: A commit does not wait for the disk. The next ordinary one puts it there too.
UNSYNCED = 1


def leave_checkpoints_to_others() -> None:
    """Copying the log into the database falls to whoever commits, which should not be a save.

    The workers' heartbeats see to it. Without them, this process does it at 256 MB.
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
