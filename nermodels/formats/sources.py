"""Turns the files that a user names into the sources to read."""

import io
from collections.abc import Iterable
from functools import partial
from pathlib import Path

from nermodels.formats import limits
from nermodels.formats.report import Report
from nermodels.formats.source import ReadOptions, Source
from nermodels.messages import UserError


def path_sources(paths: Iterable[str | Path], options: ReadOptions, report: Report) -> list[Source]:
    sources = []
    for path in map(Path, paths):
        if not path.exists():
            raise UserError(f"{path}: There is no such file.", f"{path}：文件不存在。")
        if path.is_file():
            source = Source(
                str(path), partial(path.open, "rb"), path.stat().st_size, options, report
            )
        else:
            content = path.read_bytes()
            source = Source(str(path), partial(io.BytesIO, content), len(content), options, report)
        limits.check_size(source.name, source.size, limits.FILE_BYTES)
        sources.append(source)
    return sources
