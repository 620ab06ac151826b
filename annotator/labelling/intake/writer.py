from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, partial
from itertools import islice
from typing import Any

import msgspec
from django.db import connection, transaction
from django.db.models import Exists, OuterRef, Q
from django.utils import timezone

from annotator.bulk import as_json, insert_rows
from annotator.corpus.codec import markup_to_json
from annotator.corpus.entities import index_entities
from annotator.corpus.hashes import shuffle_key_of, split_of
from annotator.corpus.models import Changeset, Document, RepeatedDocument, Sentence, Split
from annotator.labelling.changesets import touch
from annotator.labelling.intake.initial_state import InitialState, initial_state
from annotator.labelling.intake.rows import NewAnnotation, NewDocument, NewRepeat, NewSentence
from annotator.labelling.models import Annotation, Comment, Decision, Exposure
from annotator.projects.label_set import LabelSet
from annotator.suggestions.store import BySentence, store_imported
from nermodels.digests import text_digest

#: Database values, in the order of the columns that they are inserted under.
Row = tuple[Any, ...]


class Intake:
    """Writes rows into a changeset that nobody sees yet: it is pending, or its project is hidden.

    Each call is one transaction, so give it about `bulk.BATCH` sentences at a time.
    `labels` are the project's as they will be once the changeset is applied.
    """

    def __init__(self, changeset: Changeset, *, labels: LabelSet | None = None) -> None:
        self.changeset, self.project = changeset, changeset.project
        labels = labels or LabelSet(self.project)
        self._labels_version = self.project.labels_version
        self._initial_state = partial(
            initial_state,
            labels=labels,
            changeset_id=changeset.pk,
            default_version=self._labels_version,
            require_review=self.project.require_review,
        )
        self._owner = self.project.pk, changeset.pk
        self._db_time = connection.ops.adapt_datetimefield_value
        self._last_document_id = 0

    def add_documents(self, documents: Sequence[NewDocument]) -> list[int]:
        """Store new documents with all of their work, and return their sentences' ids in order."""
        sentences = [sentence for document in documents for sentence in document.sentences]
        # What needs no ids is worked out first, since the transaction holds the write lock.
        states = [self._initial_state(sentence) for sentence in sentences]
        document_rows, sentence_rows = self._document_and_sentence_rows(documents, iter(states))
        with transaction.atomic():
            self._keep_alive()
            columns = "project_id changeset_id digest name source meta"
            document_ids = [self._last_document_id, *insert_rows(Document, columns, document_rows)]
            ids = insert_rows(
                Sentence,
                "document_id project_id changeset_id offset role text split shuffle_key meta needed"
                " is_check review_waived state answers markup labels_version accepted_at",
                ((document_ids[number], *row) for number, row in sentence_rows),
            )
            self._add_work(list(zip(ids, sentences, states, strict=True)))
        self._last_document_id = document_ids[-1]
        return ids

    @transaction.atomic
    def add_annotations(self, annotations: Iterable[tuple[int, NewAnnotation]]) -> None:
        """Annotate sentences from earlier changesets, by id. It counts once this one is applied."""
        self._keep_alive()
        ids = self._insert_annotations((pk, annotation, False) for pk, annotation in annotations)
        # An annotation is not independent if it corrects work that people did in the editor, or
        # revises its author's own after a reviewer's decision: whoever made it has seen those.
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
    def add_suggestions(self, suggestions: BySentence) -> None:
        """Give suggestions to sentences from earlier changesets, by id."""
        self._keep_alive()
        store_imported(self.changeset, suggestions)

    @transaction.atomic
    def add_repeats(self, repeats: Iterable[tuple[int, NewRepeat]]) -> None:
        """Note the earlier documents that this import brings too, by id."""
        self._keep_alive()
        rows = []
        for pk, repeat in repeats:
            sentence_meta = repeat.sentence_meta
            lines = [{"sentence": pk, "meta": meta} for pk, meta in sentence_meta.items() if meta]
            rows.append((
                self.changeset.pk, pk, repeat.name, repeat.source[:255],
                as_json(repeat.meta or None), repeat.split or "", as_json(lines or None),
                as_json(list(sentence_meta)),
            ))  # fmt: skip
        columns = "changeset_id document_id name source meta split lines sentence_ids"
        insert_rows(RepeatedDocument, columns, rows)

    def _keep_alive(self) -> None:
        if self.changeset.state == Changeset.State.PENDING:
            touch(self.changeset)

    def _document_and_sentence_rows(
        self, documents: Sequence[NewDocument], states: Iterator[InitialState]
    ) -> tuple[list[Row], list[tuple[int, Row]]]:
        """Each sentence's row comes with its document's number: from 1, or 0 if it continues."""
        owner, db_time, now = self._owner, self._db_time, self._db_time(timezone.now())
        document_rows: list[Row] = []
        sentence_rows = []
        for document in documents:
            if (digest := document.digest) is None:
                digest = text_digest(*(sentence.text for sentence in document.sentences))
            split = self._choose_split(document, digest)
            if not document.is_continuation:
                meta = as_json(document.meta or None)
                document_rows.append((*owner, digest, document.name, document.source[:255], meta))
            for s, state in zip(document.sentences, states, strict=False):
                acceptance, accepted_at = state.acceptance, None
                if acceptance.markup is not None:
                    accepted_at = db_time(s.accepted_at) if s.accepted_at else now
                sentence_rows.append((len(document_rows), (
                    *owner, s.offset, s.role, s.text, s.split or split, shuffle_key_of(s.text),
                    as_json(s.meta), s.needed, s.is_check, s.review_waived, str(acceptance.state),
                    state.people, markup_to_json(acceptance.markup), acceptance.labels_version,
                    accepted_at,
                )))  # fmt: skip
        return document_rows, sentence_rows

    def _choose_split(self, document: NewDocument, digest: int) -> str:
        split = str(document.split or split_of(digest, self._held_out))
        if split == "test":
            self._held_out += len(document.sentences)
        return split

    @cached_property
    def _held_out(self) -> int:
        """How many held-out sentences the project has, with those added so far."""
        return Sentence.objects.of(self.project).filter(split=Split.TEST).count()

    def _add_work(self, stored: Sequence[tuple[int, NewSentence, InitialState]]) -> None:
        """Insert all that refers to new sentences, now that they have ids."""
        changeset_id = self.changeset.pk
        annotation_ids = self._insert_annotations(
            (pk, annotation, number in state.current)
            for pk, sentence, state in stored
            for number, annotation in enumerate(sentence.annotations, 1)
        )
        accepted = (
            (pk, changeset_id, sentence.text, markup)
            for pk, sentence, state in stored
            if (markup := state.acceptance.markup) is not None
        )
        index_entities(self.project, accepted)
        store_imported(self.changeset, ((pk, sentence.suggestions) for pk, sentence, _ in stored))
        if any(s.decisions or s.comments or s.exposed_authors for _, s, _ in stored):
            sentences = {pk: sentence for pk, sentence, _ in stored}
            self._insert_comments(sentences, self._insert_decisions(sentences, annotation_ids))
            exposures = ((pk, author) for pk, s, _ in stored for author in s.exposed_authors)
            insert_rows(Exposure, "sentence_id author_id", exposures)

    def _insert_annotations(self, rows: Iterable[tuple[int, NewAnnotation, bool]]) -> list[int]:
        """Each comes between its sentence's id and whether it is its author's current one."""
        project, (project_id, changeset_id) = self.project, self._owner
        db_time, now = self._db_time, self._db_time(timezone.now())
        return insert_rows(
            Annotation,
            "project_id changeset_id sentence_id author_id markup is_current is_trusted repeats"
            " place labels_version round guidelines_version created_at suggested seconds is_check"
            " is_independent edits is_completion in_pass",
            (
                (
                    project_id, changeset_id if a.is_imported else None, pk, a.author_id,
                    markup_to_json(a.markup), is_current, a.is_trusted, a.repeats, a.place,
                    self._labels_version if a.labels_version is None else a.labels_version,
                    project.round if a.round is None else a.round,
                    project.guidelines_version if a.guidelines_version is None
                    else a.guidelines_version,
                    db_time(a.created_at) if a.created_at else now, _structs_to_json(a.suggested),
                    a.seconds, a.is_check, a.is_independent, _structs_to_json(a.edits),
                    a.is_completion, _structs_to_json(a.in_pass),
                )
                for pk, a, is_current in rows
            ),
        )  # fmt: skip

    def _insert_decisions(
        self, sentences: dict[int, NewSentence], annotation_ids: list[int]
    ) -> list[int]:
        (project_id, changeset_id), db_time = self._owner, self._db_time
        rows, remaining = [], iter(annotation_ids)
        for pk, sentence in sentences.items():
            ids_by_number = [0, *islice(remaining, len(sentence.annotations))]
            rows += [
                (
                    project_id, changeset_id if d.is_bulk_fix else None, pk, d.author_id,
                    markup_to_json(d.markup), _structs_to_json(d.edits),
                    ids_by_number[min(d.after, len(sentence.annotations))], d.labels_version,
                    d.comment, d.example, db_time(d.created_at), db_time(d.undone_at),
                )
                for d in sentence.decisions
            ]  # fmt: skip
        return insert_rows(
            Decision,
            "project_id changeset_id sentence_id author_id markup edits through labels_version"
            " comment example created_at undone_at",
            rows,
        )

    def _insert_comments(self, sentences: dict[int, NewSentence], decision_ids: list[int]) -> None:
        db_time = self._db_time
        rows, remaining = [], iter(decision_ids)
        for pk, sentence in sentences.items():
            ids_by_number = [None, *islice(remaining, len(sentence.decisions))]
            rows += [
                (
                    self.project.pk, pk, c.author_id, c.text, c.is_flag, db_time(c.created_at),
                    db_time(c.answered_at), c.answered_by_id, c.reply,
                    ids_by_number[c.decision_number or 0],
                )
                for c in sentence.comments
            ]  # fmt: skip
        insert_rows(
            Comment,
            "project_id sentence_id author_id text is_flag created_at answered_at answered_by_id"
            " reply decision_id",
            rows,
        )


def _structs_to_json(structs: object | None) -> str | None:
    return None if structs is None else msgspec.json.encode(structs).decode()
