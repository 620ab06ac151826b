"""Markup as a set of facts, which is what scores, agreement, review and edits compare."""

from collections.abc import Container, Iterable, Mapping
from enum import StrEnum

from msgspec import Struct

from nermodels.spans import Span


class FactKind(StrEnum):
    SPAN = "span"
    ATTRIBUTE = "attribute"
    CODE = "code"
    RELATION = "relation"
    CATEGORY = "category"


class Fact[L: (str, int) = str](
    Struct, frozen=True, gc=False, omit_defaults=True, forbid_unknown_fields=True
):
    """One thing that is marked. It names spans by extent and label, and so means the same in
    anyone's markup.

    `Fact(span)` is a span, `Fact(span, value)` an attribute, `Fact(span, code=code)` a code,
    `Fact(head, label, tail)` a relation and `Fact(label=label)` a category.
    """

    span: Span[L] | None = None
    label: L | None = None
    tail: Span[L] | None = None
    code: str | None = None

    @property
    def kind(self) -> FactKind:
        if self.span is None:
            return FactKind.CATEGORY
        if self.label is None:
            return FactKind.SPAN if self.code is None else FactKind.CODE
        return FactKind.ATTRIBUTE if self.tail is None else FactKind.RELATION

    @property
    def rests_on(self) -> tuple[Span[L], ...]:
        """The spans of which this is said. A span or a category rests on none."""
        if self.span is None or (self.label is None and self.code is None):
            return ()
        return (self.span,) if self.tail is None else (self.span, self.tail)

    def labels(self) -> set[L]:
        """Its own label, and those of its spans."""
        used = {span.label for span in (self.span, self.tail) if span}
        return used if self.label is None else used | {self.label}

    def map_labels[M: (str, int)](self, mapping: Mapping[L, M]) -> Fact[M] | None:
        """Replace each label. None if `mapping` lacks one, or makes a relation's two spans one."""
        span, label, tail = self.span, self.label, self.tail
        try:
            mapped = Fact(
                None if span is None else Span(span.start, span.end, mapping[span.label]),
                None if label is None else mapping[label],
                None if tail is None else Span(tail.start, tail.end, mapping[tail.label]),
                self.code,
            )
        except KeyError:
            return None
        return None if mapped.tail is not None and mapped.tail == mapped.span else mapped


def spans_among[L: (str, int)](facts: Iterable[Fact[L]]) -> list[Span[L]]:
    """The spans that are themselves facts, and not merely named by one."""
    return [fact.span for fact in facts if fact.span and not fact.rests_on]


def facts_on[L: (str, int)](facts: Iterable[Fact[L]], matched: Container[Span[L]]) -> set[Fact[L]]:
    """Keep attributes, codes and relations only on the spans that both sides have.

    One wrong boundary is then one difference, whatever else was said of that span.
    """
    return {fact for fact in facts if all(span in matched for span in fact.rests_on)}


def facts_by_kind[L: (str, int)](facts: Iterable[Fact[L]]) -> dict[FactKind, set[Fact[L]]]:
    grouped: dict[FactKind, set[Fact[L]]] = {kind: set() for kind in FactKind}
    for fact in facts:
        grouped[fact.kind].add(fact)
    return grouped
