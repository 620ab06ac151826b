"""A lexicon that learns from each accepted sentence at once, and remembers rejections.

It keeps the sentences themselves, not counts, so that it can say of any string, even one that only
a model proposed, how people labelled it each time, and which characters stood around it.
"""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Container, Hashable, Iterable, Iterator, Mapping, Sequence
from enum import IntEnum
from typing import NamedTuple

from nermodels.records import Record
from nermodels.spans import Span
from nermodels.suggestions.proposals import Candidate, Proposal, SuggesterId, SuggesterKind
from nermodels.words import is_whole

#: Older text is forgotten, which bounds time and memory. The models still know it.
REMEMBERED_CHARACTERS = 200_000
REMEMBERED_MENTIONS = 100
#: How many characters on each side of a mention are compared.
CONTEXT = 4
#: How many strings' mentions are kept, to save searching for them again.
_CACHED_TERMS = 2000
_BREAK = "\0"


class Outcome(IntEnum):
    """What became of a string in one accepted sentence."""

    LABELLED = 0
    INSIDE = 1  #: part of a longer span
    CUT = 2  #: some of it is in a span that has other offsets
    REJECTED = 3


class Mention(NamedTuple):
    outcome: Outcome
    label: str | None
    before: str  #: the characters before it, nearest first
    after: str
    unknown_labels: frozenset[str]


def context_of(text: str, start: int, end: int) -> tuple[str, str]:
    return text[max(0, start - CONTEXT) : start][::-1] + _BREAK, text[end : end + CONTEXT] + _BREAK


def find_terms(
    text: str, terms: Container[str], lengths: Mapping[str, set[int]]
) -> Iterator[tuple[int, int]]:
    """The extent of each term that is a whole word of the text, overlapping ones too.

    `lengths` has the terms' lengths by their first character. Unlike an automaton, such an index
    can take a new term without being built again.
    """
    for start, first in enumerate(text if lengths else ""):
        for length in lengths.get(first, ()):
            end = start + length
            if text[start:end] in terms and end <= len(text) and is_whole(text, start, end):
                yield start, end


class LiveLexicon:
    suggester_id = SuggesterId(SuggesterKind.LEXICON, "lexicon")

    def __init__(self) -> None:
        self._accepted: dict[Hashable, Record] = {}
        self._rebuild()

    def accept(self, changes: Iterable[tuple[Hashable, Record | None]]) -> None:
        """Learn sentences by key. A known key replaces the earlier answer; None withdraws it."""
        added, revised = [], False
        for key, given in changes:
            record = given and given.flat()
            if self._accepted.get(key) == record:
                continue
            revised |= self._accepted.pop(key, None) is not None
            if record is not None:
                self._accepted[key] = record
                added.append(record)
        size = len(self._text) + sum(len(record.text) for record in added)
        if revised or size > 1.25 * REMEMBERED_CHARACTERS:
            self._rebuild()
        else:
            self._extend(added)

    def matches(self, text: str) -> Iterator[Span]:
        """Every known term in the text under each of its labels, overlapping ones too."""
        for start, end in find_terms(text, self._labels, self._lengths):
            for label in sorted(self._labels[text[start:end]]):
                yield Span(start, end, label)

    def propose(self, texts: Sequence[str]) -> Iterator[Proposal]:
        """Its `matches`. How likely each is, `combine` judges from the term's `mentions`."""
        for text in texts:
            candidates = [Candidate(s.start, s.end, s.label) for s in self.matches(text)]
            yield Proposal(self.suggester_id, candidates)

    def mentions(self, term: str) -> list[Mention]:
        """The latest places where the string occurs, oldest first."""
        searched, known = self._mentions.get(term, (0, []))
        if searched < len(self._text):
            found: list[Mention] = []
            at = len(self._text)
            while len(found) < REMEMBERED_MENTIONS:
                at = self._text.rfind(term, searched, at)
                if at < 0:
                    break
                if is_whole(self._text, at, at + len(term)):
                    found.append(self._mention(at, len(term)))
            known = (known + found[::-1])[-REMEMBERED_MENTIONS:]
            if len(self._mentions) > _CACHED_TERMS:
                del self._mentions[next(iter(self._mentions))]
            self._mentions[term] = len(self._text), known
        return known

    def is_undisputed(self, term: str, label: str) -> bool:
        """Whether each mention had this label, lay within a longer span, or predates the label."""
        return all(
            mention.label == label
            or mention.outcome == Outcome.INSIDE
            or label in mention.unknown_labels
            for mention in self.mentions(term)
        )

    def _mention(self, at: int, length: int) -> Mention:
        index = bisect_right(self._offsets, at) - 1
        record, start = self._records[index], at - self._offsets[index]
        end = start + length
        outcome, label = Outcome.REJECTED, None
        for span in record.markup.spans if record.markup else ():
            if span.start < end and start < span.end:
                if span.start == start and span.end == end:
                    outcome, label = Outcome.LABELLED, span.label
                else:
                    outcome = (
                        Outcome.INSIDE if span.start <= start and end <= span.end else Outcome.CUT
                    )
                break
        return Mention(outcome, label, *context_of(record.text, start, end), record.unknown_labels)

    def _rebuild(self) -> None:
        size = 0
        for key, record in reversed(list(self._accepted.items())):
            if size > REMEMBERED_CHARACTERS:
                del self._accepted[key]
            size += len(record.text) + 1
        self._text = ""
        self._records: list[Record] = []
        self._offsets: list[int] = []
        self._labels: defaultdict[str, set[str]] = defaultdict(set)
        self._lengths: defaultdict[str, set[int]] = defaultdict(set)
        self._mentions: dict[str, tuple[int, list[Mention]]] = {}
        self.span_count = 0
        self._extend(list(self._accepted.values()))

    def _extend(self, records: list[Record]) -> None:
        offset = len(self._text)
        for record in records:
            self._records.append(record)
            self._offsets.append(offset)
            offset += len(record.text) + 1
            for span in record.spans or ():
                self._labels[record.text[span.start : span.end]].add(span.label)
                self._lengths[record.text[span.start]].add(span.end - span.start)
                self.span_count += 1
        self._text += "".join(record.text + _BREAK for record in records)
