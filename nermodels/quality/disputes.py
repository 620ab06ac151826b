"""The differences between readings in every layer, each of which can be settled by itself."""

from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from nermodels.facts import Fact, FactKind
from nermodels.markup import Markup, facts_to_markup
from nermodels.metrics.unknown import NO_NAMES, Names, Viewpoint
from nermodels.quality.differences import Kind, compare_readings, kind_of
from nermodels.quality.questions import facts_by_question
from nermodels.spans import Span, overlap


class Dispute[L: (str, int) = str](NamedTuple):
    """A cluster of spans, or a `Question`, on which readings differ."""

    layer: FactKind
    kind: Kind
    start: int
    end: int
    #: As in `Question`. A cluster of spans has neither.
    spans: tuple[Span[L], ...]
    attribute: str | None
    #: All that it covers. No other dispute covers any of these.
    facts: frozenset[Fact[L]]
    #: Each reading's part of `facts`. None if it lacks the span, or the label was unknown to it.
    options: tuple[frozenset[Fact[L]] | None, ...]
    #: For each reading, the attributes, codes and relations that come with its option's spans.
    carried: tuple[frozenset[Fact[L]], ...]


def find_disputes[L: (str, int)](
    readings: Sequence[Markup[L]],
    *,
    names: Names = NO_NAMES,
    unknown: Sequence[Collection[L]] | None = None,
) -> list[Dispute[L]]:
    """Layer by layer, in text order. `unknown` gives the labels that each reading's author lacked.

    Attributes, codes and relations are disputed only among those who have their spans.
    """
    views: list[Viewpoint[L]] = [
        Viewpoint(markup, lacked, names)
        for markup, lacked in zip(readings, unknown or [()] * len(readings), strict=True)
    ]
    disputes: list[Dispute[L]] = list(_span_disputes(readings, views))
    disputes.extend(_question_disputes(views, names))
    return disputes


def settle[L: (str, int)](draft: Markup[L], dispute: Dispute[L], reading: int) -> Markup[L]:
    """Take one reading's option, and leave the rest of the draft as it is.

    A span that is new to the draft brings what was said of it, and one that goes takes that away.
    """
    option, before = dispute.options[reading], draft.facts()
    if option is None:
        raise ValueError("That reading has no say in this dispute.")
    new = {fact.span for fact in option - before}
    carried = {fact for fact in dispute.carried[reading] if not new.isdisjoint(fact.rests_on)}
    return facts_to_markup((before - dispute.facts) | option | carried)


def _span_disputes[L: (str, int)](
    readings: Sequence[Markup[L]], views: Sequence[Viewpoint[L]]
) -> Iterator[Dispute[L]]:
    differences = [each for each in compare_readings(readings) if each.kind != "agreed"]
    resting = {fact for view in views for fact in view.facts if fact.rests_on}
    for _, start, end, sides in differences:
        spans = {span for side in sides for span in side}
        nested = {s for s in spans if any(_is_nested(s, markup) for markup in readings)}
        say = [
            bool(side) or any(view.has_say(Fact(s), nested=s in nested) for s in spans)
            for side, view in zip(sides, views, strict=True)
        ]
        kind = kind_of([side for side, has_say in zip(sides, say, strict=True) if has_say])
        if kind == "agreed":
            continue
        options = tuple(
            frozenset(map(Fact, side)) if has_say else None
            for side, has_say in zip(sides, say, strict=True)
        )
        on_these = [fact for fact in resting if not spans.isdisjoint(fact.rests_on)]
        carried = tuple(
            _carried(side, view, on_these) for side, view in zip(sides, views, strict=True)
        )
        facts = frozenset(map(Fact, spans))
        yield Dispute(FactKind.SPAN, kind, start, end, (), None, facts, options, carried)


def _is_nested[L: (str, int)](span: Span[L], markup: Markup[L]) -> bool:
    near = [other.bare() for other in markup.spans if overlap(span, other)]
    return len(near) > 1 and span in near


def _carried[L: (str, int)](
    spans: Sequence[Span[L]], view: Viewpoint[L], facts: Sequence[Fact[L]]
) -> frozenset[Fact[L]]:
    """What a reading says of its spans, and others' relations from them to spans that it lacks."""
    return frozenset(
        fact
        for fact in facts
        if any(span in spans for span in fact.rests_on)
        and (fact in view.facts or (fact.tail is not None and not view.has_say(fact)))
    )


def _question_disputes[L: (str, int)](
    views: Sequence[Viewpoint[L]], names: Names
) -> Iterator[Dispute[L]]:
    nothing: tuple[frozenset[Fact[L]], ...] = (frozenset(),) * len(views)
    everything = {fact for view in views for fact in view.facts}
    for question, facts in facts_by_question(everything, names).items():
        if all(fact in view.facts or not view.has_say(fact) for view in views for fact in facts):
            continue
        options = tuple(
            facts & view.facts if any(map(view.has_say, facts)) else None for view in views
        )
        kind: Kind = "label" if len(set(filter(None, options))) > 1 else "missing"
        layer, spans, attribute = question
        yield Dispute(layer, kind, *question.extent, spans, attribute, facts, options, nothing)
