"""Turns off what libraries would tell their makers. `nermodels` does so as soon as it is imported.

Each library reads its variable once, when it loads, and child processes inherit them.
"""

import os

SWITCHES = {
    # ONNX Runtime would store a device id, and send events with it.
    "ORT_DISABLE_TELEMETRY": "1",
    # A download would describe this machine's software, and the program that asked for it.
    "HF_HUB_DISABLE_TELEMETRY": "1",
}

os.environ.update(SWITCHES)
