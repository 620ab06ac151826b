"""Removing deleted rows from the database's files, where they would otherwise stay readable."""

import time
from collections.abc import Callable

from django.db import connection

from nermodels.messages import Message, UserError

CHECKPOINT_TRIES = 600


def vacuum(report: Callable[..., None]) -> None:
    """Rewrite SQLite's file and empty its log. On PostgreSQL that is left to the operator."""
    if connection.vendor != "sqlite":
        return
    report(note=Message("Rewriting the database file", "正在重写数据库文件"))
    with connection.cursor() as cursor:
        # `secure_delete` would miss the copies that earlier updates of a row left in free space.
        cursor.execute("VACUUM")
        # A checkpoint keeps writers out while it waits for readers, so it must not wait for long.
        (usual_timeout,) = cursor.execute("PRAGMA busy_timeout").fetchone()
        for _ in range(CHECKPOINT_TRIES):
            cursor.execute("PRAGMA busy_timeout = 200")
            try:
                blocked, *_ = cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
            finally:
                cursor.execute(f"PRAGMA busy_timeout = {usual_timeout}")
            if not blocked:
                return
            report()
            time.sleep(0.8)
    raise UserError(
        "The text is deleted, but a backup or another long reader kept it in the database's files. "
        "This will be tried again in a few minutes.",
        "文本已删除，但备份或其他长时间的读取使其仍留在数据库文件中。几分钟后将自动重试。",
    )
