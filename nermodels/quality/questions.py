"""Grouping the facts of the layers above spans by the question that they answer."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from nermodels.facts import Fact, FactKind
from nermodels.layers import attribute_of
from nermodels.metrics.unknown import Names, name_of
from nermodels.spans import Span

LAYERS = tuple(FactKind)


class Question[L: (str, int) = str](NamedTuple):
    """One attribute of a span, the codes of a span, how two spans relate, or the categories."""

    layer: FactKind
    #: The spans that it is about, in text order. A relation either way answers one question.
    spans: tuple[Span[L], ...] = ()
    attribute: str | None = None

    @property
    def extent(self) -> tuple[int, int]:
        """From its first span to its last, or (0, 0) for the categories."""
        return (self.spans[0].start, max(s.end for s in self.spans)) if self.spans else (0, 0)


def facts_by_question[L: (str, int)](
    facts: Iterable[Fact[L]], names: Names
) -> dict[Question[L], frozenset[Fact[L]]]:
    """Layer by layer, in text order. Facts that are spans are left out."""
    grouped: defaultdict[Question[L], set[Fact[L]]] = defaultdict(set)
    for fact in facts:
        if (layer := fact.kind) != FactKind.SPAN:
            attribute = None
            if layer == FactKind.ATTRIBUTE and fact.label is not None:
                attribute = attribute_of(name_of(fact.label, names))
            grouped[Question(layer, tuple(sorted(fact.rests_on)), attribute)].add(fact)
    order = sorted(grouped, key=lambda q: (LAYERS.index(q.layer), q.spans, q.attribute))
    return {question: frozenset(grouped[question]) for question in order}
