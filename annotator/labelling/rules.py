"""What a change of the workflow's settings, or of the team, does to work under way."""

from collections.abc import Collection
from typing import Any

from django.db.models import Exists, OuterRef, Q

from annotator.accounts.models import User
from annotator.corpus.clock import lock
from annotator.corpus.models import Sentence
from annotator.labelling.acceptance import settle
from annotator.labelling.authors import users_with_access
from annotator.labelling.models import Annotation, Claim
from annotator.labelling.overlap import update_need
from annotator.labelling.passes import release_from_review
from annotator.projects.models import Project

State = Sentence.State


def apply_new_rules(project: Project, changed: Collection[str] = (), **_: Any) -> None:
    """Release sentences that wait for someone who has left, or for work no longer required."""
    lock(project)
    departed = project.author_set.exclude(user__in=users_with_access(project))
    Claim.objects.filter(author__in=departed).delete()
    sentences = Sentence.objects.of(project)
    if project.require_review and "require_review" in changed:
        _waive_review(project)
    if not project.require_review:
        settle(project, sentences.filter(state=State.UNREVIEWED).values_list("pk", flat=True))
        if "require_review" in changed:
            release_from_review(project)
    partial = sentences.filter(state=State.PARTIAL).only("split", "shuffle_key", "needed")
    settle(project, [sentence.pk for sentence in partial if update_need(project, sentence)])


def _waive_review(project: Project) -> None:
    """Exempt the sentences that are already accepted from a new requirement of review.

    Otherwise, settling one again for any reason would send it to a reviewer. A sentence that was
    imported as accepted and has not changed since needs no exemption.
    """
    trusted = Annotation.objects.filter(sentence=OuterRef("pk"), is_trusted=True)
    accepted = Sentence.objects.of(project).filter(state=State.ACCEPTED)
    accepted.exclude(Exists(trusted), revision=0).update(review_waived=True)


def apply_access_change(user: User, **_: Any) -> None:
    theirs = Project.objects.filter(Q(membership__user=user) | Q(author__user=user))
    for project in theirs.distinct().order_by("pk"):
        apply_new_rules(project)
