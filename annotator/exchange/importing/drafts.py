"""Documents as they would be stored, made from a file's records."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from annotator.corpus.hashes import text_digest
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
    #: Set if the project already has it.
    id: int = 0


@dataclass(slots=True)
class Draft:
    parts: list[Part]
    split: str | None
    name: str = ""
    source: str = ""
    meta: dict[str, Any] = field(default_factory=dict)
    #: Of its text without white space, which files of the same text often differ in.
    digest: int = 0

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
        if group and not _continues(group[-1], record):
            yield first, _draft(group, origin, keep_whole)
            group = []
        if not group:
            first = place
        group.append(record)
    if group:
        yield first, _draft(group, origin, keep_whole)


def _continues(last: Record, record: Record) -> bool:
    if (document := record.meta.get("document")) is not None:
        return bool(document == last.meta.get("document"))
    return record.text == last.text and record.annotator != last.annotator


def _draft(records: list[Record], origin: Origin, keep_whole: bool) -> Draft:
    parts: list[Part] = []
    for record in records:
        role = str(record.meta.get("role") or "")[:20]
        if record.spans is None and not record.suggestions and not keep_whole:
            cuts = split_sentences(record.text)
            parts += [Part(record.text[start:end], start, role) for start, end in cuts]
            continue
        author = (record.annotator or origin.author)[:255]
        same = parts and parts[-1].text == record.text and author not in parts[-1].annotations
        if not same:
            parts.append(Part(record.text, 0, role))
        if record.spans is not None:
            parts[-1].annotations[author] = record.spans
            if record.unknown_labels:
                parts[-1].unknown[author] = list(record.unknown_labels)
        if record.suggestions:
            parts[-1].suggestions = [each[:4] for each in record.suggestions]
    first = records[0]
    return Draft(
        parts,
        split_for(origin, first.meta.get("split")),
        "" if first.id is None else str(first.id),
        str(first.meta.get("source") or origin.source),
        first.meta and {key: value for key, value in first.meta.items() if key not in _STRUCTURE},
        text_digest(squeezed("".join([part.text for part in parts]))),
    )
