"""Streaming a project out, in flat memory and without holding a lock."""

import zlib
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import msgspec
from django.db import transaction
from django.db.models import Max

from annotator.bulk import BATCH, batched
from annotator.corpus.clock import lock
from annotator.corpus.models import Changeset, Document, Sentence
from annotator.corpus.reading import scan
from annotator.curation.archive import schema
from annotator.curation.columns import among, ids_of, rows_of
from annotator.labelling.models import Annotation, Comment, Decision
from annotator.projects.models import Project
from annotator.projects.serializers import NewLabelSerializer, ProjectSettingsSerializer

GZIP = 16 + zlib.MAX_WBITS


def write_archive(project: Project, *, metadata: bool) -> Iterator[bytes]:
    encoder, packer = msgspec.json.Encoder(), zlib.compressobj(1, wbits=GZIP)
    for rows in batched(_Writer(project, metadata).rows()):
        yield packer.compress(encoder.encode_lines(rows))
    yield packer.flush()


class _Writer:
    """Work is only ever appended, so the newest ids at the start mark one moment of it."""

    def __init__(self, project: Project, metadata: bool) -> None:
        self.project, self.metadata = project, metadata
        self.ids = ids_of(Sentence.objects.of(project))
        with transaction.atomic():
            lock(project)
            project.refresh_from_db()
            self.header = _header(project, len(self.ids))
            changesets = list(Changeset.objects.filter(project=project).only("state", "changed_at"))
            self.newest = {
                model: model._default_manager.aggregate(pk=Max("pk"))["pk"] or 0
                for model in (Annotation, Decision, Comment)
            }
        self.applied = {None} | {c.pk for c in changesets if c.state == Changeset.State.APPLIED}
        self.undone = {c.pk: c.changed_at for c in changesets if c.state == Changeset.State.UNDONE}

    def rows(self) -> Iterator[Any]:
        yield self.header
        past = self.project.past_guidelines.filter(version__lt=self.header.guidelines_version)
        for _, version, text in scan(past, "version", "text", size=20):
            yield schema.Guidelines(version, text)
        fields = "document text split offset role needed is_check accepted_at suggestions"
        written, last_document = 0, None
        for batch in rows_of(self.ids, *fields.split(), size=BATCH):
            ids = [row[0] for row in batch]
            annotation_ids, annotations = self._annotations(ids)
            decisions, comments = self._decisions(ids, annotation_ids), self._comments(ids)
            documents = self._documents({row[1] for row in batch})
            for pk, document, *values in batch:
                if document not in documents:  # purged a moment ago
                    continue
                if document != last_document:
                    yield documents[document]
                yield schema.Sentence(*values, annotations[pk], decisions[pk], comments[pk])  # type: ignore[call-arg]
                written, last_document = written + 1, document
        yield schema.End(written)

    def _of(self, model: Any, ids: list[int], fields: str) -> list[tuple[Any, ...]]:
        rows = model.objects.filter(among("sentence__pk", ids)).order_by("sentence", "pk")
        return [
            row
            for row in rows.values_list("pk", "sentence", *fields.split())
            if row[0] <= self.newest[model]
        ]

    def _documents(self, ids: set[int]) -> dict[int, schema.Document]:
        rows = Document.objects.filter(among("pk", sorted(ids))).values_list(
            "pk", "digest", "name", "source", *(["meta"] if self.metadata else [])
        )
        return {pk: schema.Document(*values) for pk, *values in rows}

    def _annotations(self, ids: list[int]) -> tuple[dict[int, list[int]], dict[int, list[Any]]]:
        pks, found = defaultdict(list), defaultdict(list)
        fields = (
            "changeset author spans round labels_version guidelines_version created_at suggested"
            " seconds is_trusted is_check"
        )
        for pk, sentence, changeset, *values in self._of(Annotation, ids, fields):
            if changeset in self.applied:
                annotation = schema.Annotation(*values)
                annotation.imported = changeset is not None
                pks[sentence].append(pk)
                found[sentence].append(annotation)
        return pks, found

    def _decisions(self, ids: list[int], annotations: dict[int, list[int]]) -> dict[int, list[Any]]:
        found = defaultdict(list)
        fields = "changeset undone_at author spans through labels_version created_at comment"
        for row in self._of(Decision, ids, fields):
            _, sentence, changeset, undone_at, author, spans, through, *values = row
            if changeset in self.applied or changeset in self.undone:
                after = bisect_right(annotations[sentence], through)
                decision = schema.Decision(author, spans, after, *values)
                decision.in_bulk = changeset is not None
                decision.undone_at = undone_at or self.undone.get(changeset)
                found[sentence].append(decision)
        return found

    def _comments(self, ids: list[int]) -> dict[int, list[Any]]:
        found = defaultdict(list)
        for _, sentence, *values in self._of(Comment, ids, "author text created_at is_flag"):
            found[sentence].append(schema.Comment(*values))
        return found


def _header(project: Project, sentences: int) -> schema.Header:
    settings = dict(ProjectSettingsSerializer(project).data)
    return schema.Header(
        format=schema.FORMAT,
        version=schema.VERSION,
        guidelines=settings.pop("guidelines"),
        settings=settings,
        labels_version=project.labels_version,
        guidelines_version=project.guidelines_version,
        round=project.round,
        labels=[
            schema.Label(
                label.pk,
                dict(NewLabelSerializer(label).data),
                label.since_version,
                label.retired,
                label.merged_into_id,
            )
            for label in project.all_labels.order_by("id")
        ],
        rounds=[
            schema.Round(r.number, r.name, r.guidelines_version, r.started_at)
            for r in project.rounds.order_by("number")
        ],
        authors=[
            schema.Author(author.pk, author.name, author.user_id is not None)
            for author in project.author_set.order_by("id")
        ],
        sentences=sentences,
    )
