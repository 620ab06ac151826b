"""How running jobs and workers show that they are alive."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from django.conf import settings
from django.db import Error as DatabaseError
from django.db import close_old_connections, connection


@contextmanager
def heartbeat(beat: Callable[[], object]) -> Iterator[None]:
    """Call `beat` from a thread until the block ends, several times in each `JOB_SILENCE`."""
    stop = threading.Event()

    def repeat() -> None:
        while not stop.wait(settings.JOB_SILENCE.total_seconds() / 6):
            with suppress(DatabaseError):  # the database may be back for the next beat
                close_old_connections()
                beat()
        connection.close()

    threading.Thread(target=repeat, daemon=True).start()
    try:
        yield
    finally:
        stop.set()
