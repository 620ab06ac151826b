"""Passes: giving out accepted sentences, so that labels and layers added since can be marked.

A sentence keeps its accepted markup throughout. The pass's work joins it unless that needs a
reviewer, and until then the new labels stay unknown in the sentence.
"""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from functools import cache
from typing import NamedTuple

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from msgspec.structs import replace

from annotator.bulk import batched
from annotator.corpus.clock import lock
from annotator.corpus.hashes import shuffle_key_of
from annotator.corpus.models import Sentence, Split, hidden_changesets
from annotator.corpus.reading import accepted, scan
from annotator.labelling.acceptance import settle
from annotator.labelling.authors import users_with_access
from annotator.labelling.models import Annotation, Author, Claim, PassCase
from annotator.projects.label_set import LabelSet
from annotator.projects.models import Project
from annotator.projects.scopes import widened_since

State = Sentence.State


class Lacking(NamedTuple):
    """An accepted sentence, and the labels that could not yet be marked in it."""

    sentence: int
    version: int
    split: str
    label_ids: frozenset[int]


def free_for_a_pass(project: Project) -> QuerySet[Sentence]:
    """The accepted sentences that are not being completed already."""
    here = {"sentence": OuterRef("pk")}
    return accepted(project).filter(
        ~Exists(Claim.objects.filter(**here, kind=Claim.Kind.REQUEUED)),
        ~Exists(PassCase.objects.filter(**here)),
        is_check=False,
    )


def _lacking(sentences: QuerySet[Sentence], labels: LabelSet) -> Iterator[Lacking]:
    scope_changes = [
        scope.until_version for a in labels.by_id.values() for scope in a.earlier_scopes or ()
    ]
    older = labels.lacking(labels.active_ids) | Q(labels_version__lt=max(scope_changes, default=0))
    fields = ["labels_version", "split", *(["markup"] if scope_changes else [])]
    may_be_wider = cache(lambda version: widened_since(labels, version))
    for pk, version, split, *markup in scan(sentences.filter(older), *fields):
        ids = labels.unknown_ids(version)
        if not may_be_wider(version) <= ids:
            ids |= widened_since(labels, version, labels.resolve(markup[0]))
        if ids:
            yield Lacking(pk, version, split, ids)


def count_lacking(project: Project) -> Counter[frozenset[int]]:
    """For each set of labels, how many sentences that are free for a pass lack just those."""
    return Counter(each.label_ids for each in _lacking(free_for_a_pass(project), LabelSet(project)))


def start_pass(
    project: Project, authors: Sequence[Author], label_ids: Collection[int] | None = None
) -> int:
    """Share out the free sentences that lack one of these labels, or any. Return how many.

    Each person gets a run of neighbouring sentences. The shared ones are dealt first, so that
    agreement is known early.
    """
    found = [
        each
        for each in _lacking(free_for_a_pass(project), LabelSet(project))
        if label_ids is None or not each.label_ids.isdisjoint(label_ids)
    ]
    people = min(project.overlap_people or 2, len(authors))
    shared = [each for each in found if people > 1 and _is_shared(project, each)]
    alone = sorted(set(found).difference(shared))
    given = 0
    for group, size in ((shared, people), (alone, 1)):
        for batch in batched(enumerate(group)):
            turns = {each: number * len(authors) // len(group) for number, each in batch}
            teams = {each: [*authors, *authors][turn : turn + size] for each, turn in turns.items()}
            given += _give(project, teams)
    return given


def _is_shared(project: Project, each: Lacking) -> bool:
    # Not the sentences that were shared at first: having had feedback on those, people could no
    # longer answer independently.
    key = shuffle_key_of(f"pass {each.sentence}")
    return each.split == Split.TEST or key < project.overlap_share


@transaction.atomic
def _give(project: Project, teams: dict[Lacking, list[Author]]) -> int:
    """Leave out any sentence that has changed, and any person who has left, since the choice."""
    lock(project)
    free = free_for_a_pass(project).filter(pk__in=[each.sentence for each in teams])
    versions = dict(free.values_list("pk", "labels_version"))
    present = set(users_with_access(project).values_list("pk", flat=True))
    # A reservation or skip of a sentence that is now accepted would stand in the new claim's way.
    Claim.objects.filter(sentence__in=versions).exclude(kind__in=Claim.GIVEN).delete()
    claims = [
        Claim(sentence_id=pk, author=author, kind=Claim.Kind.REQUEUED, pass_from=version)
        for (pk, version, *_), team in teams.items()
        for author in team
        if versions.get(pk) == version and author.user_id in present
    ]
    Claim.objects.bulk_create(claims, ignore_conflicts=True)
    return len({claim.sentence_id for claim in claims})


def awaiting_review(project: Project, state: str) -> QuerySet[PassCase, int]:
    """The ids of the sentences whose pass is "disputed" or "unreviewed".

    One person's answer is not up for review while the second person has yet to give theirs.
    """
    cases = PassCase.objects.filter(project=project, state=state)
    if state == State.UNREVIEWED:
        waiting = Claim.objects.filter(sentence=OuterRef("sentence"), pass_from__isnull=False)
        cases = cases.filter(~Exists(waiting))
    visible = cases.exclude(sentence__changeset__in=hidden_changesets(project))
    return visible.values_list("sentence", flat=True)


def release_from_review(project: Project) -> None:
    """Accept the passes' answers that wait only because the project used to require review."""
    for batch in batched(PassCase.objects.filter(project=project).values_list("pk", flat=True)):
        saves = Annotation.objects.filter(sentence__in=batch, in_pass__needs_review=True)
        changed = list(saves.only("sentence", "in_pass"))
        for each in changed:
            each.in_pass = each.in_pass and replace(each.in_pass, needs_review=False)
        Annotation.objects.bulk_update(changed, ["in_pass"])
        settle(project, {each.sentence_id for each in changed})
