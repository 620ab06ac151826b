"""A project in memory. It is told a sentence's spans only after it has made its suggestions."""

import random
from collections.abc import Iterator, Sequence
from typing import Literal

from nermodels import selection
from nermodels.metrics.counts import Counts, count_spans
from nermodels.records import Record
from nermodels.spans import Span, Suggestion
from nermodels.suggestions import retraining
from nermodels.suggestions.combine import average, suggest
from nermodels.suggestions.lexicon import LiveLexicon
from nermodels.suggestions.retraining import Tier
from nermodels.taggers.base import Tagger
from nermodels.taggers.registry import train

Order = Literal["shuffled", "active"]
HELD_OUT_EVERY = 10


class SimulatedProject:
    def __init__(self, texts: Sequence[str], *, order: Order, model: str | None, seed: int) -> None:
        self.texts, self.order, self.seed = texts, order, seed
        self.names = {Tier.QUICK: retraining.QUICK_MODEL} | ({Tier.MAIN: model} if model else {})
        shuffled = list(range(len(texts)))
        random.Random(seed).shuffle(shuffled)
        self.held_out = dict.fromkeys(shuffled[HELD_OUT_EVERY - 1 :: HELD_OUT_EVERY])
        self.pool = dict.fromkeys(index for index in shuffled if index not in self.held_out)
        self.lexicon = LiveLexicon()
        self.served: dict[Tier, Tagger] = {}
        self.accepted: list[Record] = []
        self.tests: list[Record] = []
        self._trained_on = dict.fromkeys(Tier, 0)
        self._head: list[int] = []

    def queue(self) -> Iterator[int]:
        """Yield the position of each text in turn. `accept` each before asking for the next."""
        unassisted = iter(self.held_out)
        for turn in range(1, len(self.texts) + 1):
            if turn % HELD_OUT_EVERY == 0:
                yield next(unassisted)
                continue
            if self.order == "active" and self.served and not self._head:
                self._order_head()
            yield self._head.pop() if self._head else next(iter(self.pool))

    def candidates(self, texts: Sequence[str]) -> list[list[Suggestion]]:
        readings = [[p.candidates for p in model.predict(texts)] for model in self.served.values()]
        return [average([each[index] for each in readings]) for index in range(len(texts))]

    def suggest(self, index: int) -> list[Suggestion]:
        text = self.texts[index]
        return suggest(text, self.candidates([text])[0] if self.served else None, self.lexicon)

    def accept(self, index: int, spans: Sequence[Span]) -> bool:
        """Take in a sentence's spans, and retrain what is due. Return whether anything was."""
        record = Record(self.texts[index], spans)
        if index in self.held_out:
            self.tests.append(record)
            return False
        del self.pool[index]
        self.accepted.append(record)
        self.lexicon.accept([(index, record)])
        due = [
            tier
            for tier, before in self._trained_on.items()
            if tier in self.names
            and self.lexicon.span_count
            and len(self.accepted) - before >= retraining.new_sentences_wanted(tier, before)
        ]
        for tier in due:
            self._retrain(tier)
        return bool(due)

    def _retrain(self, tier: Tier) -> None:
        self._trained_on[tier] = len(self.accepted)
        pool = ((self.texts[index], self.texts[index]) for index in self.pool)
        model = train(
            self.names[tier],
            retraining.training_records(tier, self.accepted),
            unlabelled=retraining.within(pool, retraining.UNLABELLED_CHARACTERS),
            seed=self.seed,
        )
        tests = retraining.scorable(self.tests, (record.text for record in self.accepted))
        rival = retraining.rival_tier(tier, self.served)
        to_beat = _counts(self.served[rival], tests) if rival else None
        if retraining.judge(_counts(model, tests), to_beat, same_tier=rival == tier).serves:
            self.served[tier] = model
            if tier == Tier.QUICK:
                self._head = []

    def _order_head(self) -> None:
        pool = ((index, self.texts[index]) for index in self.pool)
        window = retraining.within(pool, selection.WINDOW_CHARACTERS)
        texts = [self.texts[index] for index in window]
        predictions = list(self.served[Tier.QUICK].predict(texts))
        chosen = selection.choose(texts, predictions, self.accepted)
        self._head = [window[position] for position in reversed(chosen)]
        for index in window:  # the next window looks at other sentences
            self.pool[index] = self.pool.pop(index)


def _counts(model: Tagger, records: Sequence[Record]) -> Counts:
    predictions = model.predict(record.text for record in records)
    return count_spans(records, ([s.span for s in p.spans] for p in predictions))
