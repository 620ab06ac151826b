"""Reading several people's files, and telling whose is whose."""

from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path

from nermodels.formats import ReadOptions, Report, read_records
from nermodels.formats.reading import read_source
from nermodels.formats.sources import path_sources
from nermodels.messages import UserError
from nermodels.quality.items import Item, records_to_items
from nermodels.records import Record


def read_items(paths: Sequence[str | Path], *, report: Report | None = None) -> list[Item]:
    """Each path, or each file of a lone folder, is one annotator unless its records name theirs."""
    files: list[tuple[str, Iterable[Record]]]
    if len(paths) == 1:
        sources = path_sources(paths, ReadOptions(), report or Report())
        files = [(s.place().file, [record for _, record in read_source(s)]) for s in sources]
    else:
        files = [(str(path), read_records(path, report=report)) for path in paths]
    stems = Counter(Path(name).stem for name, _ in files)
    named = {}
    for name, records in files:
        if name in named:
            raise UserError(f"{name} is given twice.", f"{name} 给出了两次。")
        stem = Path(name).stem
        named[stem if stem and stems[stem] == 1 else name] = records
    items = records_to_items(named)
    if not any(item.readings for item in items):
        raise UserError("The files hold no labelled record.", "这些文件中没有已标注的记录。")
    return items
