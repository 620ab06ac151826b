"""The embedded broker: a kombu transport on a SQLite file of its own.

kombu's own needs SQLAlchemy, which adds 17 MB to every process. It also takes the write lock each
time that it polls, and keeps what it has delivered.
"""

import json
import sqlite3
from functools import cached_property
from queue import Empty
from typing import Any

from django.conf import settings
from kombu.transport import virtual

# A message that a power cut takes is sent again by the sweep, so none waits for the disk.
SETUP = """
    PRAGMA journal_mode=WAL;
    PRAGMA synchronous=NORMAL;
    CREATE TABLE IF NOT EXISTS message (id INTEGER PRIMARY KEY AUTOINCREMENT, queue, payload);
"""


def open_broker() -> sqlite3.Connection:
    database = sqlite3.connect(settings.BROKER_FILE, isolation_level=None, check_same_thread=False)
    database.executescript(SETUP)
    return database


class Channel(virtual.Channel):
    @cached_property
    def _database(self) -> sqlite3.Connection:
        return open_broker()

    def close(self) -> None:
        super().close()
        if database := vars(self).pop("_database", None):
            database.close()

    def _run(self, statement: str, *values: Any) -> sqlite3.Cursor:
        return self._database.execute(statement, values)

    def _put(self, queue: str, message: Any, **_: Any) -> None:
        self._run("INSERT INTO message (queue, payload) VALUES (?, ?)", queue, json.dumps(message))

    def _get(self, queue: str, timeout: float | None = None) -> Any:
        oldest = "SELECT id, payload FROM message WHERE queue = ? ORDER BY id LIMIT 1"
        for pk, payload in self._run(oldest, queue).fetchall():
            # Whoever deletes the row has the message. An idle poll only reads.
            if self._run("DELETE FROM message WHERE id = ?", pk).rowcount:
                return json.loads(payload)
        raise Empty

    def _purge(self, queue: str) -> int:
        return self._run("DELETE FROM message WHERE queue = ?", queue).rowcount


class Transport(virtual.Transport):
    Channel = Channel
    driver_type = driver_name = "sqlite"
    connection_errors: Any = (*virtual.Transport.connection_errors, sqlite3.OperationalError)
    polling_interval = 0.1
