"""Saving one person's spans for one sentence."""

from collections.abc import Sequence
from typing import Any
from uuid import UUID

from django.db import transaction
from django.db.models import F, QuerySet

from annotator.api.errors import Conflict
from annotator.corpus.clock import lock
from annotator.corpus.models import Changeset, Sentence
from annotator.corpus.spans import SpanSerializer, checked_spans
from annotator.labelling import lookups
from annotator.labelling.acceptance import settle
from annotator.labelling.changesets import keep_documents
from annotator.labelling.models import Annotation, Author
from annotator.labelling.overlap import update_need
from annotator.prepared import delete_row, insert_row, prepared, update_row
from annotator.projects.labels import LabelSet, Stored
from annotator.projects.models import Project
from nermodels.messages import UserError

UNFINISHED = (Sentence.State.OPEN, Sentence.State.PARTIAL)


@transaction.atomic(savepoint=False)
def save_annotation(
    project: Project,
    author: Author,
    sentence_id: int,
    spans: Sequence[Stored],
    *,
    save_id: UUID,
    base: UUID | None = None,
    text: str | None = None,
    suggested: Sequence[Any] = (),
    seconds: float | None = None,
    labels_version: int | None = None,
) -> Annotation:
    """Append a revision. `base` is the `save_id` of the one that the person was looking at.

    Work is never refused for arriving late: not after its reservation has expired, its label has
    been retired or its import has been undone.
    """
    lock(project)
    sentence: Any = next(iter(_saveable(project, sentence_id)), None)
    if sentence is None:
        raise Sentence.DoesNotExist
    if text not in (None, sentence.text):  # after a restore, a waiting save's id may name another
        raise UserError(
            "These spans were drawn on another text than this sentence's.",
            "这些标注对应的文本与此句不符。",
        )
    for repeated in _saved_as(save_id):
        if (repeated.sentence_id, repeated.author_id) != (sentence.pk, author.pk):
            raise Conflict("That save id has been used.", "该保存编号已被使用。")
        return repeated
    labels = LabelSet(project)
    spans = checked_spans(spans, sentence.text, labels)
    previous = next(iter(lookups.own_annotations([sentence_id], author)), None)
    if previous and previous.save_id != base and previous.spans != spans:
        raise Conflict(
            "You saved this sentence differently in another tab or on another computer.",
            "您已在另一个标签页或另一台电脑上保存过这句话，且内容不同。",
            save_id=previous.save_id,
            spans=SpanSerializer(labels.resolve(previous.spans), many=True).data,
        )
    if sentence.import_state == Changeset.State.UNDONE:
        keep_documents(sentence.changeset, [sentence.document_id])
    annotation = Annotation(
        project=project,
        sentence=sentence,
        author=author,
        spans=spans,
        suggested=list(suggested) if suggested or sentence.assisted else None,
        seconds=seconds,
        round=project.round,
        labels_version=min(labels_version or project.labels_version, project.labels_version),
        guidelines_version=project.guidelines_version,
        is_check=previous.is_check if previous else sentence.is_check,
        is_current=True,
        save_id=save_id,
    )
    insert_row(annotation)
    for claim in lookups.claims([sentence_id]):
        if claim.author_id == author.pk:
            delete_row(claim)
    if not author.has_labelled:
        update_row(author, has_labelled=True)
    if sentence.state in UNFINISHED:
        update_need(project, sentence)
    settle(project, [sentence.pk], labels)
    return annotation


@prepared
def _saveable(project: Project, sentence_id: int) -> QuerySet[Sentence]:
    rows = Sentence.objects.filter(pk=sentence_id, project=project)
    states = [Changeset.State.APPLIED, Changeset.State.UNDONE]
    return rows.annotate(import_state=F("changeset__state")).filter(import_state__in=states)


@prepared
def _saved_as(save_id: UUID) -> QuerySet[Annotation]:
    return Annotation.objects.filter(save_id=save_id)
