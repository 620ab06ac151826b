"""What an event's edits changed, as a sentence's history tells it."""

from collections.abc import Iterable, Iterator, Set
from typing import Any

from annotator.labelling.edits import AnyEdit, Edit
from annotator.projects.label_set import LabelSet
from nermodels.facts import Fact, FactKind
from nermodels.spans import Span

#: A value or category, with the extent of the span that has it.
Choice = tuple[tuple[int, int] | None, int | None]
_CHOSEN = (FactKind.ATTRIBUTE, FactKind.CATEGORY)


def choices_in(facts: Iterable[Fact[int]], labels: LabelSet) -> set[Choice]:
    return {_choice(fact, labels) for fact in facts if fact.kind in _CHOSEN}


def _choice(fact: Fact[int], labels: LabelSet) -> Choice:
    extent = (fact.span.start, fact.span.end) if fact.span else None
    return extent, fact.label and labels.successors.get(fact.label, fact.label)


def changes_in(
    edits: Iterable[AnyEdit], before: Set[Choice], labels: LabelSet
) -> Iterator[dict[str, Any]]:
    """Choosing a value is stored as removing all of its rivals. Only one that stood there `before`
    is a change."""
    for edit in edits:
        if isinstance(edit, Edit):
            span = {"start": edit.start, "end": edit.end, "label": edit.label}
            yield {"kind": FactKind.SPAN, "adds": edit.label is not None, "span": span}
            continue
        fact = edit.fact
        if edit.adds or fact.kind not in _CHOSEN or _choice(fact, labels) in before:
            parts = {
                "span": _span(fact.span),
                "label": fact.label,
                "tail": _span(fact.tail),
                "code": fact.code,
            }
            given = {name: part for name, part in parts.items() if part is not None}
            yield {"kind": fact.kind, "adds": edit.adds, **given}


def _span(span: Span[int] | None) -> dict[str, int] | None:
    return None if span is None else {"start": span.start, "end": span.end, "label": span.label}
