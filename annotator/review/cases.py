"""A case: a sentence as a reviewer sees it, with everyone's answers and how they differ."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime

from django.db.models import F

from annotator.corpus.models import Sentence, Split
from annotator.corpus.reading import surroundings
from annotator.labelling.acceptance import histories
from annotator.labelling.consensus import Answer, consensus
from annotator.labelling.edits import Edit
from annotator.labelling.history import History
from annotator.labelling.models import Author, Claim, Comment, Decision, Exposure
from annotator.projects.label_set import LabelSet
from annotator.projects.models import Project
from annotator.review.current_answers import current_answers
from annotator.review.differences import Difference, Side, differences_between, disputes_between
from annotator.review.merging import merge_sides, merger_of, without_misfits
from annotator.review.queue import LISTS, waiting
from nermodels.facts import FactKind
from nermodels.markup import Markup, facts_to_markup


@dataclass
class CaseAnswer:
    author: Author
    side: Side
    assisted: bool
    is_check: bool
    after_decision: bool
    sent_back: bool
    #: False if only a later layer is in dispute, on spans that were settled after this answer.
    has_say: bool = True

    @property
    def has_account(self) -> bool:
        return self.author.user_id is not None

    @property
    def markup(self) -> Markup[int]:
        return self.side.markup


@dataclass
class LaterFix:
    """A bulk fix of one term, made after a decision."""

    term: str
    label: int | None
    #: None unless it was a fix of codes.
    codes: list[str] | None
    by: str
    created_at: datetime


@dataclass
class CaseDecision:
    id: int
    by: str
    comment: str
    created_at: datetime
    #: What it amounts to now. There are several if people differ in a label restored since.
    outcomes: list[Markup[int]]
    #: What all of the outcomes share.
    markup: Markup[int]
    unknown_labels: frozenset[int]
    later_fixes: list[LaterFix] = field(default_factory=list)


@dataclass
class Case:
    """All markup here has later merges and deletions of labels applied."""

    sentence: Sentence
    accepted: Markup[int] | None
    answers: list[CaseAnswer]
    decision: CaseDecision | None
    earlier_decisions: list[CaseDecision]
    #: What decisions and fixes have led to or, if `pass_state`, what the pass began from.
    decided: list[Side]
    comments: list[Comment]
    #: Whether the answers are compared with the accepted markup, as those to a known answer are.
    against_accepted: bool
    labels: LabelSet
    #: Why a pass's answers wait for a reviewer, if they do. The sentence is accepted meanwhile.
    pass_state: str | None

    @property
    def state(self) -> str:
        return self.pass_state or self.sentence.state

    @property
    def in_pass(self) -> bool:
        return self.pass_state is not None

    @property
    def held_out(self) -> bool:
        return self.sentence.split == Split.TEST

    @property
    def decided_markups(self) -> list[Markup[int]]:
        return [side.markup for side in self.decided]

    @property
    def standing(self) -> dict[str, Side]:
        """What a reviewer decides between: the last decision, and the answers since."""
        answers = (a for a in self.answers if a.after_decision or not self.decided)
        return {
            **{str(answer.author.pk): answer.side for answer in answers if not answer.is_check},
            **{f"decision {number}": side for number, side in enumerate(self.decided)},
        }

    @property
    def differences(self) -> list[Difference]:
        """Among the answers, and then what was decided or the known answer."""
        sides = [answer.side if answer.has_say else None for answer in self.answers]
        sides += self.decided
        if self.against_accepted and not self.decided and self.accepted is not None:
            sides.append(Side.under(self.sentence.labels_version, self.accepted, self.labels))
        return differences_between(sides, self.labels)


@dataclass
class OpenCase(Case):
    """A case with what a reviewer needs to decide it."""

    surroundings: list[Sentence]
    proposal: Markup[int]
    lists: list[str]
    withheld: bool


def describe_cases(project: Project, ids: Sequence[int]) -> list[Case]:
    """Describe those of the sentences that the project has, in the order given."""
    # Sentences are read first. Whatever is saved meanwhile then makes their revision stale, and so
    # cannot be decided over unseen.
    sentences = Sentence.objects.of(project).in_bulk(ids)
    labels = LabelSet(project)
    current = current_answers(list(sentences), labels)
    authors = {author.pk: author for author in project.author_set.all()}
    folded = histories(project, list(sentences), labels)
    decisions = _live_decisions(folded, labels)
    claims = Claim.objects.filter(sentence__in=sentences, kind=Claim.Kind.SENT_BACK)
    sent_back = set(claims.values_list("sentence", "author"))
    comments = defaultdict[int, list[Comment]](list)
    rows = Comment.objects.filter(sentence__in=sentences).order_by("id")
    for row in rows.annotate(by=F("author__name"), answerer=F("answered_by__name")):
        comments[row.sentence_id].append(row)

    def describe(sentence: Sentence) -> Case:
        history, made = folded[sentence.pk], decisions[sentence.pk]
        answers = [
            CaseAnswer(
                author=authors[answer.author],
                side=answer.side,
                assisted=answer.is_assisted,
                is_check=answer.is_check,
                after_decision=bool(history.decided) and answer.author in history.since_decided,
                sent_back=(sentence.pk, answer.author) in sent_back,
            )
            for answer in current[sentence.pk]
        ]
        case = Case(
            sentence=sentence,
            accepted=None if sentence.markup is None else labels.resolve(sentence.markup),
            answers=answers,
            decision=made[-1] if made else None,
            earlier_decisions=made[:-1],
            decided=_distinct_sides(history.decided, labels),
            comments=comments[sentence.pk],
            against_accepted=sentence.is_check,
            labels=labels,
            pass_state=None if sentence.markup is None else history.pass_state,
        )
        if case.pass_state:
            _narrow_to_pass(case, history)
        elif _reopens_only_later_layers(case):
            for each in answers:
                each.has_say = each.after_decision
        return case

    return [describe(sentences[pk]) for pk in ids if pk in sentences]


def _narrow_to_pass(case: Case, history: History) -> None:
    """Only the pass's answers are compared, with one another and with what they were given."""
    case.decided = _distinct_sides(history.answers[:1], case.labels)
    for answer in case.answers:
        own = history.pass_answers.get(answer.author.pk)
        answer.has_say = answer.after_decision = own is not None
        if own:
            (answer.side,) = _distinct_sides([own], case.labels)


def _reopens_only_later_layers(case: Case) -> bool:
    """If so, the answers that a decision overruled must not bring its spans into question."""
    if not (case.decided and case.accepted is None and case.labels.layers):
        return False
    disputes = disputes_between(list(case.standing.values()), case.labels)
    return bool(disputes) and all(dispute.layer != FactKind.SPAN for dispute in disputes)


def _live_decisions(
    folded: Mapping[int, History], labels: LabelSet
) -> defaultdict[int, list[CaseDecision]]:
    """Each sentence's decisions, oldest first, as they read now and with the fixes after each."""
    decisions = defaultdict[int, list[CaseDecision]](list)
    applied = [pk for history in folded.values() for pk in history.outcomes]
    rows = Decision.objects.filter(pk__in=applied).select_related("author", "sentence", "changeset")
    for row in rows.order_by("id"):
        made, by = decisions[row.sentence_id], row.author.name
        if row.changeset is None:
            sides = _distinct_sides(folded[row.sentence_id].outcomes[row.pk], labels)
            outcomes = [side.markup for side in sides]
            markup = facts_to_markup(frozenset.intersection(*(each.facts() for each in outcomes)))
            made.append(
                CaseDecision(
                    row.pk,
                    by,
                    row.comment,
                    row.created_at,
                    outcomes,
                    markup,
                    sides[0].unknown_labels,
                )
            )
        elif made and row.edits:
            edit = row.edits[0]  # every edit of a fix is to a use of the same term
            if use := edit if isinstance(edit, Edit) else edit.fact.span:
                term, codes = (
                    row.sentence.text[use.start : use.end],
                    row.changeset.details.get("codes"),
                )
                label = None if use.label is None else labels.successors.get(use.label, use.label)
                made[-1].later_fixes.append(LaterFix(term, label, codes, by, row.created_at))
    return decisions


def _distinct_sides(outcome: Sequence[Answer], labels: LabelSet) -> list[Side]:
    """One markup, unless people differ in a label that has been restored since."""
    agreed = consensus(outcome, labels)
    answers = [agreed] if agreed else outcome
    versions = {labels.resolve(a.markup): labels.combined_version(a.versions) for a in answers}
    return [Side.under(version, markup, labels) for markup, version in versions.items()]


def open_cases(reviewer: Author, ids: Sequence[int]) -> list[OpenCase]:
    """Describe sentences, with the markup that a reviewer starts from and why they wait."""
    project = reviewer.project
    merger = merger_of(project, LabelSet(project))
    cases = describe_cases(project, ids)
    around = surroundings([case.sentence for case in cases])
    lists = {
        name: set(waiting(project, name).filter(pk__in=ids).values_list("pk", flat=True))
        for name in LISTS
    }
    withheld = _withheld(reviewer, ids)

    def proposal(case: Case) -> Markup[int]:
        if case.accepted is not None and not case.pass_state:
            return case.accepted
        if case.pass_state == Sentence.State.UNREVIEWED:  # one answer, which contradicts nothing
            return next(answer.markup for answer in case.answers if answer.has_say)
        text, sides, labels = case.sentence.text, case.standing, case.labels
        merged = merge_sides(merger, text, sides, labels)
        return without_misfits(project, text, merged, labels, [s.markup for s in sides.values()])

    return [
        OpenCase(
            **vars(case),
            surroundings=around[case.sentence.pk],
            proposal=proposal(case),
            lists=[name for name in LISTS if case.sentence.pk in lists[name]],
            withheld=case.sentence.pk in withheld,
        )
        for case in cases
    ]


def _withheld(reviewer: Author, ids: Sequence[int]) -> set[int]:
    """The unfinished sentences that the queue would deal them, had they not seen the answers."""
    seen = Exposure.objects.filter(author=reviewer, sentence__in=ids).values("sentence")
    unfinished = Sentence.objects.filter(pk__in=seen, state=Sentence.State.PARTIAL)
    others = unfinished.exclude(annotations__author=reviewer).exclude(claims__author=reviewer)
    return set(others.values_list("pk", flat=True))
