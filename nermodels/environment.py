"""Environment variables for the numerical libraries, each of which reads its own as it loads.

A value that the user has set always stays. This module loads none of those libraries.
"""

import os
from collections.abc import Mapping

# The threads of OpenMP (torch) and OpenBLAS (NumPy) spin while they wait for each other. As soon as
# another program uses a core, that makes training many times slower and takes cores from the site.
_PASSIVE_OPENMP = {"OMP_WAIT_POLICY": "PASSIVE"}

#: For a process of our own: the `nermodels` program, and each part of the site.
THREAD_SETTINGS = _PASSIVE_OPENMP | {"OPENBLAS_NUM_THREADS": "1"}

#: For `nermodels.train`, which may run in someone else's program and so leaves its NumPy alone.
TRAINING_SETTINGS = _PASSIVE_OPENMP | {
    # On a CPU, torch keeps a kernel and its scratch memory for each shape of batch, in two caches.
    # At their usual size of 1,024 they take gigabytes in bfloat16, and our shapes seldom recur.
    "ONEDNN_PRIMITIVE_CACHE_CAPACITY": "32",
    "LRU_CACHE_CAPACITY": "16",
    # Xet would fetch an encoder's weights from its own servers, and not from the user's mirror.
    "HF_HUB_DISABLE_XET": "1",
}


def set_defaults(settings: Mapping[str, str]) -> None:
    for name, value in settings.items():
        os.environ.setdefault(name, value)


def thread_limit() -> int:
    """`OMP_NUM_THREADS`, for libraries that do not read it themselves. Zero means every core."""
    return int(os.environ.get("OMP_NUM_THREADS") or 0)
