"""Streaming a project out, in flat memory. Inside a `snapshot`, it is one moment of the project."""

import zlib
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import msgspec

from annotator.bulk import BATCH, batched
from annotator.corpus.models import Changeset, Document, Sentence
from annotator.corpus.reading import scan
from annotator.curation.archive import schema
from annotator.curation.columns import among, ids_of, rows_of
from annotator.labelling.models import Annotation, Comment, Decision, Exposure
from annotator.projects.models import Project
from annotator.projects.serializers import NewLabelSerializer, ProjectSettingsSerializer

GZIP = 16 + zlib.MAX_WBITS
#: For each sentence's id, the ids of its rows in the archive, and those rows.
Work = tuple[dict[int, list[int]], dict[int, list[Any]]]


def write_archive(project: Project, *, metadata: bool) -> Iterator[bytes]:
    encoder, packer = msgspec.json.Encoder(), zlib.compressobj(1, wbits=GZIP)
    for rows in batched(_Writer(project, metadata).rows()):
        yield packer.compress(encoder.encode_lines(rows))
    yield packer.flush()


class _Writer:
    def __init__(self, project: Project, metadata: bool) -> None:
        project.refresh_from_db()
        self.project, self.meta = project, ["meta"] if metadata else []
        changesets = list(Changeset.objects.filter(project=project).only("state", "changed_at"))
        self.applied = {None} | {c.pk for c in changesets if c.state == Changeset.State.APPLIED}
        self.undone = {c.pk: c.changed_at for c in changesets if c.state == Changeset.State.UNDONE}

    def rows(self) -> Iterator[Any]:
        every_id = ids_of(Sentence.objects.of(self.project))
        yield _header(self.project, len(every_id))
        for _, version, text in scan(
            self.project.past_guidelines.all(), "version", "text", size=20
        ):
            yield schema.Guidelines(version, text)
        fields = "document text split offset role needed is_check accepted_at suggestions"
        last_document = None
        for batch in rows_of(every_id, *fields.split(), "review_waived", *self.meta, size=BATCH):
            ids = [row[0] for row in batch]
            annotation_ids, annotations = self._annotations(ids)
            decision_ids, decisions = self._decisions(ids, annotation_ids)
            comments = self._comments(ids, decision_ids)
            informed = defaultdict(list)
            for _, sentence_id, author in self._of(Exposure, ids, "author"):
                informed[sentence_id].append(author)
            documents = self._documents({row[1] for row in batch})
            for pk, document, *values in batch:
                if document != last_document:
                    yield documents[document]
                sentence, last_document = schema.Sentence(*values), document
                sentence.annotations, sentence.decisions = annotations[pk], decisions[pk]
                sentence.comments, sentence.informed = comments[pk], informed[pk]
                yield sentence
        yield schema.End(len(every_id))

    @staticmethod
    def _of(model: Any, ids: list[int], fields: str) -> Any:
        rows = model.objects.filter(among("sentence__pk", ids)).order_by("sentence", "pk")
        return rows.values_list("pk", "sentence", *fields.split())

    def _documents(self, ids: set[int]) -> dict[int, schema.Document]:
        rows = Document.objects.filter(among("pk", sorted(ids)))
        fields = rows.values_list("pk", "digest", "name", "source", *self.meta)
        return {pk: schema.Document(*values) for pk, *values in fields}

    def _annotations(self, ids: list[int]) -> Work:
        pks, found = defaultdict(list), defaultdict(list)
        fields = (
            "changeset author spans round labels_version guidelines_version created_at suggested"
            " seconds is_trusted is_check repeats is_independent edits is_completion"
        )
        rows = self._of(Annotation, ids, f"place {fields}")
        for pk, sentence, place, changeset, *values in sorted(rows, key=lambda r: r[2] or r[0]):
            if changeset in self.applied:
                annotation = schema.Annotation(*values)
                annotation.imported = changeset is not None
                pks[sentence].append(place or pk)
                found[sentence].append(annotation)
        return pks, found

    def _decisions(self, ids: list[int], annotations: dict[int, list[int]]) -> Work:
        pks, found = defaultdict(list), defaultdict(list)
        fields = "changeset undone_at author spans through labels_version created_at comment"
        for row in self._of(Decision, ids, f"{fields} edits example"):
            pk, sentence, changeset, undone_at, author, spans, through, *values = row
            if changeset in self.applied or changeset in self.undone:
                after = bisect_right(annotations[sentence], through)
                decision = schema.Decision(author, spans, after, *values)
                decision.in_bulk = changeset is not None
                decision.undone_at = undone_at or self.undone.get(changeset)
                pks[sentence].append(pk)
                found[sentence].append(decision)
        return pks, found

    def _comments(self, ids: list[int], decisions: dict[int, list[int]]) -> dict[int, list[Any]]:
        found = defaultdict(list)
        fields = "decision author text created_at is_flag answered_at answered_by reply"
        for _, sentence, decision, *values in self._of(Comment, ids, fields):
            comment = schema.Comment(*values)
            comment.decision = decision and decisions[sentence].index(decision) + 1
            found[sentence].append(comment)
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
                label.absences or [],
            )
            for label in project.all_labels.order_by("id")
            if label.since_version <= project.labels_version  # else its import is under way
        ],
        rounds=[
            schema.Round(r.number, r.name, r.guidelines_version, r.started_at, r.labels_version)
            for r in project.rounds.order_by("number")
        ],
        authors=[
            schema.Author(author.pk, author.name, author.user_id is not None)
            for author in project.author_set.order_by("id")
        ],
        sentences=sentences,
    )
