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
        shown = span and labels.fact_as_shown(Fact(span), version)
        return drawn[shown].span if shown and shown in drawn else span

    def on_drawn_spans(fact: Fact[int]) -> Fact[int]:
        return replace(fact, span=as_drawn(fact.span), tail=as_drawn(fact.tail))

    facts = {on_drawn_spans(replace(f, label=drawn.get(f, f).label)) for f in markup.facts()}
    nests = labels.was_on(Layer.NESTING, version)
    for fact in (on_drawn_spans(fact) for shown, fact in readings if not shown):
        if fact.label is not None:
            is_free = facts.isdisjoint(replace(fact, label=r) for r in labels.rivals(fact.label))
        elif fact.span and fact.code is None and not nests:
            spans = (other.span for other in facts if other.span and not other.rests_on)
            is_free = not any(overlap(fact.span, span) for span in spans)
        else:
            is_free = True
        if is_free:
            facts.add(fact)
    return facts_to_markup(facts)
