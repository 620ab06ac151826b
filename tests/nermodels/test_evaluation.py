import json
import random
from dataclasses import asdict

import numpy as np
import pytest
from seqeval.metrics import classification_report

from nermodels.markup import Markup
from nermodels.messages import UserError
from nermodels.metrics.evaluation import evaluate
from nermodels.metrics.pairing import pair_predictions
from nermodels.metrics.text import evaluation_to_text
from nermodels.records import Record
from nermodels.spans import Span, Suggestion
from nermodels.tags import spans_to_tags, tags_to_spans

TEXT = "左侧头痛伴恶心呕吐"


def random_tags(seed, records=200):
    rng = random.Random(seed)
    tags = ["O", "O", "O", "B-a", "I-a", "B-b", "I-b", "B-c"]
    gold = [rng.choices(tags, k=rng.randint(1, 20)) for _ in range(records)]
    return gold, [[t if rng.random() < 0.8 else rng.choice(tags) for t in row] for row in gold]


def evaluate_tags(gold, predicted):
    records = [Record("字" * len(tags), Markup(tags_to_spans(tags))) for tags in gold]
    return evaluate(records, [tags_to_spans(tags) for tags in predicted])


@pytest.mark.parametrize("seed", range(3))
def test_scores_agree_with_seqeval(seed):
    gold, predicted = random_tags(seed)
    ours = evaluate_tags(gold, predicted)
    theirs = classification_report(gold, predicted, output_dict=True)
    for name, score in [*ours.by_label.items(), ("micro avg", ours.overall)]:
        figures = [score.precision, score.recall, score.f1, score.correct + score.missed]
        assert figures == pytest.approx(list(theirs[name].values()))
    assert ours.macro_f1 == pytest.approx(theirs["macro avg"]["f1-score"])


def test_the_interval_matches_a_plain_bootstrap_of_sentences():
    gold, predicted = random_tags(0)
    pairs = zip(map(tags_to_spans, gold), map(tags_to_spans, predicted), strict=True)
    rows = np.array([(2 * len(set(g) & set(p)), len(g) + len(p)) for g, p in pairs])
    sums = rows[np.random.default_rng(1).integers(0, len(rows), (4000, len(rows)))].sum(axis=1)
    expected = np.quantile(sums[:, 0] / sums[:, 1], (0.025, 0.975))
    assert evaluate_tags(gold, predicted).overall.f1_interval == pytest.approx(expected, abs=0.005)


@pytest.mark.parametrize(
    ("kind", "gold", "predicted"),
    [
        ("wrong_type", [(2, 4, "a")], [(2, 4, "b")]),
        ("wrong_boundary", [(2, 4, "a")], [(0, 4, "a")]),
        ("split", [(5, 9, "a")], [(5, 7, "a"), (7, 9, "a")]),
        ("merged", [(5, 7, "a"), (7, 9, "a")], [(5, 9, "a")]),
        ("missed", [(2, 4, "a"), (4, 5, "b")], [(4, 5, "b")]),
        ("spurious", [], [(2, 4, "a")]),
    ],
)
def test_errors_are_sorted_into_kinds(kind, gold, predicted):
    result = evaluate(
        [Record(TEXT, Markup([Span(*s) for s in gold]))], [[Span(*s) for s in predicted]]
    )
    assert {group.kind: group.count for group in result.errors if group.count} == {kind: 1}
    (example,) = (example for group in result.errors for example in group.examples)
    assert example.before + example.text + example.after == TEXT


def test_character_scores_and_confusion_worked_out_on_paper():
    gold = [Span(2, 4, "a"), Span(5, 7, "a")]
    predicted = [Span(1, 4, "a"), Span(5, 7, "b")]
    assert spans_to_tags(predicted, 9)[1:4] == ["B-a", "I-a", "I-a"]  # only position 3 is right
    result = evaluate([Record(TEXT, Markup(gold))], [predicted])
    assert (result.classification.precision, result.classification.recall) == (1 / 5, 1 / 4)
    assert (result.identification.precision, result.identification.recall) == (1 / 4, 1 / 4)
    assert result.confusion.labels == ["a", "b"]
    assert result.confusion.counts == [[0, 1, 1], [0, 0, 0], [1, 0, 0]]


def test_sources_unknown_labels_and_unlabelled_records():
    span = Span(2, 4, "a")
    gold = [
        Record(TEXT, Markup([span]), meta={"source": "x"}, unknown_labels=frozenset("b")),
        Record(TEXT, Markup([span]), meta={"source": "y"}),
        Record(TEXT),
    ]
    result = evaluate(gold, [[span, Span(5, 7, "b")], [], [span]])
    assert result.records == 2
    assert {name: score.f1 for name, score in result.by_source.items()} == {"x": 1, "y": 0}
    assert json.loads(json.dumps(asdict(result)))["overall"]["precision"] == 1
    assert "左侧[头痛]伴恶心呕吐" in evaluation_to_text(result)


def test_nothing_to_score_is_not_defined():
    result = evaluate([], [])
    assert result.overall.f1 is result.overall.f1_interval is None
    assert "not defined" in evaluation_to_text(result)


def test_predictions_are_paired_by_text():
    gold = [Record("头痛", Markup()), Record("发热", Markup())]
    predicted = [Record("发热", suggestions=[Suggestion(0, 2, "a")]), Record("头痛")]
    assert [list(each.spans) for each in pair_predictions(gold, predicted)] == [
        [],
        [Span(0, 2, "a")],
    ]
    with pytest.raises(UserError, match="gold record 1"):
        pair_predictions(gold, predicted[:1])


def test_a_few_right_spans_do_not_claim_certainty():
    gold = [Record("头痛", Markup([Span(0, 2, "symptom")])), Record("你好", Markup())]
    overall = evaluate(gold, [record.spans for record in gold]).overall
    assert overall.recall_interval == pytest.approx((0.2065, 1), abs=1e-4)
    assert overall.f1_interval == pytest.approx((0.3424, 1), abs=1e-4)
