"""Merging attributes, codes, relations and categories, once the spans are chosen."""

from collections.abc import Collection, Iterator, Mapping, Sequence

from nermodels.facts import Fact, FactKind
from nermodels.markup import Markup, facts_to_markup
from nermodels.metrics.clusters import align_spans
from nermodels.metrics.unknown import NO_NAMES, Viewpoint
from nermodels.quality.questions import Question, facts_by_question
from nermodels.spans import Span

#: The weight of what someone said of a span that they bounded differently.
SECOND_HAND = 0.5


def with_layers(
    spans: Sequence[Span],
    readings: Mapping[str, Markup],
    unknown: Mapping[str, Collection[str]],
    trust: Mapping[str, float] | None = None,
) -> Markup:
    """Put each question about the spans to those who marked them, weighed by `trust`."""
    if not any(markup.layers() for markup in readings.values()):
        return Markup(spans)
    views = {
        person: Viewpoint(_carried_over(markup, spans), unknown.get(person, ()))
        for person, markup in sorted(readings.items())
    }
    exact = {person: markup.bare_spans() for person, markup in readings.items()}
    said = {fact for view in views.values() for fact in view.facts}
    kept: list[Fact] = [Fact(span) for span in spans]
    for question, facts in facts_by_question(said, NO_NAMES).items():
        weights = {
            view: (trust or {}).get(person, 1.0)
            * (1 if exact[person].issuperset(question.spans) else SECOND_HAND)
            for person, view in views.items()
            if any(map(view.has_say, facts))
        }
        kept += _answer(question, facts, weights)
    return facts_to_markup(kept)


def _carried_over(markup: Markup, spans: Sequence[Span]) -> Markup:
    """A reading's facts, said of the chosen spans in place of its own views of them."""
    moved: dict[Span | None, Span] = {}
    for _, _, (own, chosen) in align_spans([markup.bare_spans(), spans]):
        if len(own) == len(chosen) == 1 and own[0].label == chosen[0].label:
            moved[own[0]] = chosen[0]
    return facts_to_markup(
        Fact(moved.get(fact.span), fact.label, moved.get(fact.tail), fact.code)
        for fact in markup.facts()
        if all(span is None or span in moved for span in (fact.span, fact.tail))
    )


def _answer(
    question: Question, facts: frozenset[Fact], weights: Mapping[Viewpoint, float]
) -> Iterator[Fact]:
    """Keep what half say, and at least the likeliest if half say something. The answer has no more
    facts than the fullest reading, so a choice keeps one value and one category stays one."""
    support = {
        fact: sum(weight for view, weight in weights.items() if fact in view.facts)
        for fact in facts
    }
    counts = {view: len(facts & view.facts) for view in weights}
    if 2 * sum(weights[view] for view in weights if counts[view]) < sum(weights.values()):
        return
    is_choice = question.layer == FactKind.ATTRIBUTE
    ranked = sorted(facts, key=lambda fact: (-support[fact], fact.label, fact.code, fact.span))
    yield ranked[0]
    for fact in ranked[1 : 1 if is_choice else max(counts.values())]:
        if 2 * support[fact] >= sum(w for view, w in weights.items() if view.has_say(fact)):
            yield fact
