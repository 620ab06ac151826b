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
from annotator.review.merging import merger_of
from annotator.review.queue import LISTS, waiting
from nermodels.markup import Markup
from nermodels.quality.differences import Difference, compare_readings


@dataclass
class CaseAnswer:
    author: Author
    markup: Markup[int]
    assisted: bool
    is_check: bool
    after_decision: bool
    sent_back: bool

    @property
    def has_account(self) -> bool:
        return self.author.user_id is not None


@dataclass
class LaterFix:
    """A bulk fix of one term, made after a decision."""

    term: str
    label: int | None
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
    decided: list[Markup[int]]
    comments: list[Comment]
    #: Whether the answers are compared with the accepted markup, as those to a known answer are.
    against_accepted: bool

    @property
    def held_out(self) -> bool:
        return self.sentence.split == Split.TEST

    @property
    def differences(self) -> list[Difference[int]]:
        readings = [*(answer.markup for answer in self.answers), *self.decided]
        if self.against_accepted and not self.decided and self.accepted is not None:
            readings.append(self.accepted)
        return compare_readings(readings)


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
            decided=_distinct_markups(history.decided, labels),
            comments=comments[sentence.pk],
            against_accepted=sentence.is_check,
        )

    return [describe(sentences[pk]) for pk in ids if pk in sentences]


def _live_decisions(
    folded: Mapping[int, History], labels: LabelSet
) -> defaultdict[int, list[CaseDecision]]:
    """Each sentence's decisions, oldest first, as they read now and with the fixes after each."""
    decisions = defaultdict[int, list[CaseDecision]](list)
    applied = [pk for history in folded.values() for pk in history.outcomes]
    rows = Decision.objects.filter(pk__in=applied).select_related("author", "sentence")
    for row in rows.order_by("id"):
        made, by = decisions[row.sentence_id], row.author.name
        if row.changeset_id is None:
            outcomes = _distinct_markups(folded[row.sentence_id].outcomes[row.pk], labels)
            shared = frozenset.intersection(*(frozenset(each.spans) for each in outcomes))
            markup = outcomes[0].with_spans(shared)
            made.append(CaseDecision(row.pk, by, row.comment, row.created_at, outcomes, markup))
        elif made and row.edits and isinstance(edit := row.edits[0], Edit):
            # Every edit of a fix is a use of the same term.
            term = row.sentence.text[edit.start : edit.end]
            label = None if edit.label is None else labels.successors.get(edit.label, edit.label)
            made[-1].later_fixes.append(LaterFix(term, label, by, row.created_at))
    return decisions


def _distinct_markups(outcome: Sequence[Answer], labels: LabelSet) -> list[Markup[int]]:
    """One markup, unless people differ in a label that has been restored since."""
    agreed = consensus(outcome, labels)
    answers = [agreed] if agreed else outcome
    return list(dict.fromkeys(labels.resolve(answer.markup) for answer in answers))


def open_cases(reviewer: Author, ids: Sequence[int]) -> list[OpenCase]:
    """Describe sentences, with the markup that a reviewer starts from and why they wait."""
    project = reviewer.project
    labels = LabelSet(project)
    merger = merger_of(project, labels)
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
        readings = {
            str(answer.author.pk): labels.named(answer.markup)
            for answer in case.answers
            if not answer.is_check and (answer.after_decision or not case.decided)
        }
        for number, markup in enumerate(case.decided):
            readings[f"decision {number}"] = labels.named(markup)
        return labels.stored(merger.merge(case.sentence.text, readings))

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
