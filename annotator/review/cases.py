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
    markup: Markup[int]
    unknown_labels: frozenset[int]
    assisted: bool
    is_check: bool
    after_decision: bool
    sent_back: bool

    @property
    def has_account(self) -> bool:
        return self.author.user_id is not None

    @property
    def side(self) -> Side:
        return Side(self.markup, self.unknown_labels)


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
    later_fixes: list[LaterFix] = field(default_factory=list)


@dataclass
class Case:
    """All markup here has later merges and deletions of labels applied."""

    sentence: Sentence
    accepted: Markup[int] | None
    answers: list[CaseAnswer]
    decision: CaseDecision | None
    earlier_decisions: list[CaseDecision]
    decided: list[Side]
    comments: list[Comment]
    #: Whether the answers are compared with the accepted markup, as those to a known answer are.
    against_accepted: bool
    labels: LabelSet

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
        sides: list[Side | None] = [answer.side for answer in self.answers]
        if self._only_later_layers_are_reopened():
            sides = [answer.side if answer.after_decision else None for answer in self.answers]
        sides += self.decided
        if self.against_accepted and not self.decided and self.accepted is not None:
            sides.append(Side(self.accepted, self.labels.unknown_ids(self.sentence.labels_version)))
        return differences_between(sides, self.labels)

    def _only_later_layers_are_reopened(self) -> bool:
        """If so, the answers that the decision overruled must not bring its spans into question."""
        if not (self.decided and self.accepted is None and self.labels.layers):
            return False
        disputes = disputes_between(list(self.standing.values()), self.labels)
        return bool(disputes) and all(dispute.layer != FactKind.SPAN for dispute in disputes)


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
                markup=answer.markup,
                unknown_labels=answer.unknown_labels,
                assisted=answer.is_assisted,
                is_check=answer.is_check,
                after_decision=bool(history.decided) and answer.author in history.since_decided,
                sent_back=(sentence.pk, answer.author) in sent_back,
            )
            for answer in current[sentence.pk]
        ]
        return Case(
            sentence=sentence,
            accepted=None if sentence.markup is None else labels.resolve(sentence.markup),
            answers=answers,
            decision=made[-1] if made else None,
            earlier_decisions=made[:-1],
            decided=_distinct_sides(history.decided, labels),
            comments=comments[sentence.pk],
            against_accepted=sentence.is_check,
            labels=labels,
        )

    return [describe(sentences[pk]) for pk in ids if pk in sentences]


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
            made.append(CaseDecision(row.pk, by, row.comment, row.created_at, outcomes, markup))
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
    return [Side(markup, labels.unknown_ids(version)) for markup, version in versions.items()]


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
        if case.accepted is not None:
            return case.accepted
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
