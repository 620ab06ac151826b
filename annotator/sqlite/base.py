"""Django's SQLite backend, with a fairer wait for the write lock and a quicker cursor."""

import sqlite3
import threading
import time

from django.db import OperationalError
from django.db.backends.sqlite3 import base

POLL_MILLISECONDS = 1
_writers_queue = threading.Lock()


class _Cursor(base.SQLiteCursorWrapper):
    """Django rewrites placeholders with a regular expression, which adds 5% to a save's CPU."""

    def convert_query(self, query: str, *, param_names: list[str] | None = None) -> str:
        if param_names is None and "%%" not in query:
            return query.replace("%s", "?")
        return super().convert_query(query, param_names=param_names)


class DatabaseWrapper(base.DatabaseWrapper):
    def create_cursor(self, name: str | None = None) -> sqlite3.Cursor:
        cursor: sqlite3.Cursor = self.connection.cursor(factory=_Cursor)
        return cursor

    def _start_transaction_under_autocommit(self) -> None:
        """Take the write lock at once: a transaction that began as a reader could not wait for it.

        SQLite's own wait sleeps ever longer, up to 100 ms, so whoever has waited longest is the
        least likely to get the lock. Here a process's threads queue, and the first keeps trying.
        """
        timeout = self.settings_dict["OPTIONS"]["timeout"]
        deadline = time.monotonic() + timeout
        if not _writers_queue.acquire(timeout=timeout):
            raise OperationalError("database is locked")
        try:
            self.connection.execute(f"PRAGMA busy_timeout={POLL_MILLISECONDS}")
            with self.wrap_database_errors:
                while not self._begin(give_up=time.monotonic() > deadline):
                    pass
        finally:
            _writers_queue.release()
            self.connection.execute(f"PRAGMA busy_timeout={round(timeout * 1000)}")

    def _begin(self, *, give_up: bool) -> bool:
        try:
            self.connection.execute("BEGIN IMMEDIATE")
        except sqlite3.OperationalError as error:
            if give_up or not error.sqlite_errorname.startswith("SQLITE_BUSY"):
                raise
            return False
        return True
