"""The merge proposal on crowd-opinions, scored against the experts, whose labels it never sees."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from random import Random
from statistics import mean

from benchmarks.corpora import CORPORA
from nermodels.formats import read_records
from nermodels.metrics.evaluation import evaluate
from nermodels.metrics.text import percent, table
from nermodels.quality.files import read_items
from nermodels.quality.items import Item
from nermodels.quality.merge import merge_items
from nermodels.records import Record
from nermodels.spans import Span
from nermodels.tags import spans_to_tags, tags_to_spans

DRAWS = 5


def plurality(item: Item) -> list[Span]:
    tags = [spans_to_tags(each.spans, len(item.text)) for each in item.readings.values()]
    return tags_to_spans([Counter(votes).most_common(1)[0][0] for votes in zip(*tags, strict=True)])


def majority(item: Item) -> list[Span]:
    votes = Counter(span for each in item.readings.values() for span in each.spans)
    return sorted(span for span, count in votes.items() if 2 * count > len(item.readings))


def scores(items: Sequence[Item], experts: dict[object, Record]) -> dict[str, float]:
    gold = [experts[item.id] for item in items]
    each = [(experts[item.id], markup.spans) for item in items for markup in item.readings.values()]
    results = {
        "one worker": evaluate([record for record, _ in each], [spans for _, spans in each]),
        "majority on exact spans": evaluate(gold, list(map(majority, items))),
        "plurality by character": evaluate(gold, list(map(plurality, items))),
        "nermodels merge": evaluate(gold, [record.spans or () for record in merge_items(items)]),
    }
    return {name: result.overall.f1 or 0 for name, result in results.items()}


def two_workers(items: Sequence[Item], seed: int) -> list[Item]:
    random = Random(seed)
    return [replace(i, readings=dict(random.sample(list(i.readings.items()), 2))) for i in items]


def main() -> None:
    items = read_items([CORPORA / "crowd-opinions/crowd.jsonl"])
    experts: dict[object, Record] = {
        record.id: record for record in read_records(CORPORA / "crowd-opinions/expert.jsonl")
    }
    everyone = scores(items, experts)
    pairs = [scores(two_workers(items, seed), experts) for seed in range(DRAWS)]
    rows = [(k, percent(f1), percent(mean(p[k] for p in pairs))) for k, f1 in everyone.items()]
    print(table([("F1", "all workers", f"two workers, mean of {DRAWS} draws"), *rows]))


if __name__ == "__main__":
    main()
