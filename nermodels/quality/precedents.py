"""What a team did elsewhere with a term, and with the characters at its edges."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from math import log1p

from ahocorasick_rs import AhoCorasick, Implementation

from nermodels.quality.logistic import Features
from nermodels.quality.responses import Response, Votes
from nermodels.spans import Span
from nermodels.words import is_whole


class Precedents:
    def __init__(self, history: Sequence[Votes] = ()) -> None:
        self._history = history
        self._known = {votes.identity for votes in history}
        self._terms: dict[str, Counter[Response | str]] = {}
        self._edges = Counter(edge for votes in history for edge in _edges(votes))
        self._look_up(votes.text[s.start : s.end] for votes in history for s in votes.counts)

    def describe(self, votes: Votes, spans: Sequence[Span]) -> Iterator[Features]:
        """Each span's features. If these votes are in the history, they are no precedent."""
        text, is_known = votes.text, votes.identity in self._known
        self._look_up(text[span.start : span.end] for span in spans)
        own_edges = Counter(_edges(votes) if is_known and spans else ())
        for span in spans:
            treated = self._terms[text[span.start : span.end]]
            if is_known:
                treated = treated - Counter(votes.treatments(span.start, span.end))
            edges = {
                name: log1p(self._edges[edge] - own_edges[edge])
                for name, edge in _edges_of(text, span).items()
            }
            yield _term_features(treated, span.label) | edges

    def _look_up(self, terms: Iterable[str]) -> None:
        """Count the treatments of any of these that are new, in one pass over the history."""
        new = {term: Counter[Response | str]() for term in set(terms).difference(self._terms)}
        if not new:
            return
        # `TermMatcher` folds case and width, but `AIDS` is no precedent for `aids`.
        matcher = AhoCorasick(list(new), implementation=Implementation.NoncontiguousNFA)
        for votes in self._history:
            for _, start, end in matcher.find_matches_as_indexes(votes.text, overlapping=True):
                if is_whole(votes.text, start, end):
                    new[votes.text[start:end]].update(votes.treatments(start, end))
        self._terms.update(new)


def _term_features(treated: Counter[Response | str], label: str) -> Features:
    counts = {
        "alike": treated[label],
        "other label": sum(
            n for key, n in treated.items() if isinstance(key, str) and key != label
        ),
        "shorter": treated[Response.SHORTER],
        "longer": treated[Response.LONGER],
        "silent": treated[Response.SILENT] + treated[Response.BLANK],
    }
    features = {"new": float(not treated[label])}
    for name, count in counts.items():
        features[f"count {name}"] = log1p(count)
        features[f"share {name}"] = count / (treated.total() + 1)
    return features


def _edges_of(text: str, span: Span) -> dict[str, tuple[str, ...]]:
    """The counts that bear on a span whose term is new: does a span end like this, or run on?"""
    first, last = text[span.start], text[span.end - 1]
    return {
        "first alike": ("first", first, span.label),
        "first": ("first", first),
        "last alike": ("last", last, span.label),
        "last": ("last", last),
        "first inside": ("not first", first),
        "last inside": ("not last", last),
        "start joined": ("joined", text[max(0, span.start - 1) : span.start] + first),
        "end joined": ("joined", last + text[span.end : span.end + 1]),
    }


def _edges(votes: Votes) -> Iterator[tuple[str, ...]]:
    for span in votes.counts.elements():
        term = votes.text[span.start : span.end]
        for side, character in (("first", term[0]), ("last", term[-1])):
            yield from ((side, character), (side, character, span.label))
        for a, b in pairwise(term):
            yield from (("not last", a), ("not first", b), ("joined", a + b))
