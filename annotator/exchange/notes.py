"""A report of repairs, as it is stored and sent."""

from typing import Any

from nermodels.formats import Report
from nermodels.messages import Message

PLACES_SHOWN = 5


def notes_of(report: Report) -> list[dict[str, Any]]:
    return [
        {
            "kind": kind.name.lower(),
            "what": kind.value,
            "count": count,
            "places": report.where(kind, PLACES_SHOWN),
        }
        for kind, count in report.counts.items()
    ]


def whole_report(report: Report) -> list[Message]:
    lines = []
    for kind, count in report.counts.items():
        lines.append(Message(f"{kind.value.en}: {count:,}", f"{kind.value.zh}：{count:,}"))
        lines += [Message(f"    {en}", f"    {zh}") for en, zh in report.where(kind)]
    return lines


def note_lines(notes: list[dict[str, Any]]) -> list[str]:
    """For a command's standard error."""
    return [
        f"{note['what'][0]}: {note['count']:,} ({'; '.join(place[0] for place in note['places'])})"
        for note in notes
    ]
