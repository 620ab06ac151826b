"""Merging against votes by character, on real and simulated crowds, cross-validated by document."""

import argparse
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import cycle, product

from benchmarks import crowds
from benchmarks.crowds import MIXES, QUALITIES, UNSEEN_MIXES, Case
from nermodels.markup import Markup
from nermodels.metrics.counts import Counts, compare
from nermodels.metrics.text import percent, table
from nermodels.quality.items import Item
from nermodels.quality.merge import Merger
from nermodels.spans import Span, flatten
from nermodels.tags import spans_to_tags, tags_to_spans

FOLDS = 3
#: A name, and the crowds whose counts are added up under it.
type Row = tuple[str, list[list[Case]]]


def vote(item: Item, *, ties_to_spans: bool) -> list[Span]:
    """Each character takes its commonest tag. A tie goes to the first annotator, or else to any
    tag but O. Nested spans are voted on level by level."""
    left = [set(markup.spans) for markup in item.readings.values()]
    won: list[Span] = []
    while any(left):
        level = [flatten(sorted(spans)) for spans in left]
        left = [spans.difference(outer) for spans, outer in zip(left, level, strict=True)]
        columns = zip(*(spans_to_tags(spans, len(item.text)) for spans in level), strict=True)
        won += tags_to_spans(
            [
                max(votes, key=lambda tag: (votes[tag], ties_to_spans and tag != "O"))
                for votes in map(Counter, columns)
            ]
        )
    return won


def majority(item: Item) -> list[Span]:
    votes = Counter(span for each in item.readings.values() for span in each.spans)
    return [span for span, count in votes.items() if 2 * count > len(item.readings)]


def cross_validate(crowd: Sequence[Case]) -> Iterator[tuple[Markup, Iterable[Span]]]:
    """Each case's gold, and the proposal of a merger that was fitted to other documents."""
    documents = dict.fromkeys(case.document for case in crowd)
    fold_of = dict(zip(documents, cycle(range(FOLDS)), strict=False))
    for fold in set(fold_of.values()):
        merger = Merger.fit(case.item for case in crowd if fold_of[case.document] != fold)
        for item, gold, document in crowd:
            if fold_of[document] == fold:
                yield gold, merger.merge(item.text, item.readings).spans


def f1(answers: Iterable[tuple[Markup, Iterable[Span]]]) -> float:
    return sum((compare(gold.spans, spans) for gold, spans in answers), Counts()).f1 or 0


def measure(group: Sequence[Sequence[Case]]) -> list[str]:
    cases = [case for crowd in group for case in crowd]
    alone = f1((c.gold, markup.spans) for c in cases for markup in c.item.readings.values())
    exact = f1((c.gold, majority(c.item)) for c in cases)
    votes = [f1((c.gold, vote(c.item, ties_to_spans=t)) for c in cases) for t in (False, True)]
    ours = f1(answer for crowd in group for answer in cross_validate(crowd))
    margins = (f"{100 * (ours - other):+.1f}" for other in (votes[0], max(exact, *votes)))
    return [*map(percent, (alone, exact, *votes, ours)), *margins]


def real() -> Iterator[Row]:
    everyone = crowds.opinion_crowd()
    yield "opinions, all workers", [everyone]
    for people in (3, 2):
        yield f"opinions, {people} workers", [crowds.some_of(everyone, people)]
    yield "opinions, better half", [crowds.half_of(everyone, better=True)]
    yield "opinions, worse half", [crowds.half_of(everyone, better=False)]
    yield "YEDDA, 4 against the fifth", list(crowds.yedda_crowds())
    yield "YEDDA, 2 against a third", [crowds.some_of(each, 2) for each in crowds.yedda_crowds()]


def simulated(corpora: Sequence[str], mixes: dict[str, crowds.Errors]) -> Iterator[Row]:
    """Every mix, quality and size of crowd, with the corpora taken in turn."""
    settings = product(mixes, QUALITIES, (2, 3, 5))
    for (mix, quality, people), corpus in zip(settings, cycle(corpora), strict=False):
        crowd = crowds.simulated_crowd(corpus, mixes[mix], quality, people)
        yield f"{mix}, {quality}, {people}, {corpus}", [crowd]


def taggers() -> Iterator[Row]:
    for quality, corpus in product(QUALITIES, ("tcm-records", "ncbi-disease")):
        five = crowds.tagger_crowd(corpus, quality, 5)
        for people in (2, 3, 5):
            yield f"taggers, {quality}, {people}, {corpus}", [crowds.some_of(five, people)]


SUITES: dict[str, Callable[[], Iterator[Row]]] = {
    "real": real,
    "development": lambda: simulated(("cmedqaner", "tcm-records"), MIXES),
    "unseen": lambda: simulated(
        ("ncbi-disease", "diakg"), {"mixed": MIXES["mixed"], **UNSEEN_MIXES}
    ),
    "taggers": taggers,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("suites", nargs="*", choices=SUITES)
    columns = "one person", "exact majority", "vote", "vote, ties to spans", "merge"
    for suite in parser.parse_args().suites or SUITES:
        rows = [(name, *measure(group)) for name, group in SUITES[suite]()]
        print(table([(suite, *columns, "over vote", "over best"), *rows]), end="\n\n", flush=True)


if __name__ == "__main__":
    main()
