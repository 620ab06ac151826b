"""What reviewers changed in one person's work, and their replies to that person's flags.

Annotators read this, so it must never include a colleague's answer.
"""

from dataclasses import dataclass, replace

from django.db import transaction
from django.db.models import F, QuerySet
from django.db.models.functions import Coalesce

from annotator.api.errors import Conflict
from annotator.corpus.models import Sentence
from annotator.labelling.flags import answer_flags
from annotator.labelling.models import Author, Comment
from annotator.review.cases import CaseDecision, describe_cases
from annotator.review.differences import Difference, Side, differences_between
from annotator.review.models import Grade
from nermodels.markup import Markup


@dataclass
class Change:
    """One person's answer, beside the decision that overruled it."""

    sentence: Sentence
    markup: Markup[int]
    decision: CaseDecision
    differences: list[Difference]


def overruled(author: Author) -> QuerySet[Grade, int]:
    """The sentences in which a reviewer changed their answer, latest decision first."""
    grades = Grade.objects.filter(project=author.project, author=author, overruled_at__isnull=False)
    return grades.order_by("-overruled_at", "-sentence").values_list("sentence", flat=True)


def describe_changes(author: Author, ids: list[int]) -> list[Change]:
    changes = []
    for case in describe_cases(author.project, ids):
        for answer in case.answers:
            if answer.author == author and case.decision:
                own = answer.markup.facts()
                # The nearest outcome is theirs. Others hold colleagues' spans of a restored label.
                decided = min(case.decision.outcomes, key=lambda m: len(own ^ m.facts()))
                decision = replace(case.decision, markup=decided)
                unknown = case.decision.unknown_labels
                differences = differences_between(
                    [answer.side, Side(decided, unknown)], case.labels
                )
                changes.append(Change(case.sentence, answer.markup, decision, differences))
    return changes


def own_flags(author: Author) -> QuerySet[Comment]:
    """Open and answered, the latest to be raised or answered first."""
    flags = Comment.objects.filter(Comment.WAS_FLAGGED, project=author.project, author=author)
    described = flags.annotate(answerer=F("answered_by__name"), sentence_text=F("sentence__text"))
    return described.order_by(Coalesce("answered_at", "created_at").desc(), "-id")


@transaction.atomic
def reply_to_flags(
    sentence: Sentence, reviewer: Author, reply: str, last_comment: int | None = None
) -> None:
    """Answer a sentence's flags. It is safe to repeat, but a reply to nobody is refused."""
    answered = answer_flags(sentence, reviewer, reply, last_comment=last_comment)
    if reply and not answered and not sentence.comments.filter(answered_by=reviewer, reply=reply):
        raise Conflict(
            "The flag was answered while you were looking at it, so your reply was not sent.",
            "在您查看期间，该标记已被答复，因此您的回复未发送。",
        )
