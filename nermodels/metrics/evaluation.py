"""A full report of predictions against gold spans. `dataclasses.asdict` of it is JSON."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import zip_longest

from nermodels.metrics.counts import Counts, Predicted, comparable_markup, compare, compare_markup
from nermodels.metrics.errors import ERROR_KINDS, ErrorGroup, cluster_to_example, find_errors
from nermodels.metrics.intervals import Score, counts_to_score, score_sentences
from nermodels.records import Record
from nermodels.spans import Span


@dataclass(frozen=True, slots=True)
class Confusion:
    """`counts[gold][predicted]` for spans with the same offsets, in the order of `labels`.

    One more row and column hold the spans whose offsets the other side does not have.
    """

    labels: list[str]
    counts: list[list[int]]


@dataclass(frozen=True, slots=True)
class Evaluation:
    records: int
    overall: Score  #: exact-span micro scores
    macro_f1: float | None
    by_label: dict[str, Score]
    by_source: dict[str, Score]  #: by `meta["source"]`; empty when no record names one
    classification: Score  #: B- and I- tags of characters, over all positions
    identification: Score  #: the same, over only the positions whose true tag is not O
    confusion: Confusion
    errors: list[ErrorGroup]


def evaluate(
    gold: Sequence[Record], predicted: Sequence[Predicted], *, examples: int = 10
) -> Evaluation:
    """Score each record's prediction, keeping up to `examples` errors of each kind.

    A prediction is a `Markup`, or a list of spans or suggestions. Only the spans are scored:
    `evaluate_layers` scores the rest.
    Records that are not labelled are left out, as are predictions of a record's unknown labels.
    """
    outcomes: Counter[tuple[str | None, Counts]] = Counter()
    label_outcomes: defaultdict[str, Counter[Counts]] = defaultdict(Counter)
    label_pairs: Counter[tuple[str | None, str | None]] = Counter()
    classification = identification = Counts()
    errors = {kind: ErrorGroup(kind) for kind in ERROR_KINDS}

    for index, (record, prediction) in enumerate(zip(gold, predicted, strict=True)):
        if record.markup is None:
            continue
        markup = comparable_markup(record, prediction)
        outcomes[_source(record), compare_markup(record.markup, markup).spans] += 1
        wanted, found = ([span.bare() for span in side.spans] for side in (record.markup, markup))
        for label in {span.label for span in (*wanted, *found)}:
            counts = compare(*([s for s in side if s.label == label] for side in (wanted, found)))
            label_outcomes[label][counts] += 1
        label_pairs.update(_label_pairs(wanted, found))
        everywhere, in_entities = _compare_characters(wanted, found)
        classification += everywhere
        identification += in_entities
        for kind, cluster in find_errors(wanted, found):
            group = errors[kind]
            group.count += 1
            if len(group.examples) < examples:
                example = cluster_to_example(cluster, record.text, record=index, id=record.id)
                group.examples.append(example)

    overall: Counter[Counts] = Counter()
    by_source: defaultdict[str, Counter[Counts]] = defaultdict(Counter)
    for (source, counts), times in outcomes.items():
        overall[counts] += times
        if source is not None:
            by_source[source][counts] += times
    for sentences in label_outcomes.values():  # records without the label are resampled too
        sentences[Counts()] = overall.total() - sentences.total()
    labels = sorted(label_outcomes)
    by_label = {label: score_sentences(label_outcomes[label]) for label in labels}
    axis = [*labels, None]
    return Evaluation(
        records=overall.total(),
        overall=score_sentences(overall),
        macro_f1=sum(s.f1 or 0 for s in by_label.values()) / len(labels) if labels else None,
        by_label=by_label,
        by_source={source: score_sentences(by_source[source]) for source in sorted(by_source)},
        classification=counts_to_score(classification),
        identification=counts_to_score(identification),
        confusion=Confusion(labels, [[label_pairs[g, p] for p in axis] for g in axis]),
        errors=list(errors.values()),
    )


def _source(record: Record) -> str | None:
    source = record.meta.get("source")
    return None if source in (None, "") else str(source)


def _label_pairs(
    gold: Sequence[Span], predicted: Sequence[Span]
) -> Iterator[tuple[str | None, str | None]]:
    """Of several labels on one extent, those that match are paired first."""
    matched = set(gold).intersection(predicted)
    yield from ((span.label, span.label) for span in matched)
    left: defaultdict[tuple[int, int], tuple[list[str], list[str]]] = defaultdict(lambda: ([], []))
    for side, spans in enumerate((gold, predicted)):
        for span in spans:
            if span not in matched:
                left[span.start, span.end][side].append(span.label)
    for wanted, found in left.values():
        yield from zip_longest(wanted, found)


def _compare_characters(gold: Sequence[Span], predicted: Sequence[Span]) -> tuple[Counts, Counts]:
    """Compare B- and I- tags over all positions, and over only those within gold spans.

    A character has a tag for each span that it is in.
    """
    wanted, found = (
        {(at, at == s.start, s.label) for s in side for at in range(s.start, s.end)}
        for side in (gold, predicted)
    )
    correct = len(wanted & found)
    missed = len(wanted) - correct
    covered = {at for at, _, _ in wanted}
    inside = sum(at in covered for at, _, _ in found)
    return Counts(correct, len(found) - correct, missed), Counts(correct, inside - correct, missed)
