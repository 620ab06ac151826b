"""Each layer's counts, on cases worked out on paper. `Counts` is (correct, spurious, missed)."""

from msgspec.structs import replace

from nermodels.markup import Markup, Relation
from nermodels.metrics.counts import Counts, LayerCounts, compare_markup, count_spans
from nermodels.metrics.evaluation import evaluate
from nermodels.records import Record
from nermodels.spans import Span, Suggestion

TEXT = "无发热，服布洛芬"
FEVER = Span(1, 3, "symptom", frozenset({"status=absent"}), frozenset({"R50.9"}))
DRUG = Span(5, 8, "drug")
TREATS = Relation(1, 0, "treats")
GOLD = Markup([FEVER, DRUG], [TREATS], frozenset({"treatment"}))
ONE, TWO = Counts(1, 0, 0), Counts(2, 0, 0)


def with_fever(**changes):
    return replace(GOLD, spans=[replace(FEVER, **changes), DRUG])


def test_equal_markup_is_right_in_every_layer():
    assert compare_markup(GOLD, GOLD) == LayerCounts(TWO, ONE, ONE, ONE, ONE)


def test_one_wrong_boundary_is_one_difference():
    """The attribute, code and relation of the span that is wrong are neither right nor wrong."""
    assert compare_markup(GOLD, with_fever(start=0)) == LayerCounts(Counts(1, 1, 1), categories=ONE)


def test_a_wrong_attribute_leaves_its_span_right():
    counts = compare_markup(GOLD, with_fever(attributes=frozenset({"status=possible"})))
    assert counts == LayerCounts(TWO, Counts(0, 1, 1), ONE, ONE, ONE)


def test_each_code_counts():
    counts = compare_markup(GOLD, with_fever(codes=frozenset({"R50.9", "R50.8", "A01"})))
    assert counts == LayerCounts(TWO, ONE, Counts(1, 2, 0), ONE, ONE)


def test_a_relation_has_a_direction():
    backwards = replace(GOLD, relations=[Relation(0, 1, "treats")])
    assert compare_markup(GOLD, backwards) == LayerCounts(TWO, ONE, ONE, Counts(0, 1, 1), ONE)


def test_a_relation_is_matched_by_its_spans_and_not_their_positions():
    longer = GOLD.with_spans([Span(0, 1, "negation"), FEVER, DRUG])
    assert longer.relations == (Relation(2, 1, "treats"),)
    assert compare_markup(GOLD, longer) == LayerCounts(Counts(2, 1, 0), ONE, ONE, ONE, ONE)


def test_categories_count_without_any_span():
    gold, predicted = (Markup(categories=frozenset(names)) for names in ("abc", "cd"))
    assert compare_markup(gold, predicted) == LayerCounts(categories=Counts(1, 1, 2))


def test_an_inner_span_and_a_second_label_are_facts_of_their_own():
    outer, inner, second = Span(0, 4, "disease"), Span(0, 2, "body"), Span(0, 4, "symptom")
    assert compare_markup(Markup([outer, inner]), Markup([outer])).spans.f1 == 2 / 3
    assert compare_markup(Markup([outer]), Markup([outer, second])).spans == Counts(1, 1, 0)


def test_markup_with_ids_for_labels_counts_the_same():
    ids = {name: number for number, name in enumerate(GOLD.labels())}
    predicted = with_fever(attributes=frozenset())
    counts = compare_markup(GOLD.map_labels(ids), predicted.map_labels(ids))
    assert counts == LayerCounts(TWO, Counts(0, 0, 1), ONE, ONE, ONE)


def test_span_scores_ignore_the_other_layers_and_take_markup_spans_or_suggestions():
    gold = [Record(TEXT, GOLD)]
    suggestions = [Suggestion(5, 8, "drug", 0.9), Suggestion(1, 3, "symptom", 0.6)]
    for predicted in (GOLD, GOLD.flat(), [DRUG, FEVER.bare()], suggestions):
        assert count_spans(gold, [predicted]) == TWO
        report = evaluate(gold, [predicted])
        assert report.overall.f1 == report.by_label["symptom"].f1 == 1
        assert not any(group.count for group in report.errors)
