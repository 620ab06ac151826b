"""Keeping, through a later save or decision, what its author could not see."""

from collections.abc import Mapping, Sequence, Set

from msgspec.structs import replace

from annotator.projects.label_set import LabelSet
from nermodels.facts import Fact, spans_among
from nermodels.layers import Layer
from nermodels.markup import Markup, facts_to_markup
from nermodels.spans import Span, overlap


def carry_over(
    earlier: Sequence[Markup[int]],
    markup: Markup[int],
    labels: LabelSet,
    version: int,
    *,
    beside: Sequence[Markup[int]] = (),
) -> Markup[int]:
    """Put back into `markup` what its author could not see of the `earlier` markups.

    Under `version`, facts of deleted labels were hidden: they are added where nothing contradicts
    them. Facts of merged labels showed under another label: if unchanged, they get their own label
    back, which may also come from a markup that was shown `beside` these. So undoing the deletion
    or merge restores them, even after a later save.
    """
    readings = [
        {fact: labels.fact_as_shown(fact, version) for fact in sorted(each.facts(), key=repr)}
        for each in (*beside, *earlier)
    ]
    if all(shown == fact for reading in readings for fact, shown in reading.items()):
        return markup
    drawn = {shown: fact for reading in readings for fact, shown in reading.items() if shown}

    def as_drawn(span: Span[int] | None) -> Span[int] | None:
        return span and drawn.get(Fact(span), Fact(span)).span

    facts = {
        Fact(as_drawn(fact.span), drawn.get(fact, fact).label, as_drawn(fact.tail), fact.code)
        for fact in markup.facts()
    }
    chosen = {span: as_drawn(span) or span for span in markup.bare_spans()}
    for reading in reversed(readings[len(beside) :]):
        successors = _successors(
            reading, chosen, facts, nests=labels.was_on(Layer.NESTING, version)
        )
        for fact, shown in reading.items():
            spans = [span for span in (fact.span, fact.tail) if span]
            if not shown and all(span in successors for span in spans):
                head, tail, *_ = [*(successors[span] for span in spans), None, None]
                kept = replace(fact, span=head, tail=tail)
                if facts.isdisjoint(labels.rival_facts(kept)):
                    facts.add(kept)
    return facts_to_markup(facts)


def _successors(
    reading: Mapping[Fact[int], Fact[int] | None],
    chosen: Mapping[Span[int], Span[int]],
    facts: Set[Fact[int]],
    *,
    nests: bool,
) -> dict[Span[int], Span[int]]:
    """What each span of an earlier markup is now: itself, a relabelled span, or left out.

    `reading` has its facts as they were shown, and `chosen` the new spans as they are stored.
    """
    spans = {span: (seen := reading[Fact(span)]) and seen.span for span in spans_among(reading)}
    new = {(s.start, s.end): kept for s, kept in sorted(chosen.items()) if s not in spans.values()}
    standing = spans_among(facts)
    successors = {}
    for span, shown in spans.items():
        if shown:
            if kept := chosen.get(shown) or new.get((span.start, span.end)):
                successors[span] = kept
        elif nests:
            if (span.start, span.end) not in new:
                successors[span] = span
        elif not any(overlap(span, other) for other in standing):
            successors[span] = span
            standing.append(span)
    return successors
