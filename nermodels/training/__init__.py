"""Fitting weights. Nothing here is imported to load a model or to tag."""

import os

# Read when torch loads. Threads that spin while they wait make training many times slower as soon
# as another program uses a core.
os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
