"""The unit that every format reads and writes, and that every model learns from."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from nermodels.markup import Markup
from nermodels.spans import Span, Suggestion


@dataclass(slots=True)
class Record:
    text: str
    #: None is "not labelled"; `Markup()` is "has nothing to mark".
    markup: Markup[str] | None = None
    id: str | int | None = None
    annotator: str | None = None
    #: `meta["source"]` names the site or collection that scores are broken down by.
    meta: dict[str, Any] = field(default_factory=dict)
    suggestions: Sequence[Suggestion] = ()
    #: Labels that did not exist when this was labelled, so their absence here means nothing.
    unknown_labels: frozenset[str] = frozenset()
    #: The model that made `suggestions`. It marks a prediction even where nothing was found.
    model: str | None = None

    @property
    def spans(self) -> list[Span] | None:
        """The spans of its markup, in text order."""
        return None if self.markup is None else list(self.markup.spans)

    def flat(self) -> Record:
        """With its outer spans and no other layer, which is what taggers and lexicons learn."""
        if self.markup is None or not self.markup.layers():
            return self
        return replace(self, markup=self.markup.flat())
