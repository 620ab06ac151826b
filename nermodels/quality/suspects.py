"""Ranking labelled records by how strongly the rest of the corpus contests them.

A model that never saw a record says which spans it might hold. That is weighed with how each
string was labelled elsewhere, by a logistic model of what this corpus's annotators mark. A record
is suspect where one small change would make its spans far likelier. The models are flat, so only
the outer spans are judged, and a fix leaves the rest of the markup as it is.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from math import log, log1p
from random import Random

import nermodels
from nermodels.facts import Fact
from nermodels.markup import Markup, facts_to_markup
from nermodels.messages import UserError
from nermodels.quality.inconsistencies import occurrences
from nermodels.quality.logistic import Features, fit_logistic, predict_logistic
from nermodels.records import Record
from nermodels.spans import Span, overlap
from nermodels.taggers.decoding import FLOOR
from nermodels.taggers.terms import term_matcher

FOLDS = 5
#: More text than this makes a fold's model slower, and hardly better.
MAX_TRAINING_CHARACTERS = 400_000
#: How often people invent a span, or draw one wrongly, for each time that they overlook one.
INVENTED, MISDRAWN = 0.1, 0.5

#: The probability of each span.
Chances = dict[Span, float]
#: A string's treatment is its label, None for unlabelled, or NESTED inside a longer span.
NESTED = ""


@dataclass(frozen=True, slots=True)
class Suspect:
    position: int  #: among the records given
    #: The odds on the fix against the spans as they are, shared out among the record's spans.
    score: float
    #: The fix. Both are empty if nothing seems likelier than what is there.
    remove: tuple[Span, ...] = ()
    add: tuple[Span, ...] = ()

    def fixed(self, markup: Markup) -> Markup:
        """A span that is only redrawn or relabelled keeps its attributes, codes and relations."""
        facts = markup.facts()
        if len(self.remove) == len(self.add) == 1 and Fact(self.add[0]) not in facts:
            moved: dict[Span | None, Span] = {self.remove[0]: self.add[0]}
            return facts_to_markup(
                Fact(moved.get(f.span, f.span), f.label, moved.get(f.tail, f.tail), f.code)
                for f in facts
            )
        return facts_to_markup(facts.difference(map(Fact, self.remove)).union(map(Fact, self.add)))


def find_suspects(
    records: Sequence[Record],
    *,
    model: str = "crf",
    seed: int = 0,
    on_progress: Callable[[float], object] = lambda fraction: None,
) -> list[Suspect]:
    """Return one entry for each labelled record, most suspect first."""
    positions = [at for at, record in enumerate(records) if record.markup is not None]
    labelled = [_flat(records[at]) for at in positions]
    guesses = _out_of_fold(labelled, model, seed, on_progress)
    suspects = [
        _best_fix(position, record.spans or (), chances)
        for position, record, chances in zip(
            positions, labelled, _chances_of_marking(labelled, guesses), strict=True
        )
    ]
    return sorted(suspects, key=lambda suspect: -suspect.score)


def _flat(record: Record) -> Record:
    markup = record.markup
    return (
        replace(record, markup=markup.flat()) if markup is not None and markup.layers() else record
    )


def _out_of_fold(
    records: Sequence[Record], model: str, seed: int, on_progress: Callable[[float], object]
) -> list[Chances]:
    """Each record's candidate spans, from a model that was trained on the other folds."""
    if len({record.text for record in records if record.spans}) < FOLDS:
        raise UserError(
            f"Finding suspects takes at least {FOLDS} different sentences with spans.",
            f"查找可疑标注至少需要 {FOLDS} 个带有标注的不同句子。",
        )
    shuffled = Random(seed).sample(records, len(records))
    # Copies of a text share a fold. Texts with spans are dealt first, so every fold has some.
    texts = dict.fromkeys(r.text for r in sorted(shuffled, key=lambda record: not record.spans))
    fold_of = {text: rank % FOLDS for rank, text in enumerate(texts)}
    guesses: dict[str, Chances] = {}
    for fold in range(FOLDS):
        training, room = [], MAX_TRAINING_CHARACTERS
        for record in shuffled:
            if fold_of[record.text] != fold and room > 0:
                training.append(record)
                room -= len(record.text)

        def report(progress: nermodels.Progress, fold: int = fold) -> None:
            on_progress((fold + progress.fraction) / FOLDS)

        tagger = nermodels.train(model, training, seed=seed, on_progress=report)
        unseen = [text for text in texts if fold_of[text] == fold]
        for text, prediction in zip(unseen, tagger.predict(unseen), strict=True):
            guesses[text] = {each.span: each.confidence for each in prediction.candidates}
    return [
        {s: chance for s, chance in guesses[r.text].items() if s.label not in r.unknown_labels}
        for r in records
    ]


def _chances_of_marking(records: Sequence[Record], guesses: Sequence[Chances]) -> Iterator[Chances]:
    """Yield the chance that an annotator would mark each given or guessed span."""
    spans = [
        sorted({*guessed, *(r.spans or ())}) for r, guessed in zip(records, guesses, strict=True)
    ]
    terms = {r.text[s.start : s.end] for r, each in zip(records, spans, strict=True) for s in each}
    everywhere: defaultdict[str, Counter[str | None]] = defaultdict(Counter)
    treatments = []
    for record, uses in zip(records, occurrences(records, term_matcher(terms)), strict=True):
        treated = {}
        for use in uses:
            start, end, label = use.start, use.end, use.label
            if label is None and any(s.start <= start and end <= s.end for s in record.spans or ()):
                label = NESTED
            treated[start, end] = label
            everywhere[record.text[start:end]][label] += 1
        treatments.append(treated)

    def describe(index: int) -> dict[Span, Features]:
        text, treated = records[index].text, treatments[index]
        here: defaultdict[str, Counter[str | None]] = defaultdict(Counter)
        for (start, end), label in treated.items():
            here[text[start:end]][label] += 1
        described = {}
        for span in spans[index]:
            term = text[span.start : span.end]
            nearby = here[term] - Counter([treated.get((span.start, span.end))])
            chance = guesses[index].get(span, FLOOR)
            described[span] = _features(span.label, chance, everywhere[term] - here[term], nearby)
        return described

    # Only guesses are examples: a span that is known only because it was marked would teach that
    # unlikely spans are always marked.
    examples, marked = [], []
    for index in range(0, len(records), 1 + len(records) // 10_000):
        for span, features in describe(index).items():
            if span in guesses[index]:
                examples.append(features)
                marked.append(span in (records[index].spans or ()))
    weights, _ = fit_logistic(examples, marked, prior={"model": 1.0}, penalty=3.0)
    for index in range(len(records)):
        yield {span: predict_logistic(weights, each) for span, each in describe(index).items()}


def _features(
    label: str, chance: float, elsewhere: Counter[str | None], nearby: Counter[str | None]
) -> Features:
    chance = min(max(chance, FLOOR), 0.999)
    both = elsewhere + nearby
    return {
        "bias": 1.0,
        "model": log(chance / (1 - chance)),
        "alike elsewhere": log1p(elsewhere[label]),
        "unlike elsewhere": log1p(elsewhere.total() - elsewhere[NESTED] - elsewhere[label]),
        "alike nearby": log1p(nearby[label]),
        "unlike nearby": log1p(nearby.total() - nearby[NESTED] - nearby[label]),
        "nested": log1p(both[NESTED]),
        "other labels": log1p(both.total() - both[NESTED] - both[None] - both[label]),
        "new": float(not both[label]),
    }


def _best_fix(position: int, given: Sequence[Span], chances: Chances) -> Suspect:
    """Weigh removing each given span, and adding each other in place of those it overlaps."""
    fixes: list[tuple[float, tuple[Span, ...], tuple[Span, ...]]] = [(0.0, (), ())]
    for span, chance in chances.items():
        if span in given:
            nothing = 1 - sum(each for other, each in chances.items() if overlap(span, other))
            fixes.append((INVENTED * nothing / chance, (span,), ()))
            continue
        replaced = tuple(other for other in given if overlap(span, other))
        as_it_is = min([1 - chance, *(chances[other] for other in replaced)])
        fixes.append((chance / max(as_it_is, 1e-6) * _slip_rate(span, replaced), replaced, (span,)))
    odds, remove, add = max(fixes)
    score = odds / (1 + len(given))
    return Suspect(position, score, remove, add) if odds > 1 else Suspect(position, score)


def _slip_rate(meant: Span, drawn: Sequence[Span]) -> float:
    """How readily someone who meant one span draws these: less so the more that they differ."""
    if not drawn:
        return 1
    moved = abs(meant.start - drawn[0].start) + abs(meant.end - drawn[-1].end)
    slips = moved + len(drawn) - 1 + any(span.label != meant.label for span in drawn)
    return MISDRAWN / slips**2
