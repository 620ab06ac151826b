"""Grouping a file's records into documents and sentences, as the project would store them."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from msgspec import Struct

from annotator.exchange.importing.file_defaults import FileDefaults
from nermodels.digests import document_digest
from nermodels.formats.report import Place
from nermodels.formats.source import Located
from nermodels.markup import Markup
from nermodels.records import Record
from nermodels.sentences import split_sentences
from nermodels.suggestions.proposals import (
    Candidate,
    suggestions_to_candidates,
)

#: The keys of a record's metadata that have columns of their own.
_COLUMN_KEYS = ("document", "role", "split", "source")


class ImportSentence(Struct, array_like=True, gc=False):
    """A sentence, or a labelled record of any length."""

    text: str
    offset: int = 0
    role: str = ""
    #: By their author's name.
    annotations: dict[str, Markup[str]] = {}
    suggestions: Sequence[Candidate[str]] = ()
    #: For each author who could not use some labels, the file's names for those.
    unknown_labels: dict[str, Sequence[str]] = {}
    #: Its record's `id` and metadata, where they are not the document's.
    meta: dict[str, Any] | None = None
    #: Its id if the project has it already, and otherwise 0.
    id: int = 0


class ImportDocument(Struct, array_like=True, gc=False):
    """A document from a file, or one of the project's that a file is compared with."""

    sentences: list[ImportSentence]
    split: str | None
    name: str = ""
    source: str = ""
    meta: dict[str, Any] = {}
    digest: int = 0

    def set_sentences(self, sentences: list[ImportSentence]) -> None:
        self.sentences = sentences
        self.digest = document_digest([sentence.text for sentence in sentences])

    @property
    def authors(self) -> set[str]:
        return {author for sentence in self.sentences for author in sentence.annotations}

    @property
    def is_text_only(self) -> bool:
        return not any(each.annotations or each.suggestions for each in self.sentences)

    @property
    def is_stored(self) -> bool:
        return bool(self.sentences[0].id)


def without_white_space(text: str) -> str:
    return "".join(text.split())


def records_to_documents(
    records: Iterable[Located], defaults: FileDefaults, *, keep_whole: bool
) -> Iterator[tuple[Place, ImportDocument]]:
    """Each comes with its first record's place. With `keep_whole`, no text is split."""
    group: list[Record] = []
    first = Place()
    for place, record in records:
        if group and not _same_document(group[-1], record, defaults):
            yield first, _document(group, defaults, keep_whole)
            group = []
        if not group:
            first = place
        group.append(record)
    if group:
        yield first, _document(group, defaults, keep_whole)


def _same_document(last: Record, record: Record, defaults: FileDefaults) -> bool:
    """Neighbouring records are one document if they say so, or are two answers to one text."""
    if (document := record.meta.get("document")) is not None:
        before, now = last.meta.get("split"), record.meta.get("split")
        crosses_splits = now not in (None, before) and (
            defaults.split_for(now) != defaults.split_for(before)
        )
        return document == last.meta.get("document") and not crosses_splits
    return record.text == last.text and record.annotator != last.annotator


def _document(records: list[Record], defaults: FileDefaults, keep_whole: bool) -> ImportDocument:
    first = records[0]
    document = ImportDocument(
        [],
        defaults.split_for(first.meta.get("split")),
        _name(first),
        str(first.meta.get("source") or defaults.source),
        _other_meta(first),
    )
    sentences: list[ImportSentence] = []
    for record in records:
        text, role = record.text, str(record.meta.get("role") or "")[:20]
        meta = None if record is first else _sentence_meta(record, document)
        if record.markup is None and not record.suggestions and not keep_whole:
            sentences += [
                ImportSentence(text[start:end], start, role, meta=meta)
                for start, end in split_sentences(text)
            ]
            continue
        author = defaults.author_of(record)
        if not sentences or sentences[-1].text != text or author in sentences[-1].annotations:
            sentences.append(ImportSentence(text, 0, role, meta=meta))
        if record.markup is not None:
            sentences[-1].annotations[author] = record.markup
            if record.unknown_labels:
                sentences[-1].unknown_labels[author] = list(record.unknown_labels)
        if record.suggestions:
            sentences[-1].suggestions = suggestions_to_candidates(record.suggestions)
    document.set_sentences(sentences)
    return document


def _name(record: Record) -> str:
    return "" if record.id is None else str(record.id)


def _other_meta(record: Record) -> dict[str, Any]:
    return record.meta and {k: value for k, value in record.meta.items() if k not in _COLUMN_KEYS}


def _sentence_meta(record: Record, document: ImportDocument) -> dict[str, Any] | None:
    name, meta, source = _name(record), _other_meta(record), record.meta.get("source")
    if source and str(source) != document.source:
        meta = meta | {"source": str(source)}
    return None if (name, meta) == (document.name, document.meta) else {"id": name} | meta
