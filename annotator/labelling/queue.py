"""Dealing sentences to annotators."""

from collections.abc import Collection, Iterator, Sequence
from datetime import datetime, timedelta
from typing import Any

from django.db import transaction
from django.db.models import (
    Case,
    Exists,
    F,
    Func,
    IntegerField,
    OuterRef,
    Q,
    QuerySet,
    Subquery,
    When,
)
from django.db.models.functions import Greatest, Now
from django.utils import timezone

from annotator.corpus.clock import lock
from annotator.corpus.hashes import shuffle_key_of
from annotator.corpus.models import Sentence, Split, hidden_changesets
from annotator.labelling import lookups
from annotator.labelling.holding import holding_claims
from annotator.labelling.models import Annotation, Author, Claim, Exposure
from annotator.labelling.overlap import people_wanted, set_need
from annotator.labelling.saving import is_taken
from annotator.prepared import insert_row, prepared, update_row
from annotator.projects.models import Project
from annotator.sqlite.pragmas import UNSYNCED, pragmas
from nermodels.suggestions.held_out import is_held_out_turn

RESERVATION = timedelta(minutes=30)
RENEWAL = timedelta(minutes=5)
State = Sentence.State
#: The parts of a project that sentences are dealt from, each in an order that an index serves.
#: The part that is named after a split holds that split's unlabelled sentences, in random order.
PARTS = {
    "checks": (Q(is_check=True, markup__isnull=False), "shuffle_key"),
    "begun": (Q(state=State.PARTIAL), "id"),
    "file": (Q(state=State.OPEN), "id"),
    "ranked": (Q(state=State.OPEN, priority__isnull=False), "-priority"),
    **{split: (Q(state=State.OPEN, split=split), "shuffle_key") for split in Split.values},
}
#: Selects the reservations that nobody else's work has made pointless.
_STILL_WANTED = Q(is_check=True) | Q(sentence__state__in=Sentence.UNFINISHED)
ORDERS = {"file": ["file"], "random": Split.values, "active": ["ranked", *Split.values]}


@pragmas(synchronous=UNSYNCED)  # losing a reservation in a power cut does no harm
@transaction.atomic(savepoint=False)
def deal(
    project: Project, author: Author, *, count: int, exclude: Collection[int]
) -> list[Sentence]:
    """Reserve and return a person's next sentences, the same each time until they are saved.

    `exclude` has the ids of the sentences that the browser already holds. They are not returned,
    but their reservations are renewed too.
    """
    lock(project)
    now, dealt = timezone.now(), author.dealt
    if _due_for_renewal(author):
        _renew(author, exclude, now)
    waiting = _claimed(project, author, limit=count + len(exclude))
    sentences = [sentence for sentence in waiting if sentence.pk not in exclude][:count]
    exhausted: set[str] = set()
    while len(sentences) < count and (sentence := _pick_next(project, author, exhausted)):
        author.dealt += 1
        here = {"sentence": sentence, "author": author, "is_check": sentence.is_check}
        insert_row(Claim(**here, kind=Claim.Kind.RESERVED, expires_at=now + RESERVATION))
        if sentence.state == State.OPEN:
            # Set now, so that a second person can be dealt a shared sentence before any save.
            set_need(sentence, people_wanted(project, sentence))
        if sentence.pk not in exclude:  # else its reservation had lapsed, and is now made again
            sentences.append(sentence)
    if author.dealt != dealt:
        update_row(author, dealt=author.dealt)
    return sentences


def _renew(author: Author, held: Collection[int], now: datetime) -> None:
    """A lapsed reservation is renewed only if the browser holds it and nobody has taken it over."""
    reserved = Claim.objects.filter(author=author, kind=Claim.Kind.RESERVED)
    reserved.exclude(_STILL_WANTED).delete()
    lapsed = reserved.filter(expires_at__lte=now, is_check=False)
    free = _with_room(Sentence.objects.filter(pk__in=list(held)))
    lapsed.exclude(sentence__in=free).delete()
    reserved.update(expires_at=now + RESERVATION)


def no_longer_wanted(project: Project, author: Author, ids: Sequence[int]) -> list[int]:
    """Of the `ids` in a person's browser, the sentences that others finished, or were withdrawn."""
    if not ids:
        return []
    # `prepared` keeps a statement for each length of list, so pad the list to a power of two.
    padded = [*ids, *[ids[0]] * (2 ** (len(ids) - 1).bit_length() - len(ids))]
    finished: list[Any] = _finished_by_others(project, padded, author)
    if not finished:
        return []
    claims = {c.sentence_id: c for c in lookups.claims(padded) if c.author_id == author.pk}
    return [s.pk for s in finished if s.is_hidden or is_taken(s, claims.get(s.pk))]


@prepared
def _finished_by_others(project: Project, ids: list[int], author: Author) -> QuerySet[Sentence]:
    own = Annotation.objects.filter(sentence=OuterRef("pk"), author=author)
    rows = Sentence.objects.filter(~Exists(own), pk__in=ids, project=project)
    is_hidden = Exists(hidden_changesets(project).filter(pk=OuterRef("changeset")))
    rows = rows.annotate(is_hidden=is_hidden).only("state", "is_check")
    return rows.filter(Q(is_hidden=True) | ~Q(state__in=Sentence.UNFINISHED))


def _pick_next(project: Project, author: Author, exhausted: set[str]) -> Sentence | None:
    """Find the next sentence to reserve. `exhausted` gathers the `PARTS` that have none left."""
    turn = author.dealt + 1
    parts = ["checks"] if shuffle_key_of(f"{author.pk} {turn}") < project.check_share else []
    parts.append("begun")  # before new sentences, since these are not accepted until finished
    if project.order != Project.Order.FILE and is_held_out_turn(turn):
        parts.append(Split.TEST)
    for part in [*parts, *ORDERS[project.order]]:
        if part not in exhausted and (found := _first_free(project, author, part=part)):
            return found[0]
        exhausted.add(part)
    return None


def _part(project: Project, name: str) -> QuerySet[Sentence]:
    condition, order = PARTS[name]
    return Sentence.objects.of(project).filter(condition).order_by(order)


def open_in_order(project: Project) -> Iterator[QuerySet[Sentence]]:
    """Yield the unlabelled sentences, part by part, as the queue deals them.

    Unless the project deals in file order, held-out sentences come last here, whereas `deal` mixes
    them in among the others.
    """
    return (_part(project, name) for name in ORDERS[project.order])


@prepared
def _due_for_renewal(author: Author) -> QuerySet[Claim]:
    reserved = Claim.objects.filter(author=author, kind=Claim.Kind.RESERVED)
    return reserved.filter(expires_at__lt=Now() + (RESERVATION - RENEWAL))[:1]


@prepared
def _claimed(project: Project, author: Author, *, limit: int) -> QuerySet[Sentence]:
    """The sentences that wait for a person: the claims in `Claim.GIVEN`, and then reservations."""
    kinds = [*Claim.GIVEN, Claim.Kind.RESERVED]
    wanted = Q(claims__is_check=True) | Q(state__in=Sentence.UNFINISHED)
    # A sentence in a pass waits while it has no accepted spans, as during a dispute.
    has_spans = Q(claims__pass_from__isnull=True) | Q(state=State.ACCEPTED)
    claimed = Sentence.objects.filter(
        Q(claims__kind__in=Claim.GIVEN) | wanted,
        has_spans,
        claims__author=author,
        claims__kind__in=kinds,
        claims__is_postponed=False,
    )
    rank = Case(*(When(claims__kind=kind, then=number) for number, kind in enumerate(kinds)))
    visible = claimed.exclude(changeset__in=hidden_changesets(project))
    return visible.order_by(rank, "claims")[:limit]


@prepared
def _first_free(project: Project, author: Author, *, part: str) -> QuerySet[Sentence]:
    sentences = _with_room(_part(project, part))  # first, since this filter rules out the most rows
    return _unseen_by(author, sentences)[:1]


def _with_room(sentences: QuerySet[Sentence]) -> QuerySet[Sentence]:
    """The sentences that need more people than now hold them. A check always has room."""
    counted = holding_claims().annotate(count=Func("id", function="COUNT")).values("count")
    sentences = sentences.alias(holders=Subquery(counted, output_field=IntegerField()))
    return sentences.filter(
        Q(is_check=True) | Q(holders__lt=Greatest(F("needed") - F("answers"), 1))
    )


def _unseen_by(author: Author, sentences: QuerySet[Sentence]) -> QuerySet[Sentence]:
    """The sentences that the person has not answered, claimed or seen others' answers to.

    An answer to a check does not count once the sentence is ordinary work again. Nor does having
    seen others' answers, once those have all been undone and the sentence is open.
    """
    here = {"sentence": OuterRef("pk"), "author": author}
    counts = Q(is_check=False) | Q(is_check=OuterRef("is_check"))
    return sentences.filter(
        ~Exists(Annotation.objects.filter(counts, **here, is_current=True)),
        ~Exists(Claim.objects.filter(**here)),
        Q(state=State.OPEN) | ~Exists(Exposure.objects.filter(**here)),
    )


def why_empty(project: Project, author: Author) -> str:
    """Say why nothing was dealt: "no_sentences", "skipped", "reserved" by others or "finished"."""
    sentences = Sentence.objects.of(project)
    if not sentences.exists():
        return "no_sentences"
    if skipped(project, author).exists():
        return "skipped"
    unfinished = sentences.filter(state__in=Sentence.UNFINISHED)
    return "reserved" if _unseen_by(author, unfinished).exists() else "finished"


def skipped(project: Project, author: Author) -> QuerySet[Claim]:
    """The sentences that a person skipped, and that are still theirs or still want someone."""
    wanted = Q(kind=Claim.Kind.SKIPPED, sentence__state__in=Sentence.UNFINISHED)
    postponed = Q(kind__in=Claim.GIVEN, is_postponed=True)
    return Claim.objects.of(project).filter(wanted | postponed, author=author)


@transaction.atomic
def skip(project: Project, author: Author, sentence_id: int) -> None:
    """Leave a reserved sentence to colleagues. A claim in `Claim.GIVEN` is only postponed."""
    lock(project)
    claims = Claim.objects.filter(sentence=sentence_id, author=author)
    claims.filter(kind=Claim.Kind.RESERVED).update(kind=Claim.Kind.SKIPPED, expires_at=None)
    claims.filter(kind__in=Claim.GIVEN).update(is_postponed=True)


@transaction.atomic
def unskip(project: Project, author: Author) -> None:
    lock(project)
    Claim.objects.filter(author=author, kind=Claim.Kind.SKIPPED).delete()
    Claim.objects.filter(author=author, is_postponed=True).update(is_postponed=False)
