"""Crowds of annotators with a known truth: real ones, and simulations over the public corpora."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields, replace
from functools import cache
from random import Random
from typing import NamedTuple

import rjieba

import nermodels
from benchmarks.corpora import CORPORA, load_corpus
from nermodels.formats import read_records
from nermodels.markup import Markup
from nermodels.metrics.counts import Counts, compare
from nermodels.quality.files import read_items
from nermodels.quality.items import Item
from nermodels.records import Record
from nermodels.spans import Span, keep_disjoint

#: Of gold spans in a simulated crowd. It is about what the site learns from.
SPANS = 1500
TEAM = 10
#: The chance that an average annotator gets a span wrong.
QUALITIES = {"poor": 0.5, "middling": 0.3, "good": 0.15}


class Case(NamedTuple):
    item: Item
    gold: Markup
    document: object


@dataclass(frozen=True)
class Errors:
    """The share of each kind among a crowd's errors."""

    missed: float = 0.35
    boundary: float = 0.3
    label: float = 0.15
    invented: float = 0.2
    #: The share of the team who mark almost at random.
    spammers: float = 0
    #: The share of errors that everyone who errs at that place makes alike.
    shared: float = 0.15
    #: The share of errors that a person makes wherever they meet that term.
    habitual: float = 0
    #: The chance of leaving the rest of a text unread.
    giving_up: float = 0


MIXES = {
    "mixed": Errors(),
    "misses": Errors(0.75, 0.1, 0.1, 0.05),
    "boundaries": Errors(0.15, 0.7, 0.05, 0.1),
    "labels": Errors(0.15, 0.15, 0.6, 0.1),
    "inventions": Errors(0.15, 0.15, 0.1, 0.6),
    "spammers": Errors(spammers=0.3),
}
UNSEEN_MIXES = {
    "correlated": Errors(shared=0.6),
    "habits": Errors(habitual=0.8),
    "hurried": Errors(0.5, 0.25, 0.2, 0.05, giving_up=0.3),
}


def opinion_crowd() -> list[Case]:
    experts = {r.id: r.markup for r in read_records(CORPORA / "crowd-opinions/expert.jsonl")}
    items = read_items([CORPORA / "crowd-opinions/crowd.jsonl"])
    return [Case(item, experts[item.id] or Markup(), item.id) for item in items]


def some_of(crowd: Sequence[Case], people: int) -> list[Case]:
    """Keep that many annotators of each text, at random."""
    random = Random(people)
    return [
        _with(case, dict(random.sample(list(case.item.readings.items()), people)))
        for case in crowd
        if len(case.item.readings) >= people
    ]


def half_of(crowd: Sequence[Case], *, better: bool) -> list[Case]:
    """Keep the better or the worse half of the workers, and the texts that two of them labelled."""
    counts: dict[str, Counts] = {}
    for item, gold, _ in crowd:
        for person, markup in item.readings.items():
            counts[person] = counts.get(person, Counts()) + compare(gold.spans, markup.spans)
    ranked = sorted(counts, key=lambda person: counts[person].f1 or 0, reverse=better)
    kept = set(ranked[: len(ranked) // 2])
    cases = (_with(c, {p: m for p, m in c.item.readings.items() if p in kept}) for c in crowd)
    return [case for case in cases if len(case.item.readings) > 1]


def yedda_crowds() -> Iterator[list[Case]]:
    """There is no expert, so each of the five in turn stands for the truth."""
    items = read_items(sorted((CORPORA / "yedda-five-annotators").glob("*.ann")))
    for hidden in items[0].readings:
        yield [
            Case(
                Item(item.text, {p: m.flat() for p, m in item.readings.items() if p != hidden}),
                item.readings[hidden].flat(),
                number,
            )
            for number, item in enumerate(items)
        ]


def simulated_crowd(corpus: str, errors: Errors, quality: str, people: int) -> list[Case]:
    """Each text goes to `people` of a team whose members differ in how, and how often, they err."""
    seed = f"{corpus} {errors} {quality} {people}"
    random, cases = Random(seed), _gold(corpus)[0]
    labels = sorted({span.label for case in cases for span in case.gold.spans})
    team = {}
    for number in range(TEAM):
        rate = QUALITIES[quality] * random.uniform(0.4, 1.6)
        kinds = [field.name for field in fields(Errors)[:4]]
        own = {kind: getattr(errors, kind) * rate * random.uniform(0.5, 1.5) for kind in kinds}
        if number < errors.spammers * TEAM:
            own = {"missed": 0.5, "boundary": 0.2, "label": 0.2, "invented": 0.7}
        team[f"worker {number}"] = _Annotator(
            f"{seed} {number}", seed, replace(errors, **own), labels
        )
    return [
        _with(case, {name: team[name].read(case) for name in random.sample(list(team), people)})
        for case in cases
    ]


def tagger_crowd(corpus: str, quality: str, people: int) -> list[Case]:
    """Each annotator is a model that learnt from a few other texts, so nobody chose its errors."""
    cases, rest = _gold(corpus)
    random, texts = Random(quality), [case.item.text for case in cases]
    size = {"poor": 0.1, "middling": 0.3, "good": 0.8}[quality] * len(cases)
    answers = []
    for _ in range(people):
        training = random.sample(rest, round(size * random.uniform(0.6, 1.4)))
        answers.append([each.markup for each in nermodels.train("crf", training).predict(texts)])
    return [
        _with(case, {f"model {n}": own[at] for n, own in enumerate(answers)})
        for at, case in enumerate(cases)
    ]


def _with(case: Case, readings: dict[str, Markup]) -> Case:
    return case._replace(item=Item(case.item.text, readings))


@cache
def _gold(corpus: str) -> tuple[list[Case], list[Record]]:
    """The start of a training split as cases, and the rest of it."""
    records, cases, spans = load_corpus(corpus).train, [], 0
    for number, record in enumerate(records):
        if spans >= SPANS:
            break
        gold = Markup(sorted((record.markup or Markup()).bare_spans()))
        # NCBI's file does not say where an abstract ends. One has about ten sentences.
        document = number // 10 if corpus == "ncbi-disease" else number
        if corpus == "diakg":
            document = record.meta["document"]
        cases.append(Case(Item(record.text, {}), gold, document))
        spans += len(gold.spans)
    return cases, [replace(r, markup=r.markup and r.markup.flat()) for r in records[len(cases) :]]


@dataclass(frozen=True)
class _Annotator:
    seed: str
    crowd_seed: str
    #: Here the four kinds of error are chances for each gold span.
    errors: Errors
    labels: Sequence[str]

    def read(self, case: Case) -> Markup:
        text, gold, errors = case.item.text, case.gold, self.errors
        random, words = Random(f"{self.seed} {text}"), _words(text)
        spans = [drawn for span in gold.spans if (drawn := self._draw(text, span, random))]
        free = [w for w in words if not any(s.start < w[1] and w[0] < s.end for s in gold.spans)]
        free = [(start, end) for start, end in free if end - start > 1]
        # A few words tempt everyone, wherever they stand, and always to the same label.
        temptation = [Random(text[start:end]).random() ** 6 for start, end in free]
        for _ in range(max(1, len(gold.spans)) if free else 0):
            if random.random() < errors.invented:
                start, end = random.choices(free, temptation)[0]
                spans.append(Span(start, end, Random(text[start:end]).choice(self.labels)))
        if random.random() < errors.giving_up:
            stop = random.uniform(-0.3, 1) * len(text)
            spans = [span for span in spans if span.end <= stop]
        if gold.layers():
            return Markup(list(set(spans)))
        return Markup(keep_disjoint(random.sample(spans, len(spans))))

    def _draw(self, text: str, span: Span, random: Random) -> Span | None:
        errors, term = self.errors, text[span.start : span.end]
        if random.random() < errors.habitual:
            random = Random(f"{self.seed} {term}")
        # Some terms are harder than others, for everyone.
        chance = random.random() / Random(f"{self.crowd_seed} {term}").uniform(0.4, 1.6)
        if random.random() < errors.shared:
            random = Random(f"{self.crowd_seed} {text} {span.start}")
        if chance < errors.missed:
            return None
        if chance < errors.missed + errors.boundary:
            return _redrawn(text, span, random)
        if chance < errors.missed + errors.boundary + errors.label:
            others = [label for label in self.labels if label != span.label] or [span.label]
            usual = Random(span.label).choice(others)
            label = usual if random.random() < 0.6 else random.choice(others)
            return Span(span.start, span.end, label)
        return span


def _redrawn(text: str, span: Span, random: Random) -> Span:
    """Move one end to a nearby edge of a word."""
    starts, ends = zip(*_words(text), strict=True)
    options = [Span(at, span.end, span.label) for at in starts if span.start != at < span.end]
    options += [Span(span.start, at, span.label) for at in ends if span.end != at > span.start]
    options.sort(key=lambda other: abs(other.start - span.start) + abs(other.end - span.end))
    return random.choice(options[:4] or [span])


@cache
def _words(text: str) -> list[tuple[int, int]]:
    return [(start, end) for word, start, end in rjieba.tokenize(text) if re.match(r"\w", word)]
