"""The one rule that gives a sentence's accepted spans: a fold over its live events, in order.

The events are annotations, reviewers' decisions and bulk fixes. Each names labels as they were
drawn, and merges and deletions are applied on reading. So undoing anything drops one event, or
changes how a label is read, and the sentence is folded again.
"""

from bisect import bisect_left, bisect_right
from collections import deque
from collections.abc import Iterable, Sequence
from itertools import pairwise
from operator import itemgetter
from typing import Any, NamedTuple, Protocol

from annotator.corpus.models import Sentence
from annotator.labelling.models import Annotation
from annotator.projects.label_set import LabelSet, Stored

State = Sentence.State
#: `[start, end, label id]` gives an extent that label, and `[start, end, None]` removes its span.
Edit = Sequence[Any]


class AnnotationEvent(Protocol):
    """What the fold reads of an `Annotation`."""

    pk: Any
    place: Any
    author_id: Any
    changeset_id: Any
    spans: Any
    edits: Any
    labels_version: Any
    is_completion: Any
    is_trusted: Any
    is_check: Any
    repeats: Any


class DecisionEvent(Protocol):
    """What the fold reads of a `Decision`."""

    pk: Any
    spans: Any
    edits: Any
    through: Any
    labels_version: Any


class Answer(NamedTuple):
    """Spans that have a say in a sentence, with their labels as they were drawn."""

    spans: list[Stored]
    #: Of the label set, for each piece of work behind it. It knows the labels that any one knew.
    versions: tuple[int, ...]
    #: It needs no second person and no review.
    is_trusted: bool = False


class Verdict(NamedTuple):
    state: str
    spans: list[Stored] | None = None
    labels_version: int = 0


class History:
    """One sentence's live annotations and decisions, each in the order of their ids, folded."""

    def __init__(
        self,
        annotations: Iterable[AnnotationEvent],
        decisions: Iterable[DecisionEvent],
        labels: LabelSet,
    ) -> None:
        self.labels = labels
        #: Each author's latest annotation, by their id.
        self.current: dict[int, AnnotationEvent] = {}
        #: The id of the last annotation, after which a new decision would come.
        self.newest = 0
        #: The outcome of the last decision or fix. It is several answers if it hid a dispute.
        self.decided: list[Answer] = []
        #: What `decided` was after each decision, and each fix that applied, by its id.
        self.outcomes: dict[int, list[Answer]] = {}
        #: The annotations that came after the last of them, by their author's id.
        self.since_decided: dict[int, Answer] = {}
        self._versions: dict[int, tuple[int, ...]] = {}
        #: The edits of the fixes since a reviewer's last decision, and whose answers they mended.
        self._fixes: list[Edit] = []
        self._mended: set[int] = set()
        #: Whether one person has changed the agreed spans since then, with nobody to contradict.
        self._is_changed_alone = False
        #: Whether the last answer is a completion of spans that have been undone.
        self._is_unfounded = False
        waiting = deque(decisions)
        for annotation in sorted(annotations, key=lambda each: each.place or each.pk):
            while waiting and waiting[0].through < (annotation.place or annotation.pk):
                self._decide(waiting.popleft())
            self._annotate(annotation)
            self.newest = max(self.newest, annotation.pk)
        for decision in waiting:
            self._decide(decision)

    @property
    def answers(self) -> list[Answer]:
        return [*self.decided, *self.since_decided.values()]

    @property
    def people(self) -> int:
        return sum(not annotation.is_check for annotation in self.current.values())

    def agreed(self) -> Answer | None:
        return consensus(self.answers, self.labels)

    def verdict(self, *, needed: int, require_review: bool) -> Verdict:
        rules = {"people": self.people, "needed": needed}
        verdict = judge(self.answers, self.labels, **rules, require_review=require_review)
        is_doubtful = self._is_unfounded or (require_review and self._is_changed_alone)
        return Verdict(State.UNREVIEWED) if is_doubtful and verdict.spans is not None else verdict

    def _annotate(self, annotation: AnnotationEvent) -> None:
        if annotation.repeats and annotation.changeset_id and self._still_repeats(annotation):
            return
        author = annotation.author_id
        versions: tuple[int, ...] = (annotation.labels_version,)
        self.current[author] = annotation
        if annotation.is_check:
            return
        if not annotation.changeset_id:  # a revision carries over the spans that it could not see
            self._versions[author] = (*self._versions.get(author, ()), *versions)
            versions = self._versions[author]
        answer = Answer(annotation.spans, versions, annotation.is_trusted)
        before = self.agreed() if annotation.edits or annotation.is_completion else None
        self._is_unfounded = annotation.is_completion and before is None
        if annotation.edits is None:  # a whole answer confirms what it agrees with
            self._is_changed_alone = False
        else:
            if self._passes_the_fixes(annotation):
                self.decided = [self._revised(self.decided[0], annotation)]
                return
            if start := before if annotation.is_completion else self.since_decided.get(author):
                answer = self._revised(start, annotation)
        # Saving overruled spans again, unchanged, is no reason to reopen the decision.
        overruled = annotation.repeats and not annotation.changeset_id and self.decided
        if (
            not overruled
            or author in self.since_decided
            or consensus([*self.decided, answer], self.labels)
        ):
            self.since_decided[author] = answer
        if before and annotation.edits and self.agreed():
            self._is_changed_alone = True

    def _revised(self, start: Answer, annotation: AnnotationEvent) -> Answer:
        """Apply its edits to what it started from, which an undo may have changed since."""
        spans = edited(start.spans, annotation.edits, self.labels, displace=True)
        return Answer(spans, (*start.versions, annotation.labels_version))

    def _passes_the_fixes(self, revision: AnnotationEvent) -> bool:
        """Whether a sentence's only annotator changes other words than the fixes since did."""
        return (
            self._mended == {revision.author_id}
            and not (revision.is_completion or self.since_decided or self.decided[0].is_trusted)
            and not edits_overlap(revision.edits, self._fixes)
        )

    def _still_repeats(self, imported: AnnotationEvent) -> bool:
        known: list[AnnotationEvent | Answer | None] = [self.current.get(imported.author_id)]
        if imported.repeats == Annotation.Repeats.ANY:
            known = [*self.current.values(), self.agreed()]
        spans = self.labels.resolve(imported.spans)
        return any(each and self.labels.resolve(each.spans) == spans for each in known)

    def _decide(self, decision: DecisionEvent) -> None:
        labels, before = self.labels, self.agreed()
        if decision.spans is None:
            if before is None:  # a fix mends accepted spans, and settles no dispute
                return
            spans = edited(before.spans, decision.edits, labels, displace=False)
            self.decided = [before._replace(spans=spans)]
            self._fixes += decision.edits
            self._mended.update(self.since_decided)
        elif before and decision.edits is not None:
            spans = edited(before.spans, decision.edits, labels, displace=True)
            versions = (*before.versions, decision.labels_version)
            self.decided = [Answer(spans, versions, is_trusted=True)]
        else:
            self.decided = self._with_unseen(decision)
        if decision.spans is not None:
            self._fixes, self._mended = [], set()
            self._is_changed_alone = self._is_unfounded = False
        self.outcomes[decision.pk] = self.decided
        self.since_decided = {}

    def _with_unseen(self, decision: DecisionEvent) -> list[Answer]:
        """The decided spans, once with what each answer held that the reviewer could not see.

        Where the answers differed in a label that has been restored since, so do the results.
        """
        labels, version, answers = self.labels, decision.labels_version, self.answers
        shown = [s for answer in answers for s in answer.spans if labels.counted_as(s[2], version)]
        return [
            Answer(
                labels.carry_over([*shown, *answer.spans], decision.spans, version),
                (*answer.versions, version),
                is_trusted=True,
            )
            for answer in answers or [Answer([], ())]
        ]


def judge(
    answers: Sequence[Answer], labels: LabelSet, *, people: int, needed: int, require_review: bool
) -> Verdict:
    if not answers:
        return Verdict(State.OPEN)
    # A large import is all trusted answers, and is spared the search.
    if not (answers[0].is_trusted or any(answer.is_trusted for answer in answers)):
        if people < needed:
            return Verdict(State.PARTIAL)
        if people == 1 and require_review:
            return Verdict(State.UNREVIEWED)
    if agreed := consensus(answers, labels):
        version = labels.version_within(agreed.versions)
        return Verdict(State.ACCEPTED, labels.resolve(agreed.spans), version)
    return Verdict(State.DISPUTED)


def consensus(answers: Sequence[Answer], labels: LabelSet) -> Answer | None:
    """All of the answers' spans, if each answer lacks only labels that it could not have used."""
    if len(answers) < 2:
        return answers[0] if answers else None
    now = labels.successors
    readings = [{(a, b, now[pk]): pk for a, b, pk in each.spans if pk in now} for each in answers]
    union = {span: drawn for reading in readings for span, drawn in reading.items()}
    for answer, reading in zip(answers, readings, strict=True):
        lacked = {label for _, _, label in union.keys() - reading.keys()}
        if any(lacked - labels.unknown_ids(version) for version in answer.versions):
            return None
    spans = sorted([start, end, drawn] for (start, end, _), drawn in union.items())
    if any(later[0] < earlier[1] for earlier, later in pairwise(spans)):
        return None
    versions = tuple({version for answer in answers for version in answer.versions})
    return Answer(spans, versions, any(answer.is_trusted for answer in answers))


def edits_between(before: Sequence[Stored], after: Sequence[Stored]) -> list[Edit]:
    old, new = ({(start, end): pk for start, end, pk in spans} for spans in (before, after))
    return [[*at, new.get(at)] for at in sorted(old | new) if old.get(at) != new.get(at)]


def edits_overlap(first: Sequence[Edit], second: Sequence[Edit]) -> bool:
    return any(a[0] < b[1] and b[0] < a[1] for a in first for b in second)


def edited(
    spans: Sequence[Stored], edits: Sequence[Edit], labels: LabelSet, *, displace: bool
) -> list[Stored]:
    """Apply edits. One that overlaps a span of another extent replaces it, or else is left out.

    Spans of deleted labels are in nobody's way. They are kept, since a later decision may have
    seen one under the label that it was merged into at the time.
    """
    live, extents = labels.successors, {(start, end) for start, end, _ in edits}
    untouched = [span for span in spans if (span[0], span[1]) not in extents]
    result = [span for span in untouched if span[2] in live]
    for start, end, label in edits:
        if label in live:
            first = bisect_right(result, start, key=itemgetter(1))
            stop = bisect_left(result, end, key=itemgetter(0))
            if displace or first == stop:
                result[first:stop] = [[start, end, label]]
    deleted = [list(span) for span in (*untouched, *edits) if span[2] and span[2] not in live]
    return sorted(result + deleted)
