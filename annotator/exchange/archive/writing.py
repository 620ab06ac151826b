"""Streaming a project out, in flat memory. Inside a `snapshot`, it is one moment of the project."""

import zlib
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any, cast

import msgspec

from annotator.bulk import BATCH, batched
from annotator.corpus.codec import markup_to_stored
from annotator.corpus.id_arrays import among, ids_of, rows_of
from annotator.corpus.models import Changeset, Document, Sentence
from annotator.corpus.reading import scan
from annotator.exchange.archive import schema
from annotator.exchange.archive.labels import archived_labels
from annotator.labelling.edits import FactEdit
from annotator.labelling.models import Annotation, Comment, Decision, Exposure
from annotator.projects.models import Project
from annotator.projects.serializers import ProjectSettingsSerializer
from annotator.review.models import ReviewState
from annotator.suggestions.models import StoredSuggester
from annotator.suggestions.store import imported_candidates
from annotator.terminology.codes import concepts_of, terminology_of
from annotator.terminology.models import Terminology
from nermodels.suggestions.proposals import SuggestedSpan, SuggesterKind

GZIP = 16 + zlib.MAX_WBITS
#: For each sentence's id, the database ids of its annotations or decisions in the archive.
IdsBySentence = dict[int, list[int]]


def write_archive(project: Project, *, metadata: bool) -> Iterator[bytes]:
    encoder, packer = msgspec.json.Encoder(), zlib.compressobj(1, wbits=GZIP)
    for rows in batched(_ProjectRows(project, metadata)):
        yield packer.compress(encoder.encode_lines(rows))
    yield packer.flush()


class _ProjectRows:
    """A project's lines, in order. Columns are fetched in the order of the schema's fields."""

    def __init__(self, project: Project, metadata: bool) -> None:
        project.refresh_from_db()
        self.project, self.meta_column = project, ["meta"] if metadata else []
        self.label_ids: set[int] = set()
        changesets = list(Changeset.objects.filter(project=project).only("state", "changed_at"))
        self.applied = {None} | {c.pk for c in changesets if c.state == Changeset.State.APPLIED}
        self.undone = {c.pk: c.changed_at for c in changesets if c.state == Changeset.State.UNDONE}

    def __iter__(self) -> Iterator[schema.Header | schema.Row]:
        every_id = ids_of(Sentence.objects.of(self.project))
        terminology = terminology_of(self.project)
        header = _header(self.project, len(every_id), terminology)
        self.label_ids = {label.id for label in header.labels}
        yield header
        past_guidelines = self.project.past_guidelines.all()
        for _, version, text in scan(past_guidelines, "version", "text", size=20):
            yield schema.Guidelines(version, text)
        if terminology:
            yield from (schema.Concept(*concept) for concept in concepts_of(terminology))
        columns = "document review_waived text split offset role needed is_check accepted_at"
        imports = StoredSuggester.objects.filter(project=self.project, kind=SuggesterKind.IMPORT)
        has_suggestions = imports.exists()
        last_document = None
        for batch in rows_of(every_id, *columns.split(), *self.meta_column, size=BATCH):
            ids = [row[0] for row in batch]
            suggestions = imported_candidates(ids) if has_suggestions else {}
            annotation_ids, annotations = self._annotations(ids)
            decision_ids, decisions = self._decisions(ids, annotation_ids)
            comments = _comments(ids, decision_ids)
            informed = defaultdict(list)
            for _, sentence_id, author in _rows_about(Exposure, ids, "author"):
                informed[sentence_id].append(author)
            documents = self._documents({row[1] for row in batch})
            for pk, document, review_waived, *values in batch:
                if document != last_document:
                    yield documents[document]
                last_document = document
                meta = values.pop() if self.meta_column else None
                sentence = schema.Sentence(*values)
                sentence.review_waived, sentence.meta = review_waived, meta
                if pk in suggestions:
                    sentence.suggestions = [
                        schema.Suggestion(c.start, c.end, c.label, c.confidence)
                        for c in suggestions[pk]
                    ]
                sentence.annotations, sentence.decisions = annotations[pk], decisions[pk]
                sentence.comments, sentence.informed = comments[pk], informed[pk]
                yield sentence
        yield schema.End(len(every_id))

    def _documents(self, ids: set[int]) -> dict[int, schema.Document]:
        documents = Document.objects.filter(among("pk", sorted(ids)))
        rows = documents.values_list("pk", "digest", "name", "source", *self.meta_column)
        return {pk: schema.Document(*values) for pk, *values in rows}

    def _annotations(
        self, sentence_ids: list[int]
    ) -> tuple[IdsBySentence, dict[int, list[schema.Annotation]]]:
        """In the order of each sentence's history, where a repeat takes its original's place."""
        ids, found = defaultdict(list), defaultdict(list)
        columns = (
            "place changeset author markup round labels_version guidelines_version created_at"
            " suggested seconds is_trusted is_check repeats is_independent edits is_completion"
            " in_pass"
        )
        rows = sorted(_rows_about(Annotation, sentence_ids, columns), key=lambda r: r[2] or r[0])
        for pk, sentence, place, changeset, author, markup, *values in rows:
            if changeset in self.applied:
                annotation = schema.Annotation(author, markup_to_stored(markup), *values)
                annotation.edits = annotation.edits and self._carried(annotation.edits)
                annotation.imported = changeset is not None
                if shown := cast("list[SuggestedSpan[int]] | None", annotation.suggested):
                    annotation.suggested = _suggested(shown)
                ids[sentence].append(place or pk)
                found[sentence].append(annotation)
        return ids, found

    def _decisions(
        self, sentence_ids: list[int], annotation_ids: IdsBySentence
    ) -> tuple[IdsBySentence, dict[int, list[schema.Decision]]]:
        ids, found = defaultdict(list), defaultdict(list)
        columns = (
            "changeset undone_at author markup through labels_version created_at comment edits"
            " example"
        )
        for row in _rows_about(Decision, sentence_ids, columns):
            pk, sentence, changeset, undone_at, author, markup, through, *values = row
            if changeset in self.applied or changeset in self.undone:
                spans = None if markup is None else markup_to_stored(markup)
                after = bisect_right(annotation_ids[sentence], through)
                decision = schema.Decision(author, spans, after, *values)
                decision.edits = decision.edits and self._carried(decision.edits)
                decision.in_bulk = changeset is not None
                decision.undone_at = undone_at or self.undone.get(changeset)
                ids[sentence].append(pk)
                found[sentence].append(decision)
        return ids, found

    def _carried(self, edits: schema.Edits) -> schema.Edits:
        """Choosing a value removes its rivals, even those of an import that then fails."""
        return [
            edit
            for edit in edits
            if not isinstance(edit, FactEdit) or edit.adds or edit.fact.labels() <= self.label_ids
        ]


def _rows_about(model: Any, sentence_ids: list[int], columns: str) -> Any:
    """`(id, sentence id, *columns)` for each of the model's rows about these sentences."""
    rows = model.objects.filter(among("sentence__pk", sentence_ids)).order_by("sentence", "pk")
    return rows.values_list("pk", "sentence", *columns.split())


def _suggested(shown: Sequence[SuggestedSpan[int]]) -> list[schema.Suggested]:
    return [
        schema.Suggested(s.start, s.end, s.label, s.confidence, s.suggester.source) for s in shown
    ]


def _comments(
    sentence_ids: list[int], decision_ids: IdsBySentence
) -> dict[int, list[schema.Comment]]:
    found = defaultdict(list)
    columns = "decision author text created_at is_flag answered_at answered_by reply"
    for _, sentence, decision, *values in _rows_about(Comment, sentence_ids, columns):
        comment = schema.Comment(*values)
        comment.decision = decision and decision_ids[sentence].index(decision) + 1
        found[sentence].append(comment)
    return found


def _header(project: Project, sentences: int, terminology: Terminology | None) -> schema.Header:
    settings = dict(ProjectSettingsSerializer(project).data)
    thresholds = ReviewState.objects.filter(project=project)
    return schema.Header(
        format=schema.FORMAT,
        version=schema.VERSION,
        guidelines=settings.pop("guidelines"),
        settings=settings,
        labels_version=project.labels_version,
        guidelines_version=project.guidelines_version,
        round=project.round,
        labels=archived_labels(project),
        rounds=[
            schema.Round(r.number, r.name, r.guidelines_version, r.started_at, r.labels_version)
            for r in project.rounds.order_by("number")
        ],
        authors=[
            schema.Author(author.pk, author.name, author.user_id is not None)
            for author in project.author_set.order_by("id")
        ],
        sentences=sentences,
        agreement_threshold=thresholds.values_list("threshold", flat=True).first(),
        terminology=schema.Terminology(terminology.name, terminology.code_count)
        if terminology
        else None,
    )
