"""What waits for a reviewer, and what they can do about it."""

from collections.abc import Collection, Sequence
from datetime import timedelta
from typing import Any

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from annotator.accounts.models import User
from annotator.corpus.clock import lock
from annotator.corpus.models import Sentence, hidden_changesets
from annotator.labelling.assignments import assign
from annotator.labelling.authors import users_with_access
from annotator.labelling.decisions import decide, undo_decision
from annotator.labelling.exposure import expose, out_of_reach
from annotator.labelling.flags import answer_flags
from annotator.labelling.models import Author, Claim, Comment, Decision
from annotator.projects.models import Project
from annotator.review.examples import add_example, take_back_example
from annotator.review.models import Hold
from nermodels.messages import UserError

State = Sentence.State
LISTS = ("disputed", "unreviewed", "flagged", "sent_back")
HOLD = timedelta(minutes=10)


def waiting(project: Project, name: str) -> QuerySet[Sentence]:
    """One of the LISTS. A sentence that was sent back is in that list, until it is saved again."""
    # Flags and claims name the project. Naming it here too would make SQLite walk its sentences.
    visible = Sentence.objects.exclude(changeset__in=hidden_changesets(project))
    if name == "flagged":
        flags = Comment.objects.filter(project=project, is_flag=True)
        return visible.filter(pk__in=flags.values("sentence"))
    sent_back = Claim.objects.filter(kind=Claim.Kind.SENT_BACK)
    if name == "sent_back":
        return visible.filter(pk__in=sent_back.filter(author__project=project).values("sentence"))
    sentences = visible.filter(~Exists(sent_back.filter(sentence=OuterRef("pk"))), project=project)
    if name == "disputed":
        return sentences.filter(state=State.DISPUTED)
    begun = sentences.filter(state__in=[State.UNREVIEWED, State.PARTIAL])
    return begun.filter(Q(state=State.UNREVIEWED) | out_of_reach(project))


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
    sentence: Sentence, reviewer: Author, *, example_language: str | None, **decided: Any
) -> Decision:
    """Decide a sentence, and add it to the guidelines if a language is given for that."""
    project = reviewer.project
    if example_language:
        project.lock_and_refresh()  # before its clock, as in every transaction that locks both
    decision = decide(project, reviewer, sentence.pk, **decided)
    if example_language:
        add_example(project, decision, example_language)
    return decision


@transaction.atomic
def take_back(decision: Decision, *, by: User) -> None:
    """It is safe to repeat."""
    if decision.example:
        decision.project.lock_and_refresh()
    if undo_decision(decision) and decision.example:
        take_back_example(decision, by=by)


@transaction.atomic
def send_back(
    sentence: Sentence,
    reviewer: Author,
    author_ids: Sequence[int],
    note: str,
    last_comment: int | None = None,
) -> None:
    project = reviewer.project
    lock(project)
    labelled = sentence.annotations.filter(is_current=True, is_check=False).values("author")
    members = project.author_set.filter(user__in=users_with_access(project))
    authors = list(members.filter(pk__in=author_ids).filter(pk__in=labelled))
    if len(authors) < len(set(author_ids)):
        raise UserError(
            "Work can go back only to a member of the project who labelled this sentence.",
            "只能退回给标注过这句话的项目成员。",
        )
    assign(project, [sentence.pk], authors, note=note, kind=Claim.Kind.SENT_BACK)
    expose([sentence.pk], author_ids)
    said = {"project": project, "sentence": sentence, "author": reviewer, "text": note}
    if not Comment.objects.filter(**said).exists():
        Comment.objects.create(**said)
    answer_flags(sentence, reviewer, note, last_comment=last_comment)
