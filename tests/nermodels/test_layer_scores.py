"""Scores, reports and likely errors where markup has layers."""

import json

from nermodels.cli import main
from nermodels.formats import write_records
from nermodels.markup import Markup, Relation
from nermodels.metrics.evaluation import evaluate
from nermodels.metrics.layer_scores import evaluate_layers
from nermodels.quality.inconsistencies import find_code_conflicts, find_inconsistencies
from nermodels.quality.suspects import Suspect
from nermodels.records import Record
from nermodels.spans import Span
from tests.markups import markup_of

TEXT = "无头痛发热服布洛芬"
HEADACHE = Span(1, 3, "symptom", frozenset({"status=absent"}), frozenset({"R51"}))
FEVER = Span(3, 5, "symptom", frozenset({"status=absent"}))
DRUG = Span(6, 9, "drug")
TREATS = [Relation(2, 0, "treats"), Relation(2, 1, "treats")]
GOLD = Markup([HEADACHE, FEVER, DRUG], TREATS, frozenset({"therapy"}))
# 发热 has a wrong boundary, 头痛 a wrong code, and the category is missing.
PREDICTED = Markup(
    [
        Span(1, 3, "symptom", HEADACHE.attributes, frozenset({"G44"})),
        Span(3, 4, "symptom", FEVER.attributes),
        DRUG,
    ],
    TREATS,
)


def errors(gold, predicted):
    report = evaluate([Record(TEXT, markup_of(*gold))], [markup_of(*predicted)])
    return report, {group.kind: group.count for group in report.errors if group.count}


def test_each_layer_is_scored_on_matching_spans_and_end_to_end():
    layers = evaluate_layers([Record(TEXT, GOLD)], [PREDICTED])
    assert {each.layer: (each.overall.f1, each.end_to_end.f1) for each in layers} == {
        "attribute": (1, 2 / 4),
        "code": (0, 0),
        "relation": (1, 2 / 4),
        "category": (0, 0),
    }
    assert [list(layers[0].by_attribute), list(layers[1].by_label)] == [["status"], ["symptom"]]


def test_a_layer_that_one_record_has_gets_no_interval():
    gold = [Record(TEXT, GOLD), Record(TEXT, Markup())]
    score = evaluate_layers(gold, [PREDICTED, Markup()])[0].end_to_end
    assert (score.f1, score.f1_interval) == (2 / 4, None)


def test_a_layer_that_gold_did_not_have_is_not_scored():
    unknown = frozenset({"status=absent", "treats", "therapy", "layer:codes", "layer:nesting"})
    gold = [Record(TEXT, GOLD.flat(), unknown_labels=unknown)]
    predicted = [GOLD.with_spans([*GOLD.spans, Span(1, 2, "body")])]
    assert evaluate_layers(gold, predicted) == []
    assert evaluate(gold, predicted).overall.f1 == 1


def test_errors_inside_a_right_span_are_counted_apart():
    outer = (0, 9, "a")
    _, kinds = errors(
        [outer, (1, 2, "b"), (3, 5, "b"), (6, 9, "b")], [outer, (3, 4, "b"), (6, 9, "c")]
    )
    assert kinds == {"missed": 1, "wrong_boundary": 1, "wrong_type": 1}


def test_two_labels_on_one_extent():
    report, kinds = errors([(1, 3, "a"), (1, 3, "b")], [(1, 3, "b"), (1, 3, "c")])
    assert kinds == {"wrong_type": 1}
    assert report.confusion.counts == [[0, 0, 1, 0], [0, 1, 0, 0], [0] * 4, [0] * 4]
    assert report.classification.f1 == 4 / 8  # two characters with two tags each, and b's match


def test_a_missed_inner_span_costs_its_own_characters():
    report, _ = errors([(1, 5, "a"), (1, 2, "b")], [(1, 5, "a"), (6, 7, "a")])
    assert (report.classification.precision, report.classification.recall) == (4 / 5, 4 / 5)
    assert (report.identification.precision, report.identification.recall) == (1, 4 / 5)


def test_the_commands_report_layers_only_where_there_are_some(tmp_path, capsys):
    def run(command, *markups, options=("--json",)):
        paths = [tmp_path / f"{name}.jsonl" for name in "xy"]
        for path, markup in zip(paths, markups, strict=True):
            with path.open("wb") as stream:
                write_records([Record(TEXT, markup)], stream, "jsonl")
        assert main([command, *map(str, paths), *options]) == 0
        return capsys.readouterr().out

    for command in ("score", "agree"):
        assert "layers" not in json.loads(run(command, GOLD.flat(), PREDICTED.flat()))
        layers = json.loads(run(command, GOLD, PREDICTED))["layers"]
        assert [each["layer"] for each in layers] == ["attribute", "code", "relation", "category"]
        text = run(command, GOLD, PREDICTED, options=())
        assert "Relations, between spans that match" in text
        assert "status (all values)" in text
    merged = json.loads(run("merge", GOLD, GOLD, options=()))
    assert merged == json.loads((tmp_path / "x.jsonl").read_text("utf-8"))


def test_one_term_with_two_codes():
    records = [Record(TEXT, markup) for markup in (PREDICTED, GOLD, GOLD, GOLD.flat())]
    (conflict,) = find_code_conflicts(records)
    assert conflict.term == "头痛"
    assert list(conflict.uses.items()) == [({"R51"}, 2), ({"G44"}, 1)]


def test_labels_that_always_go_together_are_consistent():
    both = Record(TEXT, markup_of((1, 3, "a"), (1, 3, "b")))
    assert find_inconsistencies([both, both]) == []
    (found,) = find_inconsistencies([both, both, Record(TEXT, markup_of((1, 3, "a")))])
    assert found.uses == {"a": 3, "b": 2}


def test_an_inner_span_is_expected_only_in_the_term_that_had_it():
    nested, outer = markup_of((1, 3, "a"), (1, 2, "body")), markup_of((1, 3, "a"))
    records = [
        Record(TEXT, nested),
        Record("无头绪", outer),
        Record(TEXT, outer, unknown_labels=frozenset({"layer:nesting"})),
    ]
    assert find_inconsistencies(records) == []
    (found,) = find_inconsistencies([*records, Record(TEXT, outer)])
    assert (found.term, found.uses) == ("头", {"body": 1, None: 1})


def test_a_suspects_fix_keeps_the_other_layers():
    redrawn = Suspect(0, 1.0, (FEVER.bare(),), (Span(3, 4, "symptom"),)).fixed(GOLD)
    assert redrawn == Markup([HEADACHE, PREDICTED.spans[1], DRUG], TREATS, GOLD.categories)
    assert Suspect(0, 1.0, (FEVER.bare(),)).fixed(GOLD) == GOLD.with_spans([HEADACHE, DRUG])
