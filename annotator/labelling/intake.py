"""Writing imported documents and annotations into a pending changeset."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from django.db import connection, transaction
from django.db.models import Exists, OuterRef, Q
from django.utils import timezone

from annotator.bulk import as_json, insert_rows
from annotator.corpus.entities import index_entities
from annotator.corpus.hashes import lot_of, split_of, text_digest
from annotator.corpus.models import Changeset, Document, RepeatedDocument, Sentence, Split
from annotator.labelling.changesets import touch
from annotator.labelling.history import Answer, judge
from annotator.labelling.models import Annotation, Decision
from annotator.projects.label_set import LabelSet, Stored


class NewAnnotation(NamedTuple):
    author_id: int
    #: Valid, and in text order.
    spans: list[Stored]
    #: True to enter as accepted; False to count as one person's opinion.
    is_trusted: bool = True
    #: The version of the label set that its author knew, if not the present one.
    labels_version: int | None = None
    #: See `Annotation` for these two.
    repeats: str = ""
    place: int | None = None


@dataclass(slots=True)
class NewSentence:
    text: str
    offset: int = 0
    role: str = ""
    #: At most one for each author.
    annotations: Sequence[NewAnnotation] = ()
    #: `[start, end, label id, confidence]`
    suggestions: Sequence[Sequence[float]] = ()
    #: See `Sentence.meta`.
    meta: dict[str, Any] | None = None


@dataclass(slots=True)
class NewDocument:
    sentences: Sequence[NewSentence]
    name: str = ""
    source: str = ""
    meta: dict[str, Any] = field(default_factory=dict)
    #: Without one, a stable hash holds out about a tenth of documents.
    split: str | None = None
    #: By default the `text_digest` of its sentences.
    digest: int | None = None


class Repeat(NamedTuple):
    """How an import describes a document that the project has already."""

    name: str
    source: str
    meta: dict[str, Any]
    split: str | None
    #: For each of the sentences that it has, by id, its `Sentence.meta`.
    lines: dict[int, dict[str, Any] | None]


class Intake:
    """Each call is one transaction, so give it about `bulk.BATCH` sentences at a time.

    `labels` are the project's as they will be once the changeset is applied.
    """

    def __init__(self, changeset: Changeset, *, labels: LabelSet | None = None) -> None:
        self.changeset, self.project = changeset, changeset.project
        self._labels = labels or LabelSet(self.project)
        self._latest = max([self.project.labels_version, *self._labels.since_versions().values()])
        self._held_out: int | None = None

    def add_documents(self, documents: Sequence[NewDocument]) -> list[int]:
        """Store new documents, and return the ids of their sentences in order."""
        project, changeset = self.project, self.changeset
        owner = project.pk, changeset.pk
        now, labels, review = self._now(), self._labels, project.require_review
        document_rows, sentence_rows, verdicts = [], [], []
        sentences = [sentence for document in documents for sentence in document.sentences]
        for index, document in enumerate(documents):
            digest = document.digest or text_digest(*(s.text for s in document.sentences))
            split = self._split(document, digest)
            meta = as_json(document.meta or None)
            document_rows.append((*owner, digest, document.name, document.source[:255], meta))
            for s in document.sentences:
                answers = [
                    Answer(a.spans, (self._version(a),), a.is_trusted) for a in s.annotations
                ]
                people = len(answers)
                verdict = judge(answers, labels, people=people, needed=1, require_review=review)
                verdicts.append(verdict.spans)
                sentence_rows.append((
                    index, *owner, s.offset, s.role, s.text, split, lot_of(s.text),
                    as_json(s.meta), as_json(s.suggestions or None), str(verdict.state), people,
                    as_json(verdict.spans), verdict.labels_version,
                    None if verdict.spans is None else now,
                ))  # fmt: skip
        with transaction.atomic():
            touch(changeset)
            document_ids = insert_rows(
                Document, "project_id changeset_id digest name source meta", document_rows
            )
            ids = insert_rows(
                Sentence,
                "document_id project_id changeset_id offset role text split lot meta suggestions"
                " state answers spans labels_version accepted_at",
                ((document_ids[row[0]], *row[1:]) for row in sentence_rows),
            )
            placed = list(zip(ids, sentences, verdicts, strict=True))
            self._insert([(pk, a) for pk, s, _ in placed for a in s.annotations], is_current=True)
            index_entities(
                project, ((pk, changeset.pk, s.text, spans) for pk, s, spans in placed if spans)
            )
        return ids

    @transaction.atomic
    def add_annotations(self, annotations: Iterable[tuple[int, NewAnnotation]]) -> None:
        """Annotate sentences from earlier changesets, by id. It counts once this one is applied."""
        touch(self.changeset)
        ids = self._insert(annotations, is_current=False)
        # A file that corrects people's work, or its author's after a decision, has seen them.
        here = {"sentence": OuterRef("sentence")}
        earlier = Annotation.objects.filter(**here, is_current=True)
        is_revision = Exists(earlier.filter(author=OuterRef("author")))
        Annotation.objects.filter(
            Q(Exists(earlier.filter(changeset=None)), is_trusted=True)
            | Q(is_revision, Exists(Decision.objects.filter(**here, changeset=None))),
            pk__in=ids,
            repeats="",
        ).update(is_independent=False)

    @transaction.atomic
    def add_repeats(self, repeats: Iterable[tuple[int, Repeat]]) -> None:
        """Note the earlier documents that this import brings too, by id."""
        touch(self.changeset)
        rows = []
        for pk, (name, source, meta, split, lines) in repeats:
            described = [{"sentence": line, "meta": own} for line, own in lines.items() if own]
            lists = as_json(described or None), as_json(list(lines))
            rows.append(
                (
                    self.changeset.pk,
                    pk,
                    name,
                    source[:255],
                    as_json(meta or None),
                    split or "",
                    *lists,
                )
            )
        columns = "changeset_id document_id name source meta split lines sentence_ids"
        insert_rows(RepeatedDocument, columns, rows)

    def _insert(
        self, annotations: Iterable[tuple[int, NewAnnotation]], *, is_current: bool
    ) -> list[int]:
        project = self.project
        shared = (
            project.pk, self.changeset.pk, project.round, project.guidelines_version, is_current,
            self._now(),
        )  # fmt: skip
        return insert_rows(
            Annotation,
            "sentence_id author_id spans is_trusted labels_version repeats place project_id"
            " changeset_id round guidelines_version is_current created_at",
            (
                (pk, a.author_id, as_json(a.spans), a.is_trusted, self._version(a), a.repeats,
                 a.place, *shared)
                for pk, a in annotations
            ),
        )  # fmt: skip

    def _version(self, annotation: NewAnnotation) -> int:
        given = annotation.labels_version
        return self._latest if given is None else given

    def _split(self, document: NewDocument, digest: int) -> str:
        if self._held_out is None:
            self._held_out = Sentence.objects.of(self.project).filter(split=Split.TEST).count()
        split = str(document.split or split_of(digest, self._held_out))
        if split == "test":
            self._held_out += len(document.sentences)
        return split

    @staticmethod
    def _now() -> Any:
        return connection.ops.adapt_datetimefield_value(timezone.now())
