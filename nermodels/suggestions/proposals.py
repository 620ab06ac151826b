"""What a suggester is, what it proposes, and what a person is then shown."""

import re
from collections.abc import Iterable, Mapping, Sequence
from enum import StrEnum
from typing import Protocol, Self

from msgspec import Struct

from nermodels.spans import Span, Suggestion


class SuggesterKind(StrEnum):
    """It decides how `combine` treats a suggester's proposals. The values are stored."""

    LEXICON = "lexicon"
    TERM_LIST = "term_list"
    #: A person's own terms, from work that has not been accepted yet.
    OWN = "own"
    #: The terms of the sentence that a person has just saved. Only the browser proposes these.
    RECENT = "recent"
    MODEL = "model"
    IMPORT = "import"
    #: A requeued sentence's accepted spans, which the first release showed as suggestions.
    ACCEPTED = "accepted"
    #: Whatever a program says that it showed, under a name of its own.
    OTHER = "other"


class SuggesterId(Struct, frozen=True, gc=False, array_like=True):
    """Which of a project's suggesters proposed something."""

    kind: SuggesterKind
    #: What people are told. A suggester's versions share it.
    name: str
    #: A model's version number, or the id of an import's changeset. Otherwise 0.
    version: int = 0

    @property
    def source(self) -> str:
        """The API's `source`, such as "lexicon" or "crf v3". It is for display only."""
        is_numbered = self.kind == SuggesterKind.MODEL and self.version
        return f"{self.name} v{self.version}" if is_numbered else self.name

    @classmethod
    def from_source(cls, source: str) -> Self:
        """For input that has only a `source`: a program's save, or an older browser's or file's."""
        if model := re.fullmatch(r"(\S+) v([1-9][0-9]{0,8})", source):
            return cls(SuggesterKind.MODEL, model[1], int(model[2]))
        return cls(_KIND_OF_SOURCE.get(source, SuggesterKind.OTHER), source)


_KIND_OF_SOURCE = {
    "lexicon": SuggesterKind.LEXICON,
    "own": SuggesterKind.OWN,
    "recent": SuggesterKind.RECENT,
    "import": SuggesterKind.IMPORT,
    "accepted": SuggesterKind.ACCEPTED,
}


class Candidate[L: (str, int) = str](Struct, frozen=True, gc=False, array_like=True):
    """A span that one suggester thinks possible."""

    start: int
    end: int
    label: L
    confidence: float = 1.0

    @property
    def span(self) -> Span[L]:
        return Span(self.start, self.end, self.label)


class SuggestedSpan[L: (str, int) = str](Struct, frozen=True, gc=False, array_like=True):
    """A suggestion as a person is shown it, with the suggester that gets the credit."""

    start: int
    end: int
    label: L
    confidence: float
    suggester: SuggesterId

    @property
    def span(self) -> Span[L]:
        return Span(self.start, self.end, self.label)

    def to_suggestion(self: SuggestedSpan[str]) -> Suggestion:
        """As records hold it, and files are written."""
        return Suggestion(self.start, self.end, self.label, self.confidence, self.suggester.source)

    def with_label[M: (str, int)](self, label: M) -> SuggestedSpan[M]:
        return SuggestedSpan(self.start, self.end, label, self.confidence, self.suggester)


class Proposal[L: (str, int) = str](Struct, frozen=True):
    """All that one suggester proposes for one text. An empty one says that it found nothing."""

    suggester: SuggesterId
    #: These may overlap.
    candidates: Sequence[Candidate[L]]

    def as_suggestions(self) -> list[SuggestedSpan[L]]:
        return [
            SuggestedSpan(each.start, each.end, each.label, each.confidence, self.suggester)
            for each in self.candidates
        ]

    def map_labels[M: (str, int)](self, mapping: Mapping[L, M]) -> Proposal[M]:
        return Proposal(self.suggester, map_candidates(self.candidates, mapping))


def map_candidates[L: (str, int), M: (str, int)](
    candidates: Iterable[Candidate[L]], mapping: Mapping[L, M]
) -> list[Candidate[M]]:
    """A label that `mapping` lacks is left out. Where two become one, their chances add up."""
    mapped: dict[tuple[int, int, M], Candidate[M]] = {}
    for each in candidates:
        if (label := mapping.get(each.label)) is not None:
            confidence = each.confidence
            if twin := mapped.get(key := (each.start, each.end, label)):
                confidence = min(1.0, round(confidence + twin.confidence, 3))
            mapped[key] = Candidate(each.start, each.end, label, confidence)
    return list(mapped.values())


class Suggester[L: (str, int) = str](Protocol):
    """Anything that proposes spans: a lexicon, a term list, a model."""

    def propose(self, texts: Sequence[str]) -> Iterable[Proposal[L]]:
        """Give one proposal for each text, in order."""


def gather_proposals[L: (str, int)](
    suggesters: Iterable[Suggester[L]], texts: Sequence[str]
) -> list[list[Proposal[L]]]:
    """For each text, what each suggester proposes."""
    gathered: list[list[Proposal[L]]] = [[] for _ in texts]
    for suggester in suggesters:
        for proposals, proposal in zip(gathered, suggester.propose(texts), strict=True):
            proposals.append(proposal)
    return gathered


def suggestions_to_candidates(suggestions: Iterable[Suggestion]) -> list[Candidate]:
    """From a tagger's predictions, or those in a file."""
    return [Candidate(s.start, s.end, s.label, s.confidence) for s in suggestions]
