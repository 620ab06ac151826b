"""Whether the answers to a sentence agree, and which state that puts it in."""

from collections.abc import Sequence
from typing import NamedTuple

from annotator.corpus.models import Sentence
from annotator.projects.label_set import LabelSet
from nermodels.markup import Layer, Markup
from nermodels.spans import Span

State = Sentence.State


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
    """The union of the answers' spans if the answers agree, and otherwise None.

    They agree if no spans overlap, and each answer lacks only spans of labels that were not on
    offer to its author.
    """
    if len(answers) < 2:
        return answers[0] if answers else None
    readings = [_drawn_by_resolved(answer.markup, labels) for answer in answers]
    union = {span: drawn for reading in readings for span, drawn in reading.items()}
    for answer, reading in zip(answers, readings, strict=True):
        lacked = {span.label for span in union.keys() - reading.keys()}
        if any(lacked - labels.unknown_ids(version) for version in answer.versions):
            return None
    markup = Markup(list(union.values()))
    if Layer.NESTING in markup.layers():
        return None
    versions = tuple({version for answer in answers for version in answer.versions})
    return Answer(markup, versions, any(answer.is_trusted for answer in answers))


def _drawn_by_resolved(markup: Markup[int], labels: LabelSet) -> dict[Span[int], Span[int]]:
    """Map each span, with the label that it counts as today, to that span as it was drawn."""
    today = labels.successors
    return {Span(s.start, s.end, today[s.label]): s for s in markup.spans if s.label in today}
