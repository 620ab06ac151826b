"""Storing an archive's sentences and the work on them in a hidden project."""

from collections.abc import Callable, Sequence
from datetime import datetime
from typing import Any, NamedTuple

from django.db import connection, transaction
from django.utils import timezone

from annotator.bulk import as_json, insert_rows, refresh_statistics
from annotator.corpus.clock import tick
from annotator.corpus.entities import index_entities
from annotator.corpus.hashes import lot_of
from annotator.corpus.models import Changeset, Document, Entity, Sentence
from annotator.corpus.spans import checked_spans
from annotator.curation.archive import schema
from annotator.curation.archive.reading import Reader, damaged
from annotator.curation.pacing import giving_way
from annotator.labelling.history import History, Verdict
from annotator.labelling.models import Annotation, Comment, Decision, Exposure
from annotator.projects.label_set import LabelSet, Stored
from annotator.projects.models import Project
from nermodels.messages import UserError


def load_archive(project: Project, reader: Reader, report: Callable[[float], None]) -> int:
    """Fill the project that was made from this archive's header. Return how many sentences came."""
    loader, done = _Loader(project, reader.header), 0
    prepared = (loader.prepare(batch) for batch in reader.batches())
    for documents, sentences in giving_way(prepared):
        loader.store(documents, sentences)
        done += len(sentences)
        report(done / max(reader.header.sentences, 1))
    refresh_statistics(Document, Sentence, Annotation, Decision, Entity)
    with transaction.atomic():
        tick(project, bulk=True)
    return done


def _time(moment: datetime | None) -> Any:
    return connection.ops.adapt_datetimefield_value(moment)


#: A sentence with this installation's ids, the number of its document in the batch, its verdict,
#: and the positions of its current annotations.
Prepared = tuple[schema.Sentence, int, Verdict, set[int]]


class _NumberedAnnotation(NamedTuple):
    """An annotation as `History` reads it, with its position in the sentence for an id."""

    pk: int
    author_id: int
    changeset_id: int | None
    spans: Any
    edits: Any
    labels_version: int
    is_completion: bool
    is_trusted: bool
    is_check: bool
    repeats: str
    #: The archive lists a repeat in its place already.
    place: None = None


class _Loader:
    def __init__(self, project: Project, header: schema.Header) -> None:
        self.project, self.labels, self.version = project, LabelSet(project), header.version
        self.changeset = Changeset.objects.create(
            project=project,
            kind=Changeset.Kind.ARCHIVE,
            title=project.name,
            state=Changeset.State.APPLIED,
        )
        self.owner = project.pk, self.changeset.pk
        self.label_ids = dict(zip((x.id for x in header.labels), self.labels.by_id, strict=True))
        authors = project.author_set.order_by("id").values_list("pk", flat=True)
        self.author_ids = dict(zip((x.id for x in header.authors), authors, strict=True))
        self.last_document = 0

    def prepare(self, batch: Sequence[tuple[int, Any]]) -> tuple[list[Any], list[Prepared]]:
        documents: list[Any] = []
        sentences = []
        for line, row in batch:
            try:
                if isinstance(row, schema.Document):
                    meta = as_json(row.meta)
                    documents.append((*self.owner, row.digest, row.name, row.source, meta))
                elif isinstance(row, schema.Guidelines):
                    self.project.past_guidelines.create(version=row.version, text=row.text)
                else:
                    self._renumber(row)
                    if self.version == 1:
                        _complete_version_1(row, self.project)
                    sentences.append((row, len(documents), *self._judge(row)))
            except KeyError as error:
                en, zh = f"no label or author has the id {error}.", f"编号 {error} 不存在。"
                raise damaged(line, en, zh) from error
            except UserError as error:
                raise damaged(line, *error.message) from error
            except (TypeError, OverflowError) as error:  # metadata or a date that cannot be stored
                raise damaged(line, str(error)) from error
        return documents, sentences

    def _renumber(self, sentence: schema.Sentence) -> None:
        text, ids = sentence.text, self.label_ids
        work: Any
        for work in (*sentence.annotations, *sentence.decisions, *sentence.comments):
            work.author = self.author_ids[work.author]
            _check_time(work.created_at)
        for work in sentence.annotations:
            work.spans = self._spans(work.spans, text)
        for work in sentence.decisions:
            _check_time(work.undone_at)
            if work.spans is not None:
                work.spans = self._spans(work.spans, text)
            elif not (work.edits and work.in_bulk):
                raise UserError("a decision has no spans.", "裁定中没有标注。")
        for work in (*sentence.annotations, *sentence.decisions):
            if work.edits:
                self._spans([edit for edit in work.edits if edit[2] is not None], text)
                work.edits = [(a, b, pk if pk is None else ids[pk]) for a, b, pk in work.edits]
        for comment in sentence.comments:
            _check_time(comment.answered_at)
            if comment.answered_by is not None:
                comment.answered_by = self.author_ids[comment.answered_by]
            if (comment.decision or 0) > len(sentence.decisions):
                raise UserError("a flag's decision is missing.", "缺少答复标记的裁定。")
        sentence.informed = [self.author_ids[author] for author in set(sentence.informed)]
        as_json(sentence.meta)
        _check_time(sentence.accepted_at)
        for work in sentence.annotations:
            if work.suggested:  # the browser's word for what it showed, which is never checked
                work.suggested = [
                    (start, end, ids[label], *rest)
                    for start, end, label, *rest in work.suggested
                    if label in ids
                ]
        if sentence.suggestions:
            ordered = sorted(sentence.suggestions)
            spans = self._spans([span[:3] for span in ordered], text)
            sentence.suggestions = [
                (start, end, label, min(max(old[3], 0), 1))
                for (start, end, label), old in zip(spans, ordered, strict=True)
            ]

    def _spans(self, spans: Sequence[Sequence[int]], text: str) -> list[Stored]:
        renumbered = [[start, end, self.label_ids[label]] for start, end, label in spans]
        return checked_spans(renumbered, text, self.labels)

    def _judge(self, sentence: schema.Sentence) -> tuple[Verdict, set[int]]:
        annotations: Any = (
            _NumberedAnnotation(
                number, a.author, self.changeset.pk if a.imported else None, a.spans, a.edits,
                a.labels_version, a.is_completion, a.is_trusted, a.is_check, a.repeats,
            )
            for number, a in enumerate(sentence.annotations, 1)
        )  # fmt: skip
        decisions = (
            Decision(spans=d.spans, edits=d.edits, through=d.after, labels_version=d.labels_version)
            for d in sentence.decisions
            if not d.undone_at
        )
        history = History(annotations, decisions, self.labels)
        review = self.project.require_review and not sentence.review_waived
        verdict = history.verdict(needed=sentence.needed, require_review=review)
        return verdict, {annotation.pk for annotation in history.current.values()}

    @transaction.atomic
    def store(self, documents: list[Any], sentences: list[Prepared]) -> None:
        columns = "project_id changeset_id digest name source meta"
        document_ids = [self.last_document, *insert_rows(Document, columns, documents)]
        self.last_document, now = document_ids[-1], timezone.now()
        ids = insert_rows(
            Sentence,
            "project_id changeset_id document_id offset role text split lot suggestions is_check"
            " needed review_waived meta state answers spans labels_version accepted_at",
            (
                (
                    *self.owner, document_ids[document], s.offset, s.role, s.text, s.split,
                    lot_of(s.text), as_json(s.suggestions or None), s.is_check, s.needed,
                    s.review_waived, as_json(s.meta),
                    str(verdict.state), sum(not s.annotations[n - 1].is_check for n in current),
                    as_json(verdict.spans), verdict.labels_version,
                    None if verdict.spans is None else _time(s.accepted_at or now),
                )
                for s, document, verdict, current in sentences
            ),
        )  # fmt: skip
        placed = list(zip(ids, sentences, strict=True))
        index_entities(
            self.project,
            ((pk, self.changeset.pk, s.text, v.spans) for pk, (s, _, v, _) in placed if v.spans),
        )
        self._store_work([(pk, s, current) for pk, (s, _, _, current) in placed])

    def _store_work(self, sentences: list[tuple[int, schema.Sentence, set[int]]]) -> None:
        project, changeset = self.owner
        annotation_ids = insert_rows(
            Annotation,
            "project_id sentence_id changeset_id author_id spans suggested seconds round"
            " labels_version guidelines_version is_trusted is_check repeats is_independent"
            " edits is_completion is_current created_at",
            (
                (
                    project, pk, changeset if a.imported else None, a.author, as_json(a.spans),
                    as_json(a.suggested), a.seconds, a.round, a.labels_version,
                    a.guidelines_version, a.is_trusted, a.is_check, a.repeats, a.is_independent,
                    as_json(a.edits), a.is_completion, number in current, _time(a.created_at),
                )
                for pk, s, current in sentences
                for number, a in enumerate(s.annotations, 1)
            ),
        )  # fmt: skip
        informed = ((pk, author) for pk, s, _ in sentences for author in s.informed)
        insert_rows(Exposure, "sentence_id author_id", informed)
        decisions, at = [], 0
        for pk, s, _ in sentences:
            for d in s.decisions:
                seen = min(d.after, len(s.annotations))
                decisions.append((
                    project, pk, changeset if d.in_bulk else None, d.author, as_json(d.spans),
                    annotation_ids[at + seen - 1] if seen else 0, d.labels_version, d.comment,
                    as_json(d.edits), d.example, _time(d.created_at), _time(d.undone_at),
                ))  # fmt: skip
            at += len(s.annotations)
        decision_ids = insert_rows(
            Decision,
            "project_id sentence_id changeset_id author_id spans through labels_version comment"
            " edits example created_at undone_at",
            decisions,
        )
        comments, at = [], 0
        for pk, s, _ in sentences:
            comments += [
                (
                    project, pk, c.author, c.text, c.is_flag, _time(c.created_at),
                    _time(c.answered_at), c.answered_by, c.reply,
                    decision_ids[at + c.decision - 1] if c.decision else None,
                )
                for c in s.comments
            ]  # fmt: skip
            at += len(s.decisions)
        insert_rows(
            Comment,
            "project_id sentence_id author_id text is_flag created_at answered_at answered_by_id"
            " reply decision_id",
            comments,
        )


def _complete_version_1(sentence: schema.Sentence, project: Project) -> None:
    """Work out, from the times of events, what version 1 did not record."""
    if project.require_review and sentence.accepted_at:
        sentence.review_waived = all(d.in_bulk or d.undone_at for d in sentence.decisions)
    feedback: list[Any] = [*sentence.comments, *(d for d in sentence.decisions if not d.in_bulk)]
    authors = set()
    for a in sentence.annotations:
        if a.author in authors and not a.imported:
            others = (said for said in feedback if said.author != a.author)
            a.is_independent = all(said.created_at > a.created_at for said in others)
        if any(suggestion[4] == "accepted" for suggestion in a.suggested or ()):
            a.is_independent = False
        authors.add(a.author)
    if {comment.author for comment in sentence.comments} - authors:  # it may have been sent back
        sentence.informed = sorted(authors)


def _check_time(moment: datetime | None) -> None:
    if moment and not 1971 <= moment.year <= 2999:
        raise UserError(f"the date {moment.date()} is impossible.", f"日期 {moment.date()} 有误。")
