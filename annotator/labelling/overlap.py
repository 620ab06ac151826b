"""Which sentences are labelled by more than one person."""

from typing import Any

from django.db.models import Q

from annotator.accounts.models import User
from annotator.corpus.clock import lock
from annotator.corpus.models import Sentence, Split
from annotator.labelling import lookups
from annotator.labelling.acceptance import settle
from annotator.labelling.authors import overlap_people, users_with_access
from annotator.labelling.models import Claim
from annotator.prepared import update_row
from annotator.projects.models import Project

# The queue's random order follows the lot too. Only its low digits decide overlap, or the first
# tenth of the work would hold all of the shared sentences.
LOT_DIGITS = 2**24


def people_wanted(project: Project, sentence: Sentence) -> int:
    shared = sentence.split == Split.TEST or sentence.lot * LOT_DIGITS % 1 < project.overlap_share
    return overlap_people(project) if shared else 1


def update_need(project: Project, sentence: Sentence) -> bool:
    """Make an unfinished sentence wait for its overlap and its assignees. Say if that changed."""
    involved = {c.author_id for c in lookups.claims([sentence.pk]) if c.kind == Claim.Kind.ASSIGNED}
    if involved:
        involved |= {a.author_id for a in lookups.annotations([sentence.pk]) if a.is_current}
    return set_need(sentence, max(people_wanted(project, sentence), len(involved)))


def set_need(sentence: Sentence, needed: int) -> bool:
    if needed == max(sentence.needed, 1):
        return False
    update_row(sentence, needed=needed)
    return True


def apply_new_rules(project: Project, **_: Any) -> None:
    """Let no sentence wait for a person or a review that the project no longer has or asks for."""
    lock(project)
    departed = project.author_set.exclude(user__in=users_with_access(project))
    Claim.objects.filter(author__in=departed).delete()
    sentences = Sentence.objects.of(project)
    partial = sentences.filter(state=Sentence.State.PARTIAL).only("split", "lot", "needed")
    settle(project, [sentence.pk for sentence in partial if update_need(project, sentence)])
    if not project.require_review:
        unreviewed = sentences.filter(state=Sentence.State.UNREVIEWED)
        settle(project, unreviewed.values_list("pk", flat=True))


def apply_new_standing(user: User, **_: Any) -> None:
    theirs = Project.objects.filter(Q(membership__user=user) | Q(author__user=user))
    for project in theirs.distinct().order_by("pk"):
        apply_new_rules(project)
