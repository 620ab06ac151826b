"""A `Report` of what was repaired or left out in a file, as it is stored and sent."""

from typing import Any

from nermodels.formats import Report
from nermodels.messages import Message


def notes_of(report: Report) -> list[dict[str, Any]]:
    """One entry for each kind of repair, with its first few places."""
    return [
        {
            "kind": kind.name.lower(),
            "what": kind.value,
            "count": count,
            "places": report.first_places(kind),
        }
        for kind, count in report.counts.items()
    ]


def whole_report(report: Report) -> list[Message]:
    """The lines of the downloadable report, which has every place."""
    lines = []
    for kind, count in report.counts.items():
        lines.append(Message(f"{kind.value.en}: {count:,}", f"{kind.value.zh}：{count:,}"))
        lines += [Message(f"    {en}", f"    {zh}") for en, zh in report.where(kind)]
    return lines
