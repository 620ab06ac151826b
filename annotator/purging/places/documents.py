"""Documents as a place. Their text never changes, so one with the string is deleted whole."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from operator import itemgetter
from typing import Any, NamedTuple

from django.db import transaction
from django.db.models import QuerySet

from annotator.bulk import batched
from annotator.corpus.clock import tick
from annotator.corpus.models import Changeset, Document, Entity, Sentence
from annotator.corpus.reading import scan_unindexed
from annotator.labelling.models import Annotation
from annotator.labelling.pacing import rest_between
from annotator.learning.versions import may_have_learnt
from annotator.projects.models import Project
from annotator.purging.places.base import Hit, Progress, Search
from nermodels.messages import Message


class SentenceText(NamedTuple):
    pk: int
    role: str
    offset: int
    text: str


class WholeDocument(NamedTuple):
    pk: int
    changeset: int
    #: Its name, source and metadata, if they were asked for.
    metadata: list[Any]
    sentences: list[SentenceText]

    def text(self, role: str | None = None) -> str:
        """Its sentences, or those of one role, with white space where the import found some."""
        pieces, end = [], 0
        for _, own_role, offset, text in self.sentences:
            if role in (None, own_role):
                pieces.append(text if offset == end else "\n" + text)
                end = offset + len(text)
        return "".join(pieces)


def whole_documents(
    documents: QuerySet[Document], report: Progress, *, with_metadata: bool = False
) -> Iterator[WholeDocument]:
    fields = ["name", "source", "meta"] if with_metadata else []
    for batch in batched(scan_unindexed(documents, "changeset", *fields)):
        report()
        rows = Sentence.objects.filter(document__in=[row[0] for row in batch])
        ordered = rows.order_by("document", "pk").values_list(
            "document", "pk", "role", "offset", "text"
        )
        sentences = {
            pk: [SentenceText._make(row[1:]) for row in own]
            for pk, own in groupby(ordered, itemgetter(0))
        }
        for pk, changeset, *values in batch:
            yield WholeDocument(pk, changeset, values, sentences.get(pk, []))


def live_changesets(project: Project) -> set[int]:
    applied = Changeset.objects.filter(project=project, state=Changeset.State.APPLIED)
    return set(applied.values_list("pk", flat=True))


def hide_documents(purge: Changeset, ids: Iterable[int]) -> None:
    """Move documents into the purge's changeset, where no page, export or training sees them."""
    for batch in batched(ids):
        with transaction.atomic():
            tick(purge.project, bulk=True)
            documents = Document.objects.filter(pk__in=batch).exclude(
                changeset__state=Changeset.State.PURGING
            )
            sentences = Sentence.objects.filter(document__in=documents)
            Entity.objects.filter(sentence__in=sentences).update(changeset=purge)
            sentences.update(changeset=purge)
            documents.update(changeset=purge)


def delete_hidden_documents(purge: Changeset, report: Progress) -> None:
    ids = list(Document.objects.filter(changeset=purge).values_list("pk", flat=True))
    for batch in rest_between(batched(ids, 200)):
        with transaction.atomic():
            tick(purge.project, bulk=True)
            Document.objects.filter(pk__in=batch).delete()
        report()


class Documents:
    name = "documents"
    title = Message("Documents", "文档")
    effect = Message(
        "Each is deleted whole, with everyone's work on it.",
        "删除整个文档，以及所有人在其上的工作。",
    )

    def find(self, search: Search) -> Iterator[Hit]:
        live = live_changesets(search.project)
        documents = Document.objects.filter(project=search.project)
        for document in whole_documents(documents, search.report):
            if excerpt := search.phrase.find(document.text()):
                ids = [sentence.pk for sentence in document.sentences]
                search.documents.add(document.pk)
                search.sentences.update(ids)
                holding = (s.pk for s in document.sentences if search.phrase.find(s.text))
                is_live = document.changeset in live
                shown = next(holding, ids[0]) if is_live else None
                yield Hit(document.pk, _title(document, is_live=is_live), excerpt, shown)
        search.is_learnt |= may_have_learnt(list(search.sentences))

    def remove(self, search: Search, hits: list[Hit]) -> None:
        """Only hide them. If the purge is cut off, its next attempt must still find them."""
        assert search.purge
        hide_documents(search.purge, (hit.key for hit in hits))


def _title(document: WholeDocument, *, is_live: bool) -> Message:
    if not is_live:
        return Message("In an undone or unfinished import", "在已撤销或未完成的导入中")
    sentences = len(document.sentences)
    work = Annotation.objects.filter(sentence__document=document.pk, is_current=True).count()
    return Message(f"Sentences: {sentences}, annotations: {work}", f"{sentences} 句，{work} 份标注")
