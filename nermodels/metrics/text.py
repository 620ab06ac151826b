"""Reports as plain text."""

from __future__ import annotations

import math
import unicodedata
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from nermodels.facts import FactKind

if TYPE_CHECKING:  # these load NumPy, which formatting a figure does not need
    from nermodels.metrics.errors import ErrorExample, Mention
    from nermodels.metrics.evaluation import Evaluation
    from nermodels.metrics.intervals import Interval, Score
    from nermodels.metrics.layer_scores import LayerScore

NOT_DEFINED = "not defined"
LAYER_HEADINGS = {
    FactKind.ATTRIBUTE: "Attributes, on spans that match",
    FactKind.CODE: "Codes, on spans that match",
    FactKind.RELATION: "Relations, between spans that match",
    FactKind.CATEGORY: "Categories",
}


def percent(share: float | None) -> str:
    """0.8125 gives "81.3". Halves go up, by the same arithmetic as the pages' `format.score`."""
    if share is None:
        return NOT_DEFINED
    # The nudge is for halves that binary fractions put just below, such as 0.5005.
    return f"{math.floor(share * 1000 + 0.5 + 1e-9) / 10:.1f}"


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


def layer_score_to_text(layer: LayerScore) -> str:
    choices = {
        f"{name} (all values)": score
        for name, score in layer.by_attribute.items()
        if name not in layer.by_label
    }
    rows = [*layer.by_label.items(), *choices.items(), ("all (micro)", layer.overall)]
    if layer.layer != FactKind.CATEGORY:
        rows.append(("all, wrong spans included", layer.end_to_end))
    return f"{LAYER_HEADINGS[layer.layer]}\n\n{_score_table('label', rows)}"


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
