"""The suggesters that run in the caller's process, apart from the `LiveLexicon` itself."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from nermodels.suggestions.combine import choose_spans
from nermodels.suggestions.lexicon import LiveLexicon, find_terms
from nermodels.suggestions.proposals import (
    Candidate,
    Proposal,
    SuggesterId,
    SuggesterKind,
    suggestions_to_candidates,
)
from nermodels.taggers.base import Tagger


class TermListSuggester:
    """Proposes every listed term wherever it occurs."""

    # People know the lists as part of the lexicon.
    suggester_id = SuggesterId(SuggesterKind.TERM_LIST, LiveLexicon.suggester_id.name)

    def __init__(self, label_by_term: Mapping[str, str]) -> None:
        self._label_by_term = label_by_term
        self._lengths: defaultdict[str, set[int]] = defaultdict(set)
        for term in label_by_term:
            self._lengths[term[0]].add(len(term))

    def propose(self, texts: Sequence[str]) -> Iterator[Proposal]:
        labels = self._label_by_term
        for text in texts:
            found = find_terms(text, labels, self._lengths)
            candidates = [Candidate(start, end, labels[text[start:end]]) for start, end in found]
            yield Proposal(self.suggester_id, candidates)


class OwnTermsSuggester:
    """Proposes what a lexicon of one person's unaccepted answers would suggest by itself."""

    suggester_id = SuggesterId(SuggesterKind.OWN, "own")

    def __init__(self, lexicon: LiveLexicon) -> None:
        self.lexicon = lexicon

    def propose(self, texts: Sequence[str]) -> Iterator[Proposal]:
        for text in texts:
            chosen = []
            if matched := list(self.lexicon.matches(text)):
                chosen = choose_spans(text, self.lexicon, predicted=None, matched=matched)
            candidates = [Candidate(s.start, s.end, s.label, s.confidence) for s in chosen]
            yield Proposal(self.suggester_id, candidates)


@dataclass(frozen=True)
class TaggerSuggester:
    """Proposes every span that a trained model thinks possible."""

    tagger: Tagger
    version: int

    def propose(self, texts: Sequence[str]) -> Iterator[Proposal]:
        suggester_id = SuggesterId(SuggesterKind.MODEL, self.tagger.name, self.version)
        for prediction in self.tagger.predict(texts):
            yield Proposal(suggester_id, suggestions_to_candidates(prediction.candidates))
