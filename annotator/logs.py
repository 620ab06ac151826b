"""Logs that hold none of the patients' words."""

import logging
import traceback
from typing import Any


class PrivateFormatter(logging.Formatter):
    """Show where an exception arose and its type, but not its message, which may quote a text."""

    def __init__(self) -> None:
        super().__init__("%(asctime)s %(levelname)s %(name)s: %(message)s")

    def formatException(self, ei: Any) -> str:
        lines = []
        error = ei[1]
        while error is not None:
            lines += [*traceback.format_tb(error.__traceback__), f"{type(error).__qualname__}\n"]
            error = error.__cause__
        return "".join(lines).rstrip()
