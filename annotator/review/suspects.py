"""Accepted sentences that out-of-fold models contest."""

from collections.abc import Callable

from django.db import transaction
from django.db.models import Exists, OuterRef
from django.utils import timezone

from annotator.corpus.clock import lock
from annotator.corpus.models import Sentence, Split
from annotator.corpus.reading import accepted, as_records
from annotator.labelling.models import Decision
from annotator.projects.label_set import LabelSet
from annotator.projects.models import Project
from annotator.review.models import Suspect, standing_of, update_standing

MOST_SUSPECTS = 1000


def list_suspects(project: Project, on_progress: Callable[[float], object]) -> int:
    """Held-out sentences take no part: corrected towards a model, they would flatter it."""
    from nermodels.quality.suspects import find_suspects  # the web process needs no model

    sentences = accepted(project).exclude(split=Split.TEST)
    labels = LabelSet(project)
    records = list(as_records(project, sentences))
    found = find_suspects(records, on_progress=on_progress)
    with transaction.atomic():
        lock(project)
        mine = Suspect.objects.filter(project=project)
        mine.filter(dismissed=False).delete()
        dismissed = set(mine.values_list("sentence", flat=True))
        rows = []
        for suspect in found:
            record = records[suspect.position]
            if (suspect.add or suspect.remove) and record.id not in dismissed:
                spans = suspect.fixed(record.spans or ())
                if all(span.label in labels.ids for span in (*(record.spans or ()), *spans)):
                    rows.append(
                        Suspect(
                            project=project,
                            sentence_id=record.id,
                            spans=labels.stored(record.spans or ()),
                            score=suspect.score,
                            proposal=labels.stored(spans),
                        )
                    )
            if len(rows) == MOST_SUSPECTS:
                break
        still_there = Sentence.objects.only("pk").in_bulk([row.sentence_id for row in rows])
        Suspect.objects.bulk_create(row for row in rows if row.sentence_id in still_there)
        update_standing(project, suspects_at=timezone.now())
    return len(rows)


def open_suspects(project: Project, labels: LabelSet) -> list[Suspect]:
    """Those with the contested spans still, and no decision since the search, strongest first."""
    searched_at = standing_of(project).suspects_at
    if searched_at is None:
        return []
    decided = Decision.objects.by_reviewers(project).filter(created_at__gt=searched_at)
    rows = Suspect.objects.filter(project=project, dismissed=False).filter(
        Exists(accepted(project).exclude(split=Split.TEST).filter(pk=OuterRef("pk"))),
        ~Exists(decided.filter(sentence=OuterRef("pk"))),
    )
    return [
        row
        for row in rows.select_related("sentence").order_by("-score", "pk")
        if labels.resolve(row.sentence.spans or ())
        == labels.resolve(row.spans or ())
        != labels.resolve(row.proposal)
    ]
