"""Reviewers' decisions and bulk fixes. Neither alters an annotation."""

from collections.abc import Iterable, Sequence

from django.db import transaction
from django.db.models import Max
from django.utils import timezone

from annotator.api.errors import Conflict
from annotator.bulk import batched
from annotator.corpus.clock import lock
from annotator.corpus.models import Changeset, Sentence
from annotator.corpus.spans import checked_spans
from annotator.labelling.acceptance import settle
from annotator.labelling.changesets import building, touch
from annotator.labelling.models import Annotation, Author, Decision
from annotator.projects.labels import LabelSet, Stored
from annotator.projects.models import Project


@transaction.atomic
def decide(
    project: Project,
    author: Author,
    sentence_id: int,
    spans: Sequence[Stored],
    *,
    revision: int,
    comment: str = "",
) -> Decision:
    """Accept spans for a sentence, unless it has changed since the `revision` that was shown."""
    lock(project)
    sentence = Sentence.objects.of(project).get(pk=sentence_id)
    if sentence.revision != revision:
        raise Conflict(
            "Someone changed this sentence while you were looking at it. Look at it again.",
            "在您查看期间，这句话已被他人修改。请重新查看。",
        )
    labels = LabelSet(project)
    decision = Decision.objects.create(
        project=project,
        sentence=sentence,
        author=author,
        spans=checked_spans(spans, sentence.text, labels),
        through=_newest_annotations([sentence_id]).get(sentence_id, 0),
        labels_version=project.labels_version,
        comment=comment,
    )
    settle(project, [sentence_id], labels)
    return decision


@transaction.atomic
def undo_decision(decision: Decision) -> None:
    lock(decision.project)
    Decision.objects.filter(pk=decision.pk, undone_at=None).update(undone_at=timezone.now())
    settle(decision.project, [decision.sentence_id])


def fix_in_bulk(
    project: Project, author: Author, title: str, fixes: Iterable[tuple[Sentence, Sequence[Stored]]]
) -> Changeset:
    """Give accepted sentences new spans, as one changeset that `undo_changeset` takes back.

    A sentence that has changed since it was read is left alone.
    """
    labels = LabelSet(project)
    with building(project, "fix", title, by=author.user) as changeset:
        for batch in batched(fixes):
            ids = [sentence.pk for sentence, _ in batch]
            with transaction.atomic():
                touch(changeset)
                now = dict(Sentence.objects.filter(pk__in=ids).values_list("pk", "revision"))
                newest = _newest_annotations(ids)
                Decision.objects.bulk_create(
                    Decision(
                        project=project,
                        sentence=sentence,
                        author=author,
                        changeset=changeset,
                        spans=checked_spans(spans, sentence.text, labels),
                        through=newest.get(sentence.pk, 0),
                        labels_version=sentence.labels_version,
                    )
                    for sentence, spans in batch
                    if now.get(sentence.pk) == sentence.revision
                )
    return changeset


def _newest_annotations(sentence_ids: list[int]) -> dict[int, int]:
    annotations = Annotation.objects.filter(sentence__in=sentence_ids, is_current=True)
    return dict(annotations.values_list("sentence").annotate(Max("id")).order_by())
