"""What waits for a reviewer, and what they can do about it."""

from collections.abc import Collection, Sequence
from datetime import timedelta

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from annotator.api.errors import Conflict
from annotator.corpus.clock import lock
from annotator.corpus.models import Sentence
from annotator.labelling.assignments import assign
from annotator.labelling.authors import users_with_access
from annotator.labelling.decisions import decide, undo_decision
from annotator.labelling.models import Author, Claim, Comment, Decision
from annotator.projects.labels import Stored
from annotator.projects.models import Project
from annotator.review.models import Hold
from nermodels.messages import UserError

LISTS = ("disputed", "unreviewed", "flagged")
HOLD = timedelta(minutes=10)


def waiting(project: Project, name: str) -> QuerySet[Sentence]:
    """One of the LISTS. A sentence that was sent back waits for its annotator instead."""
    sent_back = Claim.objects.filter(sentence=OuterRef("pk"), kind=Claim.Kind.ASSIGNED)
    sentences = Sentence.objects.of(project)
    if name == "flagged":
        flags = Comment.objects.filter(project=project, is_flag=True)
        return sentences.filter(pk__in=flags.values("sentence"))
    return sentences.filter(~Exists(sent_back), state=name)


@transaction.atomic
def deal_cases(
    project: Project, reviewer: Author, name: str, *, count: int, exclude: Collection[int]
) -> list[int]:
    """Sentences that no other reviewer has open come first."""
    lock(project)
    now = timezone.now()
    Hold.objects.filter(author=reviewer).delete()
    held = Exists(Hold.objects.filter(sentence=OuterRef("pk"), expires_at__gt=now))
    candidates = waiting(project, name).exclude(pk__in=exclude).order_by("id")
    ids = list(candidates.filter(~held).values_list("pk", flat=True)[:count])
    Hold.objects.filter(sentence__in=ids).delete()
    Hold.objects.bulk_create(
        Hold(sentence_id=pk, author=reviewer, expires_at=now + HOLD) for pk in ids
    )
    return ids or list(candidates.reverse().values_list("pk", flat=True)[:1])


@transaction.atomic
def resolve(
    sentence: Sentence, reviewer: Author, spans: Sequence[Stored], *, revision: int, comment: str
) -> Decision:
    decision = decide(
        reviewer.project, reviewer, sentence.pk, spans, revision=revision, comment=comment
    )
    clear_flags(sentence)
    return decision


@transaction.atomic
def take_back(decision: Decision) -> None:
    lock(decision.project)
    standing = Decision.objects.of(decision.project).filter(undone_at=None)
    if standing.filter(sentence=decision.sentence_id, pk__gt=decision.pk).exists():
        raise Conflict(
            "A later decision has replaced this one. Undo that first.",
            "此裁定已被之后的裁定取代，请先撤销后者。",
        )
    undo_decision(decision)


def clear_flags(sentence: Sentence) -> None:
    sentence.comments.filter(is_flag=True).update(is_flag=False)


@transaction.atomic
def send_back(sentence: Sentence, reviewer: Author, author_ids: Sequence[int], note: str) -> None:
    project = reviewer.project
    labelled = sentence.annotations.filter(is_current=True, is_check=False).values("author")
    members = project.author_set.filter(user__in=users_with_access(project))
    authors = list(members.filter(pk__in=author_ids).filter(pk__in=labelled))
    if len(authors) < len(set(author_ids)):
        raise UserError(
            "Work can go back only to a member of the project who labelled this sentence.",
            "只能退回给标注过这句话的项目成员。",
        )
    assign(project, [sentence.pk], authors, note=note)
    Comment.objects.create(project=project, sentence=sentence, author=reviewer, text=note)
    clear_flags(sentence)
