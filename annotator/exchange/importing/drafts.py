"""Documents as they would be stored, made from a file's records."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from annotator.corpus.hashes import document_digest
from annotator.exchange.importing.origins import Origin, split_for
from nermodels.formats.report import Place
from nermodels.formats.source import Located
from nermodels.records import Record
from nermodels.sentences import split_sentences

#: `start, end, label name`, and for a suggestion its confidence.
Spans = Sequence[Sequence[Any]]
#: Metadata that has a column of its own.
_STRUCTURE = ("document", "role", "split", "source")


@dataclass(slots=True)
class Part:
    """A sentence, or a labelled record of any length."""

    text: str
    offset: int = 0
    role: str = ""
    #: By their author's name.
    annotations: dict[str, Spans] = field(default_factory=dict)
    suggestions: Spans = ()
    #: For each author who lacked some labels, the file's names for those.
    unknown: dict[str, Sequence[str]] = field(default_factory=dict)
    #: Its record's `id` and metadata, where they are not the document's.
    meta: dict[str, Any] | None = None
    #: Set if the project already has it.
    id: int = 0


@dataclass(slots=True)
class Draft:
    parts: list[Part]
    split: str | None
    name: str = ""
    source: str = ""
    meta: dict[str, Any] = field(default_factory=dict)
    digest: int = 0

    def set_parts(self, parts: list[Part]) -> None:
        self.parts = parts
        self.digest = document_digest([part.text for part in parts])

    @property
    def authors(self) -> set[str]:
        return {author for part in self.parts for author in part.annotations}

    @property
    def is_raw(self) -> bool:
        return not any(part.annotations or part.suggestions for part in self.parts)


def squeezed(text: str) -> str:
    return "".join(text.split())


def to_drafts(
    records: Iterable[Located], origin: Origin, *, keep_whole: bool
) -> Iterator[tuple[Place, Draft]]:
    """Neighbouring records are one document if they say so, or are answers to the same text."""
    group: list[Record] = []
    first = Place()
    for place, record in records:
        if group and not _continues(group[-1], record, origin):
            yield first, _draft(group, origin, keep_whole)
            group = []
        if not group:
            first = place
        group.append(record)
    if group:
        yield first, _draft(group, origin, keep_whole)


def _continues(last: Record, record: Record, origin: Origin) -> bool:
    if (document := record.meta.get("document")) is not None:
        before, now = last.meta.get("split"), record.meta.get("split")
        crosses = now not in (None, before) and split_for(origin, now) != split_for(origin, before)
        return document == last.meta.get("document") and not crosses
    return record.text == last.text and record.annotator != last.annotator


def _draft(records: list[Record], origin: Origin, keep_whole: bool) -> Draft:
    first = records[0]
    draft = Draft(
        [],
        split_for(origin, first.meta.get("split")),
        _name(first),
        str(first.meta.get("source") or origin.source),
        _columns(first),
    )
    parts: list[Part] = []
    for record in records:
        role = str(record.meta.get("role") or "")[:20]
        meta = None if record is first else _own_meta(record, draft)
        if record.spans is None and not record.suggestions and not keep_whole:
            cuts = split_sentences(record.text)
            parts += [Part(record.text[start:end], start, role, meta=meta) for start, end in cuts]
            continue
        author = (record.annotator or origin.author)[:255]
        same = parts and parts[-1].text == record.text and author not in parts[-1].annotations
        if not same:
            parts.append(Part(record.text, 0, role, meta=meta))
        if record.spans is not None:
            parts[-1].annotations[author] = record.spans
            if record.unknown_labels:
                parts[-1].unknown[author] = list(record.unknown_labels)
        if record.suggestions:
            parts[-1].suggestions = [each[:4] for each in record.suggestions]
    draft.set_parts(parts)
    return draft


def _name(record: Record) -> str:
    return "" if record.id is None else str(record.id)


def _columns(record: Record) -> dict[str, Any]:
    return record.meta and {k: value for k, value in record.meta.items() if k not in _STRUCTURE}


def _own_meta(record: Record, draft: Draft) -> dict[str, Any] | None:
    name, columns, source = _name(record), _columns(record), record.meta.get("source")
    if source and str(source) != draft.source:
        columns = columns | {"source": str(source)}
    return None if (name, columns) == (draft.name, draft.meta) else {"id": name} | columns
