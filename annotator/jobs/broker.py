"""The embedded broker: kombu's SQLAlchemy transport on a SQLite file of its own."""

from json import loads
from queue import Empty
from typing import Any

from kombu.transport import sqlalchemy
from sqlalchemy import text

OLDEST = text(
    "SELECT message.id FROM kombu_message message JOIN kombu_queue queue"
    " ON queue.id = message.queue_id WHERE queue.name = :queue ORDER BY message.id LIMIT 1"
)
TAKE = text("DELETE FROM kombu_message WHERE id = :id RETURNING payload")


class Channel(sqlalchemy.Channel):
    def _get(self, queue: str, timeout: float | None = None) -> Any:
        """Unlike kombu's, take no write lock while the queue is empty, and keep no spent row."""
        try:
            oldest = self.session.execute(OLDEST, {"queue": queue}).scalar()
            payload = oldest and self.session.execute(TAKE, {"id": oldest}).scalar()
            self.session.commit()
        except Exception:
            self.session.rollback()
            raise
        if not payload:
            raise Empty
        return loads(payload)


class Transport(sqlalchemy.Transport):
    Channel = Channel
    polling_interval = 0.1
