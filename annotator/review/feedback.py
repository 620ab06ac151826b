"""What reviewers changed in one person's work, and their replies to that person's flags.

It holds no other annotator's answer.
"""

from typing import Any

from django.db import transaction
from django.db.models import F, QuerySet
from django.db.models.functions import Coalesce

from annotator.api.errors import Conflict
from annotator.corpus.models import Sentence
from annotator.labelling.flags import answer_flags
from annotator.labelling.models import Author, Comment
from annotator.projects.label_set import LabelSet
from annotator.review.cases import describe_cases
from annotator.review.models import Grade
from nermodels.quality.differences import compare_readings


def overruled(author: Author) -> QuerySet[Grade, int]:
    """The sentences, latest decision first."""
    grades = Grade.objects.filter(project=author.project, author=author, overruled_at__isnull=False)
    return grades.order_by("-overruled_at", "-sentence").values_list("sentence", flat=True)


def describe_changes(author: Author, ids: list[int]) -> list[dict[str, Any]]:
    labels = LabelSet(author.project)
    changes = []
    for case in describe_cases(author.project, ids):
        for answer in case["answers"]:
            if answer["author"] == author.pk and (decision := case["decision"]):
                own = set(map(tuple, answer["spans"]))
                # Any other outcome holds a colleague's spans of a restored label.
                spans = min(decision["outcomes"], key=lambda each: len(own ^ set(map(tuple, each))))
                readings = [labels.named(answer["spans"]), labels.named(spans)]
                changes.append(
                    {
                        "id": case["id"],
                        "text": case["text"],
                        "spans": answer["spans"],
                        "decision": {**decision, "spans": spans},
                        "differences": compare_readings(readings),
                    }
                )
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
    """It is safe to repeat. A reply that would reach nobody is refused."""
    answered = answer_flags(sentence, reviewer, reply, last_comment=last_comment)
    if reply and not answered and not sentence.comments.filter(answered_by=reviewer, reply=reply):
        raise Conflict(
            "The flag was answered while you were looking at it, so your reply was not sent.",
            "在您查看期间，该标记已被答复，因此您的回复未发送。",
        )
