"""Who can still give an independent answer to a sentence."""

from collections.abc import Iterable

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet

from annotator.accounts.models import User
from annotator.bulk import batched
from annotator.corpus.clock import lock
from annotator.corpus.models import Sentence
from annotator.labelling.authors import author_of, labellers
from annotator.labelling.holding import holding_claims
from annotator.labelling.models import Annotation, Claim, Decision, Exposure
from annotator.projects.models import Project


def record_seen(project: Project, user: User, sentence_ids: Iterable[int]) -> None:
    """Note that a person was shown others' annotations of these sentences, or decisions on them.

    The person's reservations of the sentences end, since their answers would not be independent.
    """
    author, here = author_of(project, user), {"sentence": OuterRef("pk")}
    others = Annotation.objects.filter(**here, is_current=True).exclude(author=author)
    for batch in batched(sentence_ids):
        newly_seen = Sentence.objects.filter(
            Exists(others) | Exists(Decision.objects.filter(**here)),
            ~Exists(Exposure.objects.filter(**here, author=author)),
            pk__in=batch,
        ).values_list("pk", flat=True)
        if ids := list(newly_seen):
            with transaction.atomic():
                lock(project)
                expose(ids, [author.pk])
                reserved = Claim.objects.filter(author=author, kind=Claim.Kind.RESERVED)
                reserved.filter(sentence__in=ids, is_check=False).delete()


def expose(sentence_ids: Iterable[int], author_ids: Iterable[int]) -> None:
    people = set(author_ids)
    rows = [Exposure(sentence_id=pk, author_id=author) for pk in sentence_ids for author in people]
    Exposure.objects.bulk_create(rows, ignore_conflicts=True)


def uninformed_labellers(project: Project) -> QuerySet[User]:
    """A subquery on sentences: the team's people who have neither answered nor seen answers."""
    here = {"sentence": OuterRef(OuterRef("pk")), "author__user": OuterRef("pk")}
    return labellers(project).filter(
        ~Exists(Annotation.objects.filter(**here, is_check=False)),
        ~Exists(Exposure.objects.filter(**here)),
    )


def no_labeller_left(project: Project) -> Q:
    """Selects partly labelled sentences that nobody holds, and that nobody is left to label."""
    return Q(
        ~Exists(holding_claims()),
        ~Exists(uninformed_labellers(project)),
        state=Sentence.State.PARTIAL,
    )
