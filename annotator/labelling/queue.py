"""Dealing sentences to annotators."""

from collections.abc import Collection, Iterator
from datetime import timedelta

from django.db import transaction
from django.db.models import Exists, F, Func, IntegerField, OuterRef, Q, QuerySet, Subquery
from django.db.models.functions import Greatest, Now
from django.utils import timezone

from annotator.corpus.clock import lock
from annotator.corpus.hashes import HELD_OUT_SHARE, lot_of
from annotator.corpus.models import Sentence, Split, hidden_changesets
from annotator.labelling.models import Annotation, Author, Claim
from annotator.labelling.overlap import people_wanted, set_need
from annotator.prepared import insert_row, prepared, update_row
from annotator.projects.models import Project
from annotator.sqlite.pragmas import UNSYNCED, pragmas

RESERVATION = timedelta(minutes=30)
RENEWAL = timedelta(minutes=5)
State = Sentence.State
#: The parts of a project that sentences are dealt from, each in an order that an index serves.
#: A split's name stands for its unlabelled sentences in random order.
PARTS = {
    "checks": (Q(is_check=True, spans__isnull=False), "lot"),
    "begun": (Q(state=State.PARTIAL), "id"),
    "file": (Q(state=State.OPEN), "id"),
    "ranked": (Q(state=State.OPEN, priority__isnull=False), "-priority"),
    **{split: (Q(state=State.OPEN, split=split), "lot") for split in Split.values},
}
ORDERS = {"file": ["file"], "random": Split.values, "active": ["ranked", *Split.values]}


@pragmas(synchronous=UNSYNCED)  # a power cut may take a reservation
@transaction.atomic(savepoint=False)
def deal(
    project: Project, author: Author, *, count: int, exclude: Collection[int]
) -> list[Sentence]:
    """Return a person's next sentences. Asking again gives the same ones until they are saved.

    `exclude` names those that the browser already holds, whose reservations are renewed too.
    """
    lock(project)
    now, dealt = timezone.now(), author.dealt
    if _due_for_renewal(author):
        reserved = Claim.objects.filter(author=author, kind=Claim.Kind.RESERVED)
        reserved.filter(expires_at__lte=now).delete()
        reserved.update(expires_at=now + RESERVATION)
    waiting = _waiting(project, author, limit=count + len(exclude))
    sentences = [sentence for sentence in waiting if sentence.pk not in exclude][:count]
    spent: set[str] = set()
    while len(sentences) < count and (sentence := _draw(project, author, spent)):
        author.dealt += 1
        here = {"sentence": sentence, "author": author}
        insert_row(Claim(**here, kind=Claim.Kind.RESERVED, expires_at=now + RESERVATION))
        if sentence.state == State.OPEN:  # a second person can hold a shared sentence at once
            set_need(sentence, people_wanted(project, sentence))
        if sentence.pk not in exclude:  # else its reservation had lapsed, and is now made again
            sentences.append(sentence)
    if author.dealt != dealt:
        update_row(author, dealt=author.dealt)
    return sentences


def _draw(project: Project, author: Author, spent: set[str]) -> Sentence | None:
    turn = author.dealt + 1
    parts = ["checks"] if lot_of(f"{author.pk} {turn}") < project.check_share else []
    parts.append("begun")  # what others began is not accepted until someone finishes it
    if project.order != Project.Order.FILE and turn % round(1 / HELD_OUT_SHARE) == 0:
        parts.append(Split.TEST)
    for part in [*parts, *ORDERS[project.order]]:
        if part not in spent and (found := _first_free(project, author, part=part)):
            return found[0]
        spent.add(part)
    return None


def _part(project: Project, name: str) -> QuerySet[Sentence]:
    condition, order = PARTS[name]
    return Sentence.objects.of(project).filter(condition).order_by(order)


def open_in_order(project: Project) -> Iterator[QuerySet[Sentence]]:
    """Yield the unlabelled sentences, part by part, as the queue deals them.

    Unless the order is the file's, the held-out ones come last here, and are mixed in by `deal`.
    """
    return (_part(project, name) for name in ORDERS[project.order])


@prepared
def _due_for_renewal(author: Author) -> QuerySet[Claim]:
    reserved = Claim.objects.filter(author=author, kind=Claim.Kind.RESERVED)
    return reserved.filter(expires_at__lt=Now() + (RESERVATION - RENEWAL))[:1]


@prepared
def _waiting(project: Project, author: Author, *, limit: int) -> QuerySet[Sentence]:
    kinds = [Claim.Kind.RESERVED, Claim.Kind.ASSIGNED, Claim.Kind.REQUEUED]
    claimed = Sentence.objects.filter(claims__author=author, claims__kind__in=kinds)
    return claimed.exclude(changeset__in=hidden_changesets(project)).order_by("claims")[:limit]


@prepared
def _first_free(project: Project, author: Author, *, part: str) -> QuerySet[Sentence]:
    live = Q(kind=Claim.Kind.ASSIGNED) | Q(expires_at__gt=Now())
    holders = Claim.objects.filter(live, sentence=OuterRef("pk"))
    counted = holders.annotate(count=Func("id", function="COUNT")).values("count")
    sentences = _part(project, part).alias(holders=Subquery(counted, output_field=IntegerField()))
    has_room = Q(is_check=True) | Q(holders__lt=Greatest(F("needed") - F("answers"), 1))
    return _new_to(author, sentences.filter(has_room))[:1]  # what rules out the most comes first


def _new_to(author: Author, sentences: QuerySet[Sentence]) -> QuerySet[Sentence]:
    here = {"sentence": OuterRef("pk"), "author": author}
    return sentences.filter(
        ~Exists(Annotation.objects.filter(**here, is_current=True)),
        ~Exists(Claim.objects.filter(**here)),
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
