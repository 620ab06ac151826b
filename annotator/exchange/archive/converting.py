"""Checking an archive's rows, and giving them this installation's ids of labels and authors."""

from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import Any, NoReturn

from annotator.bulk import as_json
from annotator.exchange.archive import schema
from annotator.exchange.archive.markup import MarkupConverter
from annotator.labelling.intake import (
    NewAnnotation,
    NewComment,
    NewDecision,
    NewDocument,
    NewSentence,
)
from annotator.projects.models import Project
from nermodels.markup import Markup
from nermodels.messages import UserError
from nermodels.spans import Span
from nermodels.suggestions.proposals import Candidate, SuggestedSpan, SuggesterId


class _NewIds(dict[int, int]):
    """From the archive's ids to those of the rows that were made from its header, in its order."""

    def __init__(self, archived: Iterable[schema.Label | schema.Author], made: Any) -> None:
        new_ids = made.order_by("id").values_list("pk", flat=True)
        super().__init__(zip((each.id for each in archived), new_ids, strict=True))

    def __missing__(self, old: int) -> NoReturn:
        raise UserError(f"no label or author has the id {old}.", f"编号 {old} 不存在。")


class RowConverter:
    """Each method raises a `UserError` for a row that cannot be stored."""

    def __init__(self, project: Project, header: schema.Header) -> None:
        self._label_ids = _NewIds(header.labels, project.all_labels)
        self._marks = MarkupConverter(header.labels, self._label_ids)
        self._author_ids = _NewIds(header.authors, project.author_set)

    def document(self, row: schema.Document, sentences: Sequence[NewSentence]) -> NewDocument:
        return NewDocument(
            sentences, row.name, row.source, _checked_meta(row.meta), digest=row.digest
        )

    def sentence(self, row: schema.Sentence) -> NewSentence:
        text = row.text
        return NewSentence(
            text,
            row.offset,
            row.role,
            annotations=[self._annotation(each, text) for each in row.annotations],
            suggestions=self._suggestions(row.suggestions, text) if row.suggestions else (),
            meta=_checked_meta(row.meta),
            split=row.split,
            needed=row.needed,
            is_check=row.is_check,
            review_waived=row.review_waived,
            accepted_at=_checked_time(row.accepted_at),
            decisions=[self._decision(each, text) for each in row.decisions],
            comments=[self._comment(each, len(row.decisions)) for each in row.comments],
            exposed_authors=[self._author_ids[author] for author in set(row.informed)],
        )

    def _annotation(self, row: schema.Annotation, text: str) -> NewAnnotation:
        return NewAnnotation(
            self._author_ids[row.author],
            self._marks.markup(row.spans, text),
            is_trusted=row.is_trusted,
            labels_version=row.labels_version,
            repeats=row.repeats,
            is_imported=row.imported,
            round=row.round,
            guidelines_version=row.guidelines_version,
            created_at=_checked_time(row.created_at),
            suggested=None if row.suggested is None else self._suggested(row.suggested),
            seconds=row.seconds,
            is_check=row.is_check,
            is_independent=row.is_independent,
            edits=None if row.edits is None else self._marks.edits(row.edits, text),
            is_completion=row.is_completion,
            in_pass=row.in_pass,
        )

    def _decision(self, row: schema.Decision, text: str) -> NewDecision:
        if row.spans is None and not (row.edits and row.in_bulk):
            raise UserError("a decision has no spans.", "裁定中没有标注。")
        return NewDecision(
            author_id=self._author_ids[row.author],
            markup=None if row.spans is None else self._marks.markup(row.spans, text),
            edits=None if row.edits is None else self._marks.edits(row.edits, text),
            after=row.after,
            is_bulk_fix=row.in_bulk,
            labels_version=row.labels_version,
            comment=row.comment,
            example=row.example,
            created_at=_checked_time(row.created_at),
            undone_at=_checked_time(row.undone_at),
        )

    def _comment(self, row: schema.Comment, decision_count: int) -> NewComment:
        if (row.decision or 0) > decision_count:
            raise UserError("a flag's decision is missing.", "缺少答复标记的裁定。")
        return NewComment(
            author_id=self._author_ids[row.author],
            text=row.text,
            is_flag=row.is_flag,
            created_at=_checked_time(row.created_at),
            answered_at=_checked_time(row.answered_at),
            answered_by_id=None if row.answered_by is None else self._author_ids[row.answered_by],
            reply=row.reply,
            decision_number=row.decision,
        )

    def _suggestions(self, rows: Sequence[schema.Suggestion], text: str) -> list[Candidate[int]]:
        self._marks.check(Markup([Span(row.start, row.end, row.label) for row in rows]), text)
        return [
            Candidate(
                row.start, row.end, self._label_ids[row.label], min(max(row.confidence, 0), 1)
            )
            for row in sorted(rows, key=lambda row: row.start)
        ]

    def _suggested(self, rows: Sequence[schema.Suggested]) -> list[SuggestedSpan[int]]:
        """What a browser says that it showed is not checked on saving, so it is not here either."""
        return [
            SuggestedSpan(
                row.start,
                row.end,
                self._label_ids[row.label],
                row.confidence,
                SuggesterId.from_source(row.source),
            )
            for row in rows
            if row.label in self._label_ids
        ]


def _checked_time[Moment: (datetime, datetime | None)](moment: Moment) -> Moment:
    if moment and not 1971 <= moment.year <= 2999:
        raise UserError(f"the date {moment.date()} is impossible.", f"日期 {moment.date()} 有误。")
    return moment


def _checked_meta(meta: dict[str, Any] | None) -> dict[str, Any] | None:
    try:
        as_json(meta)
    except TypeError as error:  # such as an integer of more than 64 bits
        raise UserError(str(error), str(error)) from error
    return meta
