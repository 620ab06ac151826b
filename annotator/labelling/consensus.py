"""Whether the answers to a sentence agree, and which state that puts it in."""

from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

from msgspec.structs import replace

from annotator.corpus.models import Sentence
from annotator.projects.label_set import LabelSet
from annotator.projects.scopes import came_by_widening
from nermodels.facts import Fact, spans_among
from nermodels.layers import Layer
from nermodels.markup import Markup, facts_to_markup
from nermodels.spans import Span, overlap

State = Sentence.State
#: Each fact of an answer, as it reads today, with that fact as it was drawn.
type Reading = dict[Fact[int], Fact[int]]


class Answer(NamedTuple):
    """Markup that counts towards a sentence's state, with its labels as they were drawn."""

    markup: Markup[int]
    #: The `labels_version` of each annotation or decision that went into this answer. Its authors
    #: could have used any label that one of these versions offered.
    versions: tuple[int, ...]
    #: Imported as accepted, or decided by a reviewer, so no second person or review is needed.
    is_trusted: bool = False


class Acceptance(NamedTuple):
    """The columns of a `Sentence` that follow from its answers."""

    state: str
    markup: Markup[int] | None = None
    labels_version: int = 0


def acceptance_of(
    answers: Sequence[Answer], labels: LabelSet, *, people: int, needed: int, require_review: bool
) -> Acceptance:
    if not answers:
        return Acceptance(State.OPEN)
    # Looking at the first answer alone is quicker, and settles nearly every row of an import.
    if not (answers[0].is_trusted or any(answer.is_trusted for answer in answers)):
        if people < needed:
            return Acceptance(State.PARTIAL)
        if people == 1 and require_review:
            return Acceptance(State.UNREVIEWED)
    if agreed := consensus(answers, labels):
        version = labels.combined_version(agreed.versions)
        return Acceptance(State.ACCEPTED, labels.resolve(agreed.markup), version)
    return Acceptance(State.DISPUTED)


def consensus(answers: Sequence[Answer], labels: LabelSet) -> Answer | None:
    """The union of the answers' facts if the answers agree, and otherwise None.

    They agree if each answer lacks only what was not on offer to its author, and spans overlap
    only where one answer has both.
    """
    if len(answers) < 2:
        return answers[0] if answers else None
    readings = [_drawn_by_resolved(answer.markup, labels) for answer in answers]
    union = {fact: drawn for reading in readings for fact, drawn in reading.items()}
    for answer, reading in zip(answers, readings, strict=True):
        for fact in union.keys() - reading.keys():
            if any(_was_on_offer(fact, reading, labels, version) for version in answer.versions):
                return None
    if _overlap_by_different_authors(union, readings):
        return None
    drawn_spans = {fact.span: drawn.span for fact, drawn in union.items() if not fact.rests_on}
    facts = {
        replace(drawn, span=drawn_spans[fact.span], tail=drawn_spans.get(fact.tail))
        for fact, drawn in union.items()
    }
    if labels.retired:
        _add_hidden_layers(facts, answers, labels)
    markup = facts_to_markup(facts)
    versions = tuple({version for answer in answers for version in answer.versions})
    return Answer(markup, versions, any(answer.is_trusted for answer in answers))


def _add_hidden_layers(facts: set[Fact[int]], answers: Sequence[Answer], labels: LabelSet) -> None:
    """Add the spans of deleted labels that have values, codes or relations, with those.

    A later fix or decision may have given such a span another label, and it keeps them then.
    """
    live = labels.successors
    standing = {(span.start, span.end, live[span.label]): span for span in spans_among(facts)}
    taken = {(span.start, span.end) for span in standing.values()}

    def kept(span: Span[int] | None) -> Span[int] | None:
        if span is None or span.label not in live:
            return span
        return standing.get((span.start, span.end, live[span.label]), span)

    for answer in reversed(answers):
        for fact in answer.markup.facts():
            hidden = [span for span in fact.rests_on if span.label not in live]
            if hidden and taken.isdisjoint((span.start, span.end) for span in hidden):
                fact = replace(fact, span=kept(fact.span), tail=kept(fact.tail))
                if facts.isdisjoint(labels.rival_facts(fact)):
                    facts.update([fact, *map(Fact, hidden)])


def _drawn_by_resolved(markup: Markup[int], labels: LabelSet) -> Reading:
    facts = sorted(markup.facts(), key=lambda fact: sorted(fact.labels()))
    return {today: fact for fact in facts if (today := labels.resolve_fact(fact))}


def _was_on_offer(fact: Fact[int], reading: Reading, labels: LabelSet, version: int) -> bool:
    """Whether the author of `reading`, under a version of the labels, could have marked this."""
    if any(rival in reading for rival in labels.rival_facts(fact)):
        return True  # they chose otherwise
    if fact.labels() & labels.unknown_ids(version):
        return False
    if came_by_widening(fact, labels, version):
        return False
    if any(Fact(span) not in reading for span in fact.rests_on):
        return False  # the missing span is the difference, if it was on offer
    if fact.code is not None:
        return labels.was_on(Layer.CODES, version)
    if (span := fact.span) and fact.label is None and not labels.was_on(Layer.NESTING, version):
        return not any(overlap(span, other) for other in spans_among(reading))
    return True


def _overlap_by_different_authors(union: Reading, readings: Sequence[Reading]) -> bool:
    if any(len(reading) == len(union) for reading in readings):
        return False
    return any(
        overlap(a, b) and not any(Fact(a) in each and Fact(b) in each for each in readings)
        for a, b in combinations(spans_among(union), 2)
    )
