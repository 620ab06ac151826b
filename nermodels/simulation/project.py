"""A project in memory, run by the site's rules. It learns a text's markup only once accepted."""

import random
from collections.abc import Iterator, Sequence
from typing import Literal

from nermodels import selection
from nermodels.digests import document_digest
from nermodels.markup import Markup
from nermodels.metrics.counts import Counts, count_spans
from nermodels.records import Record
from nermodels.suggestions import gate, retraining
from nermodels.suggestions.combine import combine
from nermodels.suggestions.held_out import is_held_out, is_held_out_turn
from nermodels.suggestions.lexicon import LiveLexicon
from nermodels.suggestions.proposals import Proposal, SuggestedSpan, gather_proposals
from nermodels.suggestions.retraining import Tier, WaitsFor
from nermodels.suggestions.suggesters import TaggerSuggester
from nermodels.taggers.base import Tagger
from nermodels.training.train import train

Order = Literal["shuffled", "active"]


class SimulatedProject:
    """Each text is one document, and is named by its index in `texts`."""

    def __init__(self, texts: Sequence[str], *, order: Order, model: str | None, seed: int) -> None:
        self.texts, self.order, self.seed = texts, order, seed
        self.model_names = {Tier.QUICK: retraining.QUICK_MODEL}
        if model:
            self.model_names[Tier.MAIN] = model
        self.held_out: set[int] = set()
        for index, text in enumerate(texts):
            if is_held_out(document_digest([text]), len(self.held_out)):
                self.held_out.add(index)
        self._shuffled = list(range(len(texts)))
        random.Random(seed).shuffle(self._shuffled)
        #: The unlabelled texts that are not held out, as an ordered set.
        self._pool = dict.fromkeys(i for i in self._shuffled if i not in self.held_out)
        self.lexicon = LiveLexicon()
        self.served: dict[Tier, TaggerSuggester] = {}
        self.training_records: list[Record] = []
        self._held_out_records: list[Record] = []
        self._trained_on = dict.fromkeys(Tier, 0)
        self._versions = 0
        #: Active order's choice, best last, and the model that made it.
        self._ranked: list[int] = []
        self._ranked_by: TaggerSuggester | None = None

    def queue(self) -> Iterator[int]:
        """Yield the index of each text in turn. `accept` each before asking for the next."""
        held_out = [index for index in reversed(self._shuffled) if index in self.held_out]
        for turn in range(1, len(self.texts) + 1):
            if held_out and (is_held_out_turn(turn) or not self._pool):
                yield held_out.pop()
                continue
            if self.order == "active":
                self._rank_if_due()
            yield self._ranked.pop() if self._ranked else next(iter(self._pool))

    def model_proposals(self, texts: Sequence[str]) -> list[list[Proposal]]:
        return gather_proposals(self.served.values(), texts)

    def suggest(self, index: int) -> list[SuggestedSpan]:
        if index in self.held_out:
            return []
        text = self.texts[index]
        (proposals,) = gather_proposals([*self.served.values(), self.lexicon], [text])
        return combine(text, proposals, self.lexicon)

    def accept(self, index: int, markup: Markup) -> bool:
        """Take in a text's markup, and retrain what is due. Return whether anything was."""
        record = Record(self.texts[index], markup)
        if index in self.held_out:
            self._held_out_records.append(record)
            return False
        del self._pool[index]
        self.training_records.append(record)
        self.lexicon.accept([(index, record)])
        due = [tier for tier in self.model_names if self._is_due(tier)]
        for tier in due:
            self._retrain(tier)
        return bool(due)

    def _is_due(self, tier: Tier) -> bool:
        waits_for = retraining.missing_data(
            new=len(self.training_records) - self._trained_on[tier],
            wanted=retraining.new_sentences_wanted(tier, self._trained_on[tier]),
            has_spans=lambda: any(record.spans for record in self.training_records),
        )
        return waits_for == WaitsFor.NOTHING

    def _retrain(self, tier: Tier) -> None:
        self._trained_on[tier] = len(self.training_records)
        self._versions += 1
        tagger = train(
            self.model_names[tier],
            retraining.training_records(tier, self.training_records),
            unlabelled=retraining.unlabelled_texts(tier, (self.texts[i] for i in self._pool)),
            seed=self.seed,
        )
        tests = gate.scorable(self._held_out_records, (r.text for r in self.training_records))
        baseline = gate.baseline_tier(tier, self.served)
        to_beat = _score(self.served[baseline].tagger, tests) if baseline else None
        if gate.run_gate(_score(tagger, tests), to_beat, same_tier=baseline == tier).serves:
            self.served[tier] = TaggerSuggester(tagger, self._versions)

    def _rank_if_due(self) -> None:
        model = self.served.get(Tier.QUICK)
        if model is None or not retraining.is_ranking_due(
            is_new_model=model is not self._ranked_by, ranked_left=lambda: len(self._ranked)
        ):
            return
        pool = ((index, self.texts[index]) for index in self._pool)
        window = retraining.take_characters(pool, selection.WINDOW_CHARACTERS)
        texts = [self.texts[index] for index in window]
        chosen = selection.choose(texts, list(model.tagger.predict(texts)), self.training_records)
        self._ranked, self._ranked_by = [window[at] for at in reversed(chosen)], model
        for index in window:  # moved to the end, so that the next window has other texts
            self._pool[index] = self._pool.pop(index)


def _score(tagger: Tagger, records: Sequence[Record]) -> Counts:
    predictions = tagger.predict(record.text for record in records)
    return count_spans(records, (prediction.markup for prediction in predictions))
