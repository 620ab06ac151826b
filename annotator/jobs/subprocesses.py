"""Child processes that cannot outlive their parent, on any system."""

import os
import signal
import subprocess
import sys
import threading
from pathlib import Path
from typing import Any

from nermodels.environment import THREAD_SETTINGS


def start_child(module: str, *arguments: str, **options: Any) -> subprocess.Popen[bytes]:
    """Run a module that calls `exit_with_parent`, from the same code as this process."""
    search = filter(None, [str(Path(__file__).parents[2]), os.environ.get("PYTHONPATH")])
    environment = {**THREAD_SETTINGS, **os.environ, "PYTHONPATH": os.pathsep.join(search)}
    # -P keeps the working directory, which may hold anything, off the module search path.
    command = [sys.executable, "-P", "-m", module, *arguments]
    return subprocess.Popen(command, stdin=subprocess.PIPE, env=environment, **options)


def exit_with_parent() -> None:
    """Exit when the parent's pipe to standard input closes. Ctrl+C is left to the parent."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # On Windows, loading a library can block on standard input while a thread is reading it.
    pipe = os.dup(0)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)

    def wait() -> None:
        while os.read(pipe, 1024):
            pass
        os._exit(1)

    threading.Thread(target=wait, daemon=True).start()
