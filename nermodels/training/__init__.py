"""Fitting weights. Nothing here is imported to load a model or to tag."""

import os

# Read when torch loads. Threads that spin while they wait make training many times slower as soon
# as another program uses a core.
os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
# On a CPU, torch keeps a kernel and its scratch memory for each shape of batch, in two caches. At
# their usual size of 1,024 they take gigabytes in bfloat16, and our shapes seldom come again.
os.environ.setdefault("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "32")
os.environ.setdefault("LRU_CACHE_CAPACITY", "16")
# Read when the hub's library loads. Xet would fetch weights from its own servers, not the mirror's.
os.environ.setdefault("HF_HUB_DISABLE_XET", "1")
