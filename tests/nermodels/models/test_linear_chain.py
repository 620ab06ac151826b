"""The CRF layer against an enumeration of every tag sequence."""

from collections import Counter
from itertools import pairwise, product

import numpy as np
import pytest

from nermodels.markup import Markup
from nermodels.records import Record
from nermodels.spans import Span
from nermodels.taggers.linear_chain import LinearChain
from nermodels.taggers.tagset import TagSet
from nermodels.tags import spans_to_tags, tags_to_spans
from nermodels.training.losses import crf_loss, softmax_loss

LENGTHS = np.array([2, 4, 1, 3])
STARTS = np.cumsum(LENGTHS) - LENGTHS


@pytest.fixture(params=["bio", "bioes"])
def case(request):
    tags, random = TagSet(["a", "b"], request.param), np.random.default_rng(0)
    return tags, random.normal(0, 2, (10, len(tags))), random.normal(0, 1, (len(tags),) * 2)


def sequences(tags, scores, transitions):
    """Each text's start, and its valid paths with their spans and weights."""
    for start, length in zip(STARTS, LENGTHS, strict=True):
        paths = []
        for path in product(range(len(tags)), repeat=length):
            names = [tags.names[tag] for tag in path]
            spans = tags_to_spans(names)
            if spans_to_tags(spans, length, scheme=tags.scheme) == names:
                score = sum(scores[start + at, tag] for at, tag in enumerate(path))
                score += sum(transitions[pair] for pair in pairwise(path))
                paths.append((path, spans, np.exp(score)))
        yield start, paths


def test_partition_marginals_spans_and_viterbi(case):
    _, scores, _ = case
    log_partition, marginals, spans, best = 0, np.zeros_like(scores), Counter(), []
    for start, paths in sequences(*case):
        total = sum(weight for *_, weight in paths)
        log_partition += np.log(total)
        best += max(paths, key=lambda each: each[2])[0]
        for path, found, weight in paths:
            marginals[start + np.arange(len(path)), path] += weight / total
            for span in found:
                spans[start + span.start, start + span.end, "ab".index(span.label)] += (
                    weight / total
                )

    chain = LinearChain(*case, LENGTHS)
    assert chain.log_partition == pytest.approx(log_partition)
    assert chain.marginals == pytest.approx(marginals)
    assert chain.viterbi().tolist() == best
    likely = {(a, b, c): p for a, b, c, p in zip(*chain.likely_spans(0.01), strict=True)}
    assert likely == pytest.approx({span: p for span, p in spans.items() if p > 0.01})


@pytest.mark.parametrize("unknown", [frozenset(), frozenset("b")])
def test_loss_and_its_gradients(case, unknown):
    tags, scores, transitions = case
    spans = [[Span(0, 2, "a")], [Span(1, 2, "a"), Span(2, 3, "a")], [], []]
    records = [
        Record("x" * n, Markup(each), unknown_labels=unknown)
        for n, each in zip(LENGTHS, spans, strict=True)
    ]
    expected = 0
    for gold, (_, paths) in zip(spans, sequences(*case), strict=True):
        right = [w for _, found, w in paths if [s for s in found if s.label not in unknown] == gold]
        expected -= np.log(sum(right) / sum(weight for *_, weight in paths))

    def loss():
        return crf_loss(tags, scores, transitions, LENGTHS, tags.allowed(records))

    before = loss()
    assert before.value == pytest.approx(expected)
    for values, gradient in ((scores, before.scores), (transitions, before.transitions)):
        for place in np.ndindex(values.shape):
            values[place] += 1e-6
            assert (loss().value - before.value) / 1e-6 == pytest.approx(gradient[place], abs=1e-4)
            values[place] -= 1e-6


def test_softmax_loss_counts_any_allowed_tag_as_right():
    loss = softmax_loss(np.zeros((1, 4)), np.array([[True, True, False, False]]))
    assert loss.value == pytest.approx(np.log(2))
    assert loss.scores.tolist() == [[-0.25, -0.25, 0.25, 0.25]]


def test_extreme_scores_for_invalid_tags_still_give_a_distribution():
    tags = TagSet(["a"])
    scores = np.zeros((3_000, len(tags)), np.float32)
    scores[:, tags.names.index("E-a")] = 1e4
    chain = LinearChain(tags, scores, np.zeros((5, 5), np.float32), np.array([3_000]))
    assert chain.marginals.sum(1) == pytest.approx(1)
