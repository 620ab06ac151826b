"""Which claims keep a place on a sentence, so that it is not given to someone else."""

from django.db.models import OuterRef, Q, QuerySet
from django.db.models.functions import Now

from annotator.labelling.models import Claim


def holding_claims() -> QuerySet[Claim]:
    """A subquery on sentences: assignments, and reservations that have not expired.

    A reservation of a check holds no place, since the answer to a check does not enter the corpus.
    """
    holds = Q(kind=Claim.Kind.ASSIGNED) | Q(expires_at__gt=Now(), is_check=False)
    return Claim.objects.filter(holds, sentence=OuterRef("pk"))
