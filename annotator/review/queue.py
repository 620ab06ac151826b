"""The lists of sentences that wait for a reviewer, and dealing cases from them."""

from collections.abc import Collection
from datetime import timedelta

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from annotator.corpus.clock import lock
from annotator.corpus.models import Sentence, hidden_changesets
from annotator.labelling.exposure import no_labeller_left
from annotator.labelling.models import Author, Claim, Comment
from annotator.labelling.passes import awaiting_review
from annotator.projects.models import Project
from annotator.review.models import CaseReservation

State = Sentence.State
LISTS = ("disputed", "unreviewed", "flagged", "sent_back")
RESERVED_FOR = timedelta(minutes=10)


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
        wanted = Q(state=State.DISPUTED)
    else:
        wanted = Q(state__in=[State.UNREVIEWED, State.PARTIAL])
        wanted &= Q(state=State.UNREVIEWED) | no_labeller_left(project)
    # A sentence stays accepted during a pass. Without any such case, the index of states serves.
    in_passes = awaiting_review(project, name)
    return sentences.filter(wanted | Q(pk__in=in_passes) if in_passes.exists() else wanted)


@transaction.atomic
def deal_cases(
    project: Project, reviewer: Author, name: str, *, count: int, exclude: Collection[int]
) -> list[int]:
    """Sentences that no other reviewer has open come first."""
    lock(project)
    now = timezone.now()
    CaseReservation.objects.filter(author=reviewer).delete()
    reserved = Exists(CaseReservation.objects.filter(sentence=OuterRef("pk"), expires_at__gt=now))
    candidates = waiting(project, name).exclude(pk__in=exclude).order_by("id")
    ids = list(candidates.filter(~reserved).values_list("pk", flat=True)[:count])
    CaseReservation.objects.filter(sentence__in=ids).delete()
    CaseReservation.objects.bulk_create(
        CaseReservation(sentence_id=pk, author=reviewer, expires_at=now + RESERVED_FOR)
        for pk in ids
    )
    return ids or list(candidates.reverse().values_list("pk", flat=True)[:1])
