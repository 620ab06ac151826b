"""Accepted sentences that out-of-fold models contest."""

from collections.abc import Callable
from itertools import islice
from typing import TYPE_CHECKING

from django.db import transaction
from django.db.models import Exists, OuterRef
from django.utils import timezone

from annotator.corpus.clock import lock
from annotator.corpus.models import Sentence, Split
from annotator.corpus.reading import accepted, as_records
from annotator.labelling.models import Decision, PassCase
from annotator.projects.label_set import LabelSet
from annotator.projects.models import Project
from annotator.review.models import Suspect, review_state_of, update_review_state
from nermodels.markup import Markup
from nermodels.records import Record

if TYPE_CHECKING:
    from nermodels.quality.suspects import Suspect as Found

MAX_SUSPECTS = 1000


def search_for_suspects(project: Project, on_progress: Callable[[float], object]) -> int:
    """Search for suspects and store them. Return how many there are.

    Held-out sentences take no part: corrected towards a model, they would flatter its score.
    """
    from nermodels.quality.suspects import find_suspects  # keeps models out of the web process

    sentences = accepted(project).exclude(split=Split.TEST)
    labels = LabelSet(project)
    records = list(as_records(project, sentences))
    found = find_suspects(records, on_progress=on_progress)
    with transaction.atomic():
        lock(project)
        stored = Suspect.objects.filter(project=project)
        stored.filter(dismissed=False).delete()
        dismissed = set(stored.values_list("sentence", flat=True))
        fixes = (
            _to_row(project, records[suspect.position], suspect, labels)
            for suspect in found
            if (suspect.add or suspect.remove) and records[suspect.position].id not in dismissed
        )
        rows = list(islice(filter(None, fixes), MAX_SUSPECTS))
        still_there = Sentence.objects.only("pk").in_bulk([row.sentence_id for row in rows])
        Suspect.objects.bulk_create(row for row in rows if row.sentence_id in still_there)
        update_review_state(project, suspects_at=timezone.now())
    return len(rows)


def _to_row(project: Project, record: Record, found: Found, labels: LabelSet) -> Suspect | None:
    """None if the labels changed while the sentences were being read."""
    assert record.markup is not None
    try:
        markup, proposal = labels.stored(record.markup), labels.stored(found.fixed(record.markup))
    except KeyError:
        return None
    return Suspect(
        project=project, sentence_id=record.id, markup=markup, score=found.score, proposal=proposal
    )


def open_suspects(project: Project, labels: LabelSet) -> list[Suspect]:
    """Suspects whose markup is unchanged and undecided since the search, strongest first."""
    searched_at = review_state_of(project).suspects_at
    if searched_at is None:
        return []
    decided = Decision.objects.by_reviewers(project).filter(created_at__gt=searched_at)
    rows = Suspect.objects.filter(project=project, dismissed=False).filter(
        Exists(accepted(project).exclude(split=Split.TEST).filter(pk=OuterRef("pk"))),
        ~Exists(decided.filter(sentence=OuterRef("pk"))),
        # Accepting the fix would also decide a pass's answers, which the list does not show.
        ~Exists(PassCase.objects.filter(sentence=OuterRef("pk"))),
    )
    return [
        row
        for row in rows.select_related("sentence").order_by("-score", "pk")
        if labels.resolve(row.sentence.markup or Markup())
        == labels.resolve(row.markup or Markup())
        != labels.resolve(row.proposal)
    ]
