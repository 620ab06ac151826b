"""The unit that every format reads and writes, and that every model learns from."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from nermodels.spans import Span, Suggestion


@dataclass(slots=True)
class Record:
    text: str
    #: In text order and never overlapping. None is "not labelled"; empty is "has no entity".
    spans: Sequence[Span] | None = None
    id: str | int | None = None
    annotator: str | None = None
    #: `meta["source"]` names the site or collection that scores are broken down by.
    meta: dict[str, Any] = field(default_factory=dict)
    suggestions: Sequence[Suggestion] = ()
    #: Labels that did not exist when this was labelled, so their absence here means nothing.
    unknown_labels: frozenset[str] = frozenset()
    #: The model that made `suggestions`. It marks a prediction even where nothing was found.
    model: str | None = None
