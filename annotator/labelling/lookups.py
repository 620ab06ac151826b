"""What dealing, saving and accepting look up about a few sentences, by their ids."""

from django.db.models import F, QuerySet

from annotator.corpus.models import Sentence, hidden_changesets
from annotator.labelling.models import Annotation, Author, Claim, Comment, Decision
from annotator.prepared import prepared

hidden = prepared(hidden_changesets)


@prepared
def sentences(ids: list[int]) -> QuerySet[Sentence]:
    return Sentence.objects.filter(pk__in=ids)


@prepared
def annotations(ids: list[int]) -> QuerySet[Annotation]:
    rows = Annotation.objects.filter(sentence__in=ids).order_by("id")
    return rows.defer("suggested", "save_id", "created_at")


@prepared
def own_annotations(ids: list[int], author: Author) -> QuerySet[Annotation]:
    return Annotation.objects.filter(sentence__in=ids, author=author, is_current=True)


@prepared
def decisions(ids: list[int]) -> QuerySet[Decision]:
    return Decision.objects.filter(sentence__in=ids, undone_at=None).order_by("id")


@prepared
def claims(ids: list[int]) -> QuerySet[Claim]:
    return Claim.objects.filter(sentence__in=ids).defer("expires_at")


@prepared
def own_flags(ids: list[int], author: Author) -> QuerySet[Comment]:
    rows = Comment.objects.filter(Comment.WAS_FLAGGED, sentence__in=ids, author=author)
    return rows.annotate(answerer=F("answered_by__name")).order_by("id")
