"""The one rule that gives a sentence's accepted markup: a fold over its live events, in order.

The events are annotations, reviewers' decisions and bulk fixes. Each names labels as they were
drawn, and merges and deletions are applied on reading. So undoing anything drops one event, or
changes how a label is read, and the sentence is folded again.

The annotations of a pass are kept apart from the markup that they complete, which stays accepted
while they differ or wait for review. Later work finds them applied, as it would a bulk fix.
"""

from collections import deque
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol

from annotator.corpus.models import Sentence
from annotator.labelling.carry_over import carry_over
from annotator.labelling.consensus import Acceptance, Answer, acceptance_of, consensus
from annotator.labelling.edits import AnyEdit, apply_edits, edits_overlap
from annotator.labelling.models import Annotation, InPass
from annotator.projects.label_set import LabelSet
from nermodels.markup import Markup


class AnnotationEvent(Protocol):
    """What the fold reads of an `Annotation`. `intake` folds unsaved rows that have these too."""

    pk: Any
    place: Any
    author_id: Any
    changeset_id: Any
    labels_version: Any
    is_completion: Any
    is_trusted: Any
    is_check: Any
    repeats: Any

    @property
    def markup(self) -> Markup[int]: ...
    @property
    def edits(self) -> Sequence[AnyEdit] | None: ...
    @property
    def in_pass(self) -> InPass | None: ...


class DecisionEvent(Protocol):
    """What the fold reads of a `Decision`."""

    pk: Any
    through: Any
    labels_version: Any

    @property
    def markup(self) -> Markup[int] | None: ...
    @property
    def edits(self) -> Sequence[AnyEdit] | None: ...


@dataclass
class OpenPass:
    """The work of a sentence's last pass, until a decision or other work comes after it."""

    #: As `InPass.from_version`.
    from_version: int
    #: By their author's id.
    answers: dict[int, Answer] = field(default_factory=dict)
    #: Those of all of its saves.
    edits: list[AnyEdit] = field(default_factory=list)
    #: The `from_version` of each pass whose work has joined it, its own included.
    joined: set[int] = field(default_factory=set)
    _was_review_required: bool = False

    def add(self, save: AnnotationEvent, in_pass: InPass, answer: Answer) -> None:
        self.answers[save.author_id] = answer
        self.edits += save.edits or ()
        self._was_review_required |= in_pass.needs_review
        self.joined.add(in_pass.from_version)

    @property
    def needs_review(self) -> bool:
        """Even if its answers agree."""
        return self._was_review_required and len(self.answers) == 1


class History:
    """Replays one sentence's live annotations and decisions, to find the answers that count.

    `decisions` must be in the order of their ids. Each is replayed after the annotation that its
    `through` names.
    """

    def __init__(
        self,
        annotations: Iterable[AnnotationEvent],
        decisions: Iterable[DecisionEvent],
        labels: LabelSet,
    ) -> None:
        self.labels = labels
        #: Each author's latest annotation, by the author's id.
        self.current: dict[int, AnnotationEvent] = {}
        #: The id of the last annotation, after which a new decision would come.
        self.newest = 0
        #: The outcome of the last decision or fix. A decision on a dispute gives one answer for
        #: each that it overruled: see `_with_unseen`.
        self.decided: list[Answer] = []
        #: What `decided` was after each decision, and each fix that applied, by `Decision` id.
        self.outcomes: dict[int, list[Answer]] = {}
        #: The annotations that came after the last decision or fix, by their author's id.
        self.since_decided: dict[int, Answer] = {}
        #: The versions of the label set under which each author has saved, by the author's id.
        self._versions: dict[int, tuple[int, ...]] = {}
        #: The edits of the fixes since a reviewer's last decision, and whose answers they changed.
        self._fixes: list[AnyEdit] = []
        self._fixed_authors: set[int] = set()
        #: Whether someone has edited the agreed spans since a reviewer's last decision, and no
        #: whole answer has come since. A project that requires review then wants a reviewer.
        self._is_changed_alone = False
        #: Whether the last answer completed a requeued sentence whose accepted spans have been
        #: undone since. Nobody vouches for the spans that it kept, so a reviewer must.
        self._completes_undone = False
        self.open_pass: OpenPass | None = None
        #: The `from_version` of each pass that is no longer open.
        self.closed_passes: set[int] = set()
        #: Those who have answered only in passes, and so do not vouch for the spans.
        self._only_in_passes: set[int] = set()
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
        """Those that must agree. In an open pass: what it completes, and then its own."""
        if self.open_pass is None or not (start := self._agreed_before_pass()):
            return self._answers_before_pass
        if self.open_pass.from_version not in self.closed_passes:
            # A reviewer who has mended a span since the pass began did not do the pass's work.
            start = start._replace(versions=(self.open_pass.from_version,))
        return [start, *self.pass_answers.values()]

    @property
    def _answers_before_pass(self) -> list[Answer]:
        return [*self.decided, *self.since_decided.values()]

    def _agreed_before_pass(self) -> Answer | None:
        return consensus(self._answers_before_pass, self.labels)

    @property
    def pass_answers(self) -> dict[int, Answer]:
        return self.open_pass.answers if self.open_pass else {}

    def continues_pass(self, from_version: int) -> bool:
        """Whether work in the pass of this version joins the open pass.

        That of another pass does so while a reviewer is wanted: closing it would reopen the spans.
        """
        if self.open_pass is None:
            return False
        return from_version in self.open_pass.joined or self.pass_state is not None

    @property
    def pass_state(self) -> str | None:
        """Why the open pass's answers need a reviewer, if they do."""
        if self.open_pass is None:
            return None
        if not self.agreed():
            return Sentence.State.DISPUTED
        return Sentence.State.UNREVIEWED if self.open_pass.needs_review else None

    def pass_start(self, author_id: int, from_version: int) -> Answer | None:
        """What a person builds on in a pass. It has nobody else's work in that pass."""
        if not self.continues_pass(from_version):
            return self.agreed()
        return self.pass_answers.get(author_id) or self._agreed_before_pass()

    @property
    def people(self) -> int:
        return sum(not annotation.is_check for annotation in self.current.values())

    def agreed(self) -> Answer | None:
        return consensus(self.answers, self.labels)

    def acceptance(self, *, needed: int, require_review: bool) -> Acceptance:
        rules = {"people": self.people - len(self._only_in_passes), "needed": needed}
        answers = self._answers_before_pass
        found = acceptance_of(answers, self.labels, **rules, require_review=require_review)
        needs_reviewer = self._completes_undone or (require_review and self._is_changed_alone)
        if needs_reviewer and found.markup is not None:
            return Acceptance(Sentence.State.UNREVIEWED)
        if self.open_pass and found.markup is not None and not self.pass_state:
            return acceptance_of(self.answers, self.labels, **rules, require_review=False)
        return found

    def _annotate(self, annotation: AnnotationEvent) -> None:
        if annotation.repeats and annotation.changeset_id and self._still_repeats(annotation):
            return
        author = annotation.author_id
        versions: tuple[int, ...] = (annotation.labels_version,)
        is_newcomer = author not in self.current or self.current[author].is_check
        self.current[author] = annotation
        if annotation.is_check:
            self._only_in_passes.discard(author)
            return
        if not annotation.changeset_id:
            # A save keeps its author's earlier spans of labels that are no longer on offer, so the
            # versions of their earlier saves count too.
            self._versions[author] = (*self._versions.get(author, ()), *versions)
            versions = self._versions[author]
        if annotation.in_pass and self._join_pass(annotation, annotation.in_pass):
            if is_newcomer:
                self._only_in_passes.add(author)
            return
        self._only_in_passes.discard(author)
        self._apply_pass()
        answer = Answer(annotation.markup, versions, annotation.is_trusted)
        before = self.agreed() if annotation.edits or annotation.is_completion else None
        self._completes_undone = annotation.is_completion and before is None
        if annotation.edits is None:  # a whole answer confirms the lone edit, or disputes it
            self._is_changed_alone = False
        else:
            if self._leaves_fixes_alone(annotation):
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

    def _join_pass(self, annotation: AnnotationEvent, in_pass: InPass) -> bool:
        """Return False if no agreed spans are there to complete, as after an undo."""
        from_version = in_pass.from_version
        if not self.continues_pass(from_version):
            self._apply_pass()
        if not (start := self.pass_start(annotation.author_id, from_version)):
            return False
        self.open_pass = self.open_pass or OpenPass(from_version)
        self.open_pass.add(annotation, in_pass, self._revised(start, annotation))
        return True

    def _apply_pass(self) -> None:
        """Close the open pass. Its answers stand as a fix or, if they differ, as a dispute."""
        if self.open_pass is None:
            return
        if agreed := self.agreed():
            self._is_changed_alone |= bool(self.pass_state)
            self._fix(agreed, self.open_pass.edits)
        else:
            self.decided = self.answers[:1]
            self.since_decided = self.pass_answers
        self._close_pass()

    def _close_pass(self) -> None:
        if self.open_pass is not None:
            self.closed_passes |= self.open_pass.joined
            self.open_pass = None

    def _revised(self, start: Answer, annotation: AnnotationEvent) -> Answer:
        """Apply a revision's edits to the answer that it started from, as that answer now stands.

        The revision's own markup is not used, since it may hold spans that have been undone since.
        """
        markup = apply_edits(start.markup, annotation, self.labels, displace=True)
        return Answer(markup, (*start.versions, annotation.labels_version), annotation.is_trusted)

    def _leaves_fixes_alone(self, revision: AnnotationEvent) -> bool:
        """Whether a revision by a fixed sentence's only annotator touches none of the fixed words.

        Such a revision is applied on top of the fixes, instead of disputing them.
        """
        return (
            self._fixed_authors == {revision.author_id}
            and not (revision.is_completion or self.since_decided or self.decided[0].is_trusted)
            and not edits_overlap(revision.edits or (), self._fixes)
        )

    def _still_repeats(self, imported: AnnotationEvent) -> bool:
        """Whether the markup that an imported annotation repeated still stands.

        If so, the fold ignores the annotation, so that importing a file twice changes nothing.
        """
        known: list[AnnotationEvent | Answer | None] = [self.current.get(imported.author_id)]
        if imported.repeats == Annotation.Repeats.ANY:
            known = [*self.current.values(), self.agreed(), self._agreed_before_pass()]
        markup = self.labels.resolve(imported.markup)
        return any(each and self.labels.resolve(each.markup) == markup for each in known)

    def _decide(self, decision: DecisionEvent) -> None:
        if decision.markup is None:
            self._fix_in_bulk(decision)
            return
        if (before := self.agreed()) and decision.edits is not None:
            markup = apply_edits(before.markup, decision, self.labels, displace=True)
            versions = (*before.versions, decision.labels_version)
            self.decided = [Answer(markup, versions, is_trusted=True)]
        else:
            self.decided = self._with_unseen(decision.markup, decision.labels_version)
        self._fixes, self._fixed_authors = [], set()
        self._is_changed_alone = self._completes_undone = False
        self.outcomes[decision.pk] = self.decided
        self.since_decided = {}
        self._close_pass()

    def _fix_in_bulk(self, fix: DecisionEvent) -> None:
        """A fix mends accepted spans, in an open pass's answers too, and settles no dispute."""

        def fixed(answer: Answer) -> Answer:
            markup = apply_edits(answer.markup, fix, self.labels, displace=False)
            return answer._replace(markup=markup)

        if before := self._agreed_before_pass():
            self._fix(fixed(before), fix.edits or ())
            self.pass_answers.update({who: fixed(a) for who, a in self.pass_answers.items()})
            self.outcomes[fix.pk] = [self.agreed() or self.decided[0]]

    def _fix(self, outcome: Answer, edits: Sequence[AnyEdit]) -> None:
        self._fixes += edits
        self._fixed_authors.update(self.since_decided)
        self.decided, self.since_decided = [outcome], {}

    def _with_unseen(self, decided: Markup[int], version: int) -> list[Answer]:
        """One copy of the decided spans for each answer, with that answer's hidden spans added.

        A span was hidden from the reviewer if its label was deleted or merged under `version`. If
        that label has been restored and the answers differed in it, the copies differ too, and
        the sentence is disputed again.
        """
        labels, answers = self.labels, self.answers
        shown = [answer.markup for answer in answers]
        return [
            Answer(
                carry_over([answer.markup], decided, labels, version, beside=shown),
                (*answer.versions, version),
                is_trusted=True,
            )
            for answer in answers or [Answer(Markup(), ())]
        ]
