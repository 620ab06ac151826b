"""Dealing sentences to annotators."""

from collections.abc import Collection, Iterator
from datetime import timedelta

from django.db import transaction
from django.db.models import Exists, F, Func, IntegerField, OuterRef, Q, QuerySet, Subquery
from django.db.models.functions import Greatest
from django.utils import timezone

from annotator.corpus.clock import lock
from annotator.corpus.hashes import HELD_OUT_SHARE, lot_of
from annotator.corpus.models import Sentence, Split, hidden_changesets
from annotator.labelling.models import Annotation, Author, Claim
from annotator.labelling.overlap import people_wanted
from annotator.projects.models import Project

RESERVATION = timedelta(minutes=30)
State = Sentence.State


@transaction.atomic
def deal(project: Project, author: Author, *, count: int, exclude: Collection[int]) -> list[Claim]:
    """Return a person's next sentences. Asking again gives the same ones until they are saved.

    `exclude` names those that the browser already holds, whose reservations are renewed too.
    """
    lock(project)
    now = timezone.now()
    mine = Claim.objects.filter(author=author)
    reserved = mine.filter(kind=Claim.Kind.RESERVED)
    reserved.filter(expires_at__lte=now).delete()
    reserved.filter(expires_at__lt=now + RESERVATION * 0.9).update(expires_at=now + RESERVATION)
    waiting = (
        mine.filter(kind__in=[Claim.Kind.RESERVED, Claim.Kind.ASSIGNED, Claim.Kind.REQUEUED])
        .exclude(sentence__in=exclude)
        .exclude(sentence__changeset__in=hidden_changesets(project))
    )
    claims = list(waiting.select_related("sentence").order_by("id")[:count])
    if len(claims) < count:
        dealer = _Dealer(project, author, exclude)
        while len(claims) < count and (sentence := dealer.draw()):
            claim = Claim.objects.create(
                sentence=sentence,
                author=author,
                kind=Claim.Kind.RESERVED,
                expires_at=now + RESERVATION,
            )
            claims.append(claim)
        author.save(update_fields=["dealt"])
    return claims


def _live(claims: QuerySet[Claim]) -> QuerySet[Claim]:
    return claims.filter(Q(kind=Claim.Kind.ASSIGNED) | Q(expires_at__gt=timezone.now()))


def _new_to(author: Author, sentences: QuerySet[Sentence]) -> QuerySet[Sentence]:
    here = {"sentence": OuterRef("pk"), "author": author}
    return sentences.filter(
        ~Exists(Annotation.objects.filter(**here, is_current=True)),
        ~Exists(Claim.objects.filter(**here)),
    )


def open_in_order(project: Project) -> Iterator[QuerySet[Sentence]]:
    """Yield the unlabelled sentences as the queue deals them, in parts that an index each serves.

    Unless the order is the file's, the held-out ones come last here, and are mixed in by `deal`.
    """
    unlabelled = Sentence.objects.of(project).filter(state=State.OPEN)
    if project.order == Project.Order.FILE:
        yield unlabelled.order_by("id")
        return
    if project.order == Project.Order.ACTIVE:
        yield unlabelled.filter(priority__isnull=False).order_by("-priority")
    for split in Split.values:
        yield unlabelled.filter(split=split).order_by("lot")


class _Dealer:
    def __init__(self, project: Project, author: Author, exclude: Collection[int]) -> None:
        self.project, self.author, self.exclude = project, author, exclude
        self.sentences = Sentence.objects.of(project)

    def draw(self) -> Sentence | None:
        for source in self._sources():
            if sentence := self._first_free(source):
                self.author.dealt += 1
                if sentence.state == State.OPEN:  # so that a second person can hold it at once
                    needed = people_wanted(self.project, sentence)
                    Sentence.objects.filter(pk=sentence.pk).update(needed=needed)
                return sentence
        return None

    def _sources(self) -> Iterator[QuerySet[Sentence]]:
        project, turn = self.project, self.author.dealt + 1
        if lot_of(f"{self.author.pk} {turn}") < project.check_share:
            yield self.sentences.filter(is_check=True, spans__isnull=False).order_by("lot")
        # Finishing what others began comes first, since it is not accepted until then.
        yield self.sentences.filter(state=State.PARTIAL).order_by("id")
        if project.order != Project.Order.FILE and turn % round(1 / HELD_OUT_SHARE) == 0:
            yield self.sentences.filter(state=State.OPEN, split=Split.TEST).order_by("lot")
        yield from open_in_order(project)

    def _first_free(self, source: QuerySet[Sentence]) -> Sentence | None:
        holders = _live(Claim.objects.filter(sentence=OuterRef("pk")))
        counted = holders.annotate(count=Func("id", function="COUNT")).values("count")
        return (
            _new_to(self.author, source)
            .exclude(pk__in=self.exclude)
            .alias(holders=Subquery(counted, output_field=IntegerField()))
            .filter(Q(is_check=True) | Q(holders__lt=Greatest(F("needed") - F("answers"), 1)))
            .first()
        )


def why_empty(project: Project, author: Author) -> str:
    """Say why nothing was dealt: "no_sentences", "reserved" by others, "skipped" or "finished"."""
    sentences = Sentence.objects.of(project)
    if not sentences.exists():
        return "no_sentences"
    if _new_to(author, sentences.filter(state__in=[State.OPEN, State.PARTIAL])).exists():
        return "reserved"
    return "skipped" if skipped(project, author).exists() else "finished"


def skipped(project: Project, author: Author) -> QuerySet[Claim]:
    """The sentences that a person skipped and that still want someone."""
    return Claim.objects.filter(
        author=author, kind=Claim.Kind.SKIPPED, sentence__state__in=[State.OPEN, State.PARTIAL]
    ).exclude(sentence__changeset__in=hidden_changesets(project))


def skip(sentence: Sentence, author: Author) -> None:
    """Leave a sentence to the others."""
    sentence.claims.filter(author=author).update(kind=Claim.Kind.SKIPPED, expires_at=None)
