"""Reports as plain text."""

import unicodedata
from collections.abc import Iterable, Sequence

from nermodels.metrics.errors import ErrorExample, Mention
from nermodels.metrics.evaluation import Evaluation
from nermodels.metrics.intervals import Interval, Score

NOT_DEFINED = "not defined"


def percent(share: float | None) -> str:
    return NOT_DEFINED if share is None else f"{100 * share:.1f}"


def percent_range(interval: Interval | None) -> str:
    return "" if interval is None else " to ".join(map(percent, interval))


def table(rows: Iterable[Sequence[object]]) -> str:
    """Align the first column left and the rest right, counting Chinese characters as two."""
    cells = [[str(cell) for cell in row] for row in rows]
    widths = [max(map(_width, column)) for column in zip(*cells, strict=True)]
    lines = []
    for row in cells:
        pads = [" " * (width - _width(cell)) for cell, width in zip(row, widths, strict=True)]
        rest = (pad + cell for pad, cell in zip(pads[1:], row[1:], strict=True))
        lines.append("  ".join([row[0] + pads[0], *rest]).rstrip())
    return "\n".join(lines)


def _width(text: str) -> int:
    return sum(2 if unicodedata.east_asian_width(c) in "WF" else 1 for c in text)


def evaluation_to_text(evaluation: Evaluation) -> str:
    labels = [*evaluation.by_label.items(), ("all (micro)", evaluation.overall)]
    characters = [
        ("classification", evaluation.classification),
        ("identification", evaluation.identification),
    ]
    axis = [*evaluation.confusion.labels, "(none)"]
    confusion = [[name, *row] for name, row in zip(axis, evaluation.confusion.counts, strict=True)]
    parts = [
        f"Exact spans in {evaluation.records:,} records",
        _score_table("label", labels),
        f"Macro F1: {percent(evaluation.macro_f1)}",
        _score_table("source", evaluation.by_source.items()) if evaluation.by_source else "",
        _score_table("by character", characters, intervals=False),
        table([["gold \\ predicted", *axis], *confusion]),
    ]
    for group in evaluation.errors:
        heading = f"{group.kind.replace('_', ' ').capitalize()}: {group.count:,}"
        parts.append("\n".join([heading, *map(_example_line, group.examples)]))
    return "\n\n".join(filter(None, parts))


def _score_table(title: str, scores: Iterable[tuple[str, Score]], *, intervals: bool = True) -> str:
    rows = [[title, "P", "R", "F1", "gold", "F1, 95%" if intervals else ""]]
    for name, s in scores:
        figures = map(percent, (s.precision, s.recall, s.f1))
        rows.append([name, *figures, str(s.correct + s.missed), percent_range(s.f1_interval)])
    return table(rows)


def _example_line(example: ErrorExample) -> str:
    excerpt = " ".join(f"{example.before}[{example.text}]{example.after}".split())
    sides = f"gold {_mentions(example.gold)}; predicted {_mentions(example.predicted)}"
    return f"  record {example.record + 1}: {excerpt}  ({sides})"


def _mentions(mentions: Sequence[Mention]) -> str:
    return " + ".join(f"{mention.text}/{mention.label}" for mention in mentions) or "nothing"
