"""Every setting of Python's garbage collector, thread switching and memory allocator."""

import ctypes
import gc
import sys


def tune_for_requests() -> None:
    """Call once every view is imported. A full collection holds up all requests, so make it rare,
    and leave out of it all that is loaded by now."""
    gc.freeze()
    gc.set_threshold(700, 10, 1000)


def tune_for_jobs() -> None:
    """A job's batch holds some 10,000 objects, which the collector would walk again at each 700."""
    gc.set_threshold(50_000)


def switch_threads_often() -> None:
    """A thread that holds the write lock needs the interpreter back after each statement."""
    sys.setswitchinterval(0.0005)


def release_free_memory() -> None:
    """An import leaves a hundred megabytes free, which glibc would keep from the system."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
