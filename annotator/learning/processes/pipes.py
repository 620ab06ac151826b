"""A worker and its child exchange one JSON object a line, so no sentence is left on disk."""

import logging
import os
import queue
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

import msgspec

from annotator.jobs.subprocesses import start_child
from annotator.logs import PrivateFormatter
from nermodels.messages import UserError

Send = Callable[..., None]
POLL_SECONDS = 0.3


def _line(message: dict[str, Any]) -> bytes:
    return msgspec.json.encode(message) + b"\n"


class ModelProcess:
    """A child process, as the worker that started it sees it."""

    def __init__(self, name: str) -> None:
        self.process = start_child(f"{__package__}.{name}", stdout=subprocess.PIPE)
        self._lines: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        threading.Thread(target=self._listen, daemon=True).start()

    def send(self, **message: Any) -> None:
        assert self.process.stdin
        with suppress(OSError):  # the process has died, which `receive` will say
            self.process.stdin.write(_line(message))
            self.process.stdin.flush()

    def receive(self, meanwhile: Callable[[], None] = lambda: None) -> dict[str, Any]:
        """Wait for its next message. `meanwhile` is called often, and may raise to give up."""
        while True:
            meanwhile()
            with suppress(queue.Empty):
                line = self._lines.get(timeout=POLL_SECONDS)
                break
        if not line.endswith(b"\n"):
            code = self.process.wait()
            raise UserError(
                f"The model's process was killed or ran out of memory (exit code {code}).",
                f"模型进程被终止或内存不足（退出码 {code}）。",
            )
        message: dict[str, Any] = msgspec.json.decode(line)
        if "error" in message:
            raise UserError(*message["error"])
        return message

    def close(self) -> None:
        assert self.process.stdin
        # On Windows the process may be only a launcher, whose Python ends when this closes.
        with suppress(OSError):
            self.process.stdin.close()
        self.process.kill()
        self.process.wait()

    def _listen(self) -> None:
        assert self.process.stdout
        with self.process.stdout as lines:
            for line in lines:
                self._lines.put(line)
        self._lines.put(b"")


@contextmanager
def replying() -> Iterator[Send]:
    """Give the child a function that sends to the worker.

    An error that escapes the block is sent as the last message.
    """
    out = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # whatever a library prints must not pass for a message

    def send(**message: Any) -> None:
        out.write(_line(message))
        out.flush()

    try:
        yield send
    except BrokenPipeError:
        os._exit(1)
    except UserError as error:
        send(error=error.message)
    except MemoryError:
        send(error=["The model ran out of memory.", "模型进程内存不足。"])
    except Exception as error:
        formatter: logging.Formatter = PrivateFormatter()
        print(formatter.formatException(sys.exc_info()), file=sys.stderr)
        cause = f"{type(error).__name__}: {error}"[:300]
        send(error=[f"The model stopped with an error. {cause}", f"模型因错误而中止。{cause}"])


def lower_priority() -> None:
    """Let the web server have the processor first."""
    import psutil

    me = psutil.Process()
    me.nice(psutil.BELOW_NORMAL_PRIORITY_CLASS if sys.platform == "win32" else 19)
    if sys.platform == "linux":  # even at nice 19, it would finish its time slice before yielding
        with suppress(OSError):  # some containers forbid this call
            os.sched_setscheduler(0, os.SCHED_IDLE, os.sched_param(0))
