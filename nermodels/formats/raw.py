"""What a reader gives: a record as its file has it, before any check or repair."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from nermodels.formats.report import Place
from nermodels.markup import Markup, Relation
from nermodels.records import Record
from nermodels.spans import Span, Suggestion


@dataclass(slots=True)
class RawRecord:
    """Has the fields of `Record`, but the parts of its markup in place of the whole.

    `Markup` would sort the spans, and the file's order decides which stays when they are flattened.
    """

    text: str
    #: They may repeat or lie outside the text until `check_record` has seen them.
    spans: Sequence[Span] | None = None
    id: str | int | None = None
    annotator: str | None = None
    meta: dict[str, Any] = field(default_factory=dict)
    suggestions: Sequence[Suggestion] = ()
    unknown_labels: frozenset[str] = frozenset()
    model: str | None = None
    #: They index `spans` in the file's order. Like `categories`, they count only beside `spans`.
    relations: Sequence[Relation] = ()
    categories: frozenset[str] = frozenset()

    def unlabel(self) -> None:
        self.spans, self.relations, self.categories = None, (), frozenset()

    def count_layers(self) -> int:
        """How many attributes, codes, relations and categories it has."""
        of_spans = sum(len(span.attributes) + len(span.codes) for span in self.spans or ())
        return of_spans + len(self.relations) + len(self.categories)

    def to_record(self) -> Record:
        return Record(
            self.text,
            None if self.spans is None else Markup(self.spans, self.relations, self.categories),
            self.id,
            self.annotator,
            self.meta,
            self.suggestions,
            self.unknown_labels,
            self.model,
        )


#: Records with the same place belong to one document.
RawLocated = tuple[Place, RawRecord]


def span_to_suggestion(span: Span, *, source: str, confidence: float = 1.0) -> Suggestion:
    return Suggestion(span.start, span.end, span.label, confidence, source)
