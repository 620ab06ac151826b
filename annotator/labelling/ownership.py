"""A document belongs to every live import that brought it, and to the people who worked on it.

But the rows of a document, its sentences and their entities each name only one changeset, the
owner. When the owner is undone, the rows pass to the next import that brought the document or, if
only people's work keeps it, to the project's `KEPT` changeset.
"""

from collections import defaultdict
from collections.abc import Mapping

from django.db.models import Exists, OuterRef, QuerySet, Subquery

from annotator.bulk import BATCH, batched
from annotator.corpus.clock import read_clock
from annotator.corpus.hashes import split_of
from annotator.corpus.models import Changeset, Document, Entity, RepeatedDocument, Sentence, Split
from annotator.labelling.import_details import import_details
from annotator.labelling.models import Annotation, Comment, Decision
from annotator.projects.models import Project
from nermodels.digests import document_digest

#: For each document that stays, the import that takes it over, or None if people's work keeps it.
Heirs = Mapping[int, int | None]


def find_heirs(changeset: Changeset) -> Heirs:
    """Which of a changeset's documents would stay if it were undone, and for whom.

    A bulk fix keeps no document, since its edits mean nothing without the spans that they change.
    """
    heirs: dict[int, int | None] = dict.fromkeys(_worked_on(changeset.document_set.all()))
    live = Changeset.objects.filter(project=changeset.project, state=Changeset.State.APPLIED)
    later = live.filter(kind=Changeset.Kind.IMPORT).exclude(pk=changeset.pk)
    for pk in later.order_by("-pk").values_list("pk", flat=True):
        repeats = RepeatedDocument.objects.filter(changeset=pk, document__changeset=changeset)
        annotated = Annotation.objects.filter(changeset=pk, sentence__changeset=changeset)
        heirs |= dict.fromkeys(repeats.values_list("document", flat=True), pk)
        heirs |= dict.fromkeys(annotated.values_list("sentence__document", flat=True), pk)
    return heirs


def _worked_on(documents: QuerySet[Document]) -> set[int]:
    return {
        document
        for work in (
            Annotation.objects.filter(changeset=None),
            Decision.objects.filter(changeset=None, undone_at=None),
            Comment.objects.all(),
        )
        for document in work.filter(sentence__document__in=documents).values_list(
            "sentence__document", flat=True
        )
    }


def split_off_orphaned_sentences(undone: Changeset) -> None:
    """Before an undo hands documents over, split off the sentences that no live import brought.

    A later import may have repeated only part of a document. The other sentences move to a copy of
    the document, which is hidden with `undone`. A document that people have worked on stays whole.
    """
    repeats = RepeatedDocument.objects.filter(document=OuterRef("pk"))
    repeated = Document.objects.filter(repeats__changeset=undone)
    inherited = repeated.filter(Exists(repeats.filter(changeset=OuterRef("changeset"))))
    for documents in (undone.document_set.all(), inherited):
        claimed: dict[int, set[int]] = defaultdict(set)
        live = RepeatedDocument.objects.filter(changeset__state=Changeset.State.APPLIED)
        for pk, ids in live.filter(document__in=documents).values_list("document", "sentence_ids"):
            claimed[pk].update(ids)
        unclaimed = defaultdict(list)
        for batch in batched(claimed and claimed.keys() - _worked_on(documents)):
            rows = Sentence.objects.filter(document__in=batch).values_list("pk", "document")
            for pk, document in rows:
                if pk not in claimed[document]:
                    unclaimed[document].append(pk)
        for document, ids in unclaimed.items():
            _split_off(document, ids, undone)


def _split_off(document: int, sentence_ids: list[int], undone: Changeset) -> None:
    rest = Document.objects.get(pk=document)
    rest.pk, rest.changeset = None, undone
    rest.save()
    Entity.objects.filter(sentence__in=sentence_ids).update(changeset=undone)
    Sentence.objects.filter(pk__in=sentence_ids).update(document=rest, changeset=undone)
    staying = Sentence.objects.filter(document=document).order_by("pk")
    digest = document_digest(staying.values_list("text", flat=True))
    Document.objects.filter(pk=document).update(digest=digest)


def hand_over(undone: Changeset, heirs: Heirs) -> None:
    """Move documents out of an undone changeset, so that they stay visible."""
    project, inherited = undone.project, defaultdict(list)
    for document, heir in heirs.items():
        inherited[heir].append(document)
    for heir, ids in inherited.items():
        owner = heir or _keeper(project)
        for batch in batched(ids):
            sentences = Sentence.objects.filter(document__in=batch)
            documents = Document.objects.filter(pk__in=batch)
            Entity.objects.filter(sentence__in=sentences).update(changeset=owner)
            sentences.update(changeset=owner)
            documents.update(changeset=owner)
            copies = RepeatedDocument.objects.filter(changeset=owner).order_by("pk")
            own = copies.filter(document=OuterRef("pk"))
            described = {
                name: Subquery(own.values(name)[:1]) for name in ("name", "source", "meta")
            }
            if documents.filter(Exists(own)).update(**described):
                _take_lines(copies.filter(document__in=batch))
                _take_splits(
                    copies.filter(document__in=batch), import_details(undone).get("gave_splits")
                )
                # Caches hold each sentence's source, and read it again only if `revision` rises.
                sentences.update(revision=read_clock(project).revision)


def _take_lines(copies: QuerySet[RepeatedDocument]) -> None:
    """Give sentences the `meta` that their lines had in the import that now owns them."""
    stored = copies.values_list("lines", flat=True)
    lines = {line["sentence"]: line["meta"] for each in stored for line in each or ()}
    sentences = Sentence.objects.filter(document__in=copies.values("document"))
    present = dict(sentences.filter(meta__isnull=False).values_list("pk", "meta"))
    for gone in batched(present.keys() - lines.keys()):
        Sentence.objects.filter(pk__in=gone).update(meta=None)
    changed = [Sentence(pk=pk, meta=meta) for pk, meta in lines.items() if present.get(pk) != meta]
    Sentence.objects.bulk_update(changed, ["meta"], batch_size=BATCH)


def _take_splits(copies: QuerySet[RepeatedDocument], was_given: bool | None) -> None:
    """Move inherited documents to the split that their new owner gave them.

    If the new owner gave none but the undone import did (`was_given`), `split_of` chooses.
    """
    moves = defaultdict(list)
    for document, digest, given in copies.values_list("document", "document__digest", "split"):
        if given or was_given:
            moves[given or split_of(digest, 0)].append(document)
    assisted = Annotation.objects.filter(suggested__isnull=False).values("sentence__document")
    for split, ids in moves.items():
        moving = Sentence.objects.filter(document__in=ids).exclude(split=split)
        if split == Split.TEST:  # held-out sentences are labelled without suggestions
            moving = moving.exclude(document__in=assisted.filter(sentence__document__in=ids))
        moving.update(split=split)


def _keeper(project: Project) -> int:
    """The id of the changeset that owns the documents which stay only for people's work."""
    kind, state = Changeset.Kind.KEPT, Changeset.State.APPLIED
    return Changeset.objects.get_or_create(project=project, kind=kind, state=state)[0].pk
