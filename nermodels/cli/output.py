"""Where a command's result goes: `-o FILE`, or standard output."""

import argparse
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from nermodels.messages import UserError


def add_output_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "-o", "--output", type=Path, metavar="FILE", help="default: standard output"
    )


@contextmanager
def open_output(path: Path | None) -> Iterator[IO[bytes]]:
    """Open the result for writing. An existing file is replaced only if the block succeeds."""
    if path is None or str(path) == "-":
        sys.stdout.flush()
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
    elif path.exists() and not path.is_file():  # a pipe or device cannot be swapped for a file
        with path.open("wb") as stream:
            yield stream
    else:
        with _replacing(path.resolve()) as stream:
            yield stream


@contextmanager
def _replacing(path: Path) -> Iterator[IO[bytes]]:
    if not path.parent.is_dir():
        raise UserError(
            f"The folder {path.parent} does not exist.", f"文件夹 {path.parent} 不存在。"
        )
    partial = path.with_name(f".{path.name}.{os.getpid()}.part")
    try:
        with partial.open("wb") as stream:
            if path.exists():  # a private file stays private
                partial.chmod(path.stat().st_mode)
            yield stream
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
