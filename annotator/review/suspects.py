"""Accepted sentences that out-of-fold models contest."""

from collections.abc import Callable

from django.db import transaction
from django.utils import timezone

from annotator.corpus.clock import lock
from annotator.corpus.models import Sentence, Split
from annotator.corpus.reading import accepted, as_records
from annotator.projects.labels import LabelSet
from annotator.projects.models import Project
from annotator.review.models import Suspect, update_standing
from nermodels.quality.suspects import find_suspects

MOST_SUSPECTS = 1000


def list_suspects(project: Project, on_progress: Callable[[float], object]) -> int:
    """Held-out sentences take no part: corrected towards a model, they would flatter it."""
    sentences = accepted(project).exclude(split=Split.TEST)
    revisions = dict(sentences.values_list("pk", "revision"))
    ids = LabelSet(project).ids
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
                if record.id in revisions and all(span.label in ids for span in spans):
                    rows.append(
                        Suspect(
                            project=project,
                            sentence_id=record.id,
                            revision=revisions[record.id],
                            score=suspect.score,
                            proposal=[[start, end, ids[label]] for start, end, label in spans],
                        )
                    )
            if len(rows) == MOST_SUSPECTS:
                break
        still_there = Sentence.objects.only("pk").in_bulk([row.sentence_id for row in rows])
        Suspect.objects.bulk_create(row for row in rows if row.sentence_id in still_there)
        update_standing(project, suspects_at=timezone.now())
    return len(rows)
