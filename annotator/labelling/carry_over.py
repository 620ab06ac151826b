"""Keeping, through a later save or decision, what its author could not see."""

from collections.abc import Sequence

from msgspec.structs import replace

from annotator.projects.label_set import LabelSet
from nermodels.facts import Fact
from nermodels.layers import Layer
from nermodels.markup import Markup, facts_to_markup
from nermodels.spans import Span, overlap


def carry_over(
    earlier: Sequence[Fact[int]], markup: Markup[int], labels: LabelSet, version: int
) -> Markup[int]:
    """Put back into `markup` what its author could not see of the `earlier` facts.

    Under `version`, facts of deleted labels were hidden: they are added where nothing contradicts
    them. Facts of merged labels showed under another label: if unchanged, they get their own label
    back. So undoing the deletion or merge restores them, even after a later save.
    """
    readings = [(labels.fact_as_shown(fact, version), fact) for fact in earlier]
    if all(shown == fact for shown, fact in readings):
        return markup
    drawn = {shown: fact for shown, fact in readings if shown}

    def as_drawn(span: Span[int] | None) -> Span[int] | None:
        return span and drawn.get(Fact(span), Fact(span)).span

    facts = {
        Fact(as_drawn(fact.span), drawn.get(fact, fact).label, as_drawn(fact.tail), fact.code)
        for fact in markup.facts()
    }
    spans = {fact.span for fact in facts if fact.span and not fact.rests_on}
    new = {(s.start, s.end): s for s in markup.bare_spans() if Fact(s) not in drawn}
    hidden = [fact for shown, fact in readings if not shown]
    nests = labels.was_on(Layer.NESTING, version)
    for span in [fact.span for fact in reversed(hidden) if fact.span and not fact.rests_on]:
        if (span.start, span.end) not in new if nests else not any(overlap(span, s) for s in spans):
            spans.add(span)

    def successor(span: Span[int] | None) -> Span[int] | None:
        """The span that an earlier one is now, which its author may have given another label."""
        shown = span and labels.fact_as_shown(Fact(span), version)
        if not (span and shown):
            return span
        kept = drawn[shown].span
        return kept if kept in spans else new.get((span.start, span.end), span)

    for fact in reversed(hidden):
        if fact.rests_on or not fact.span:
            fact = replace(fact, span=successor(fact.span), tail=successor(fact.tail))
            if facts.isdisjoint(labels.rival_facts(fact)):
                facts.add(fact)
    return facts_to_markup([*facts, *map(Fact, spans)])
