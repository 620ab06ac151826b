"""Agreement on each layer, worked on paper. F1 is 2 × matches / both people's facts."""

import pytest
from sklearn.metrics import cohen_kappa_score

from nermodels.facts import FactKind
from nermodels.markup import Markup, Relation
from nermodels.quality.agreement import measure_agreement, measure_items
from nermodels.quality.comparisons import Comparisons, Pair, Reading, compare_sentence
from nermodels.quality.items import Item
from nermodels.quality.layer_agreement import measure_layers
from nermodels.quality.pair_report import pair_to_html
from nermodels.spans import Span

TEXT = "无头痛发热服布洛芬"


def span(start, end, label="symptom", values="", codes=""):
    return Span(start, end, label, frozenset(values.split()), frozenset(codes.split()))


def item(x, y, unknown=()):
    return Item(TEXT, {"x": x, "y": y}, unknown_by={"x": frozenset(unknown)})


def only_layer(items):
    (layer,) = measure_items(items).layers
    return layer


def f1_by_label(layer):
    return {label: each.f1.value for label, each in layer.by_label.items()}


def test_plain_spans_have_no_layers():
    assert measure_items([item(Markup([span(1, 3)]), Markup([span(1, 4)]))]).layers == []


def test_a_choice():
    # Six matching spans:  x  a a a p p p      a is absent, p is present
    #                      y  a a p p p -
    # F1: 4 matches among 6 + 5 values, so 8/11. Absent: 2 of 3 + 2. Present: 2 of 3 + 3.
    # Kappa: observed 4/6; by chance (3×2 + 3×3 + 0×1) / 36 = 15/36; (24 - 15) / (36 - 15) = 3/7.
    values = {"a": "status=absent", "p": "status=present", "-": ""}
    items = [
        item(*(Markup([span(1, 3, values=values[each])]) for each in pair))
        for pair in zip("aaappp", "aappp-", strict=True)
    ]
    agreement = measure_items(items)
    (layer,) = agreement.layers
    assert agreement.overall.exact.value == 1
    assert (layer.layer, layer.overall.facts, layer.overall.f1.value) == ("attribute", 11, 8 / 11)
    assert f1_by_label(layer) == {"status=absent": 4 / 5, "status=present": 4 / 6}
    (status,) = layer.by_attribute
    assert (status.name, status.kappa.value) == ("status", pytest.approx(3 / 7))
    assert status.kappa.interval[0] < 3 / 7 < status.kappa.interval[1]
    assert [(c.first, c.second, c.count) for c in layer.confused_labels] == [
        ("status=absent", "status=present", 1)
    ]


def test_attributes_count_only_on_spans_that_match():
    # 头痛 matches: status agrees, and only x says severe. 发热 has two boundaries, so its values
    # are not compared. F1: 1 match among 2 + 1 values.
    x = Markup([span(1, 3, values="status=absent severe"), span(3, 5, values="status=absent")])
    y = Markup([span(1, 3, values="status=absent"), span(3, 4, values="status=present")])
    layer = only_layer([item(x, y)])
    assert layer.overall.f1.value == 2 / 3
    figures = {each.name: each.agreement.f1.value for each in layer.by_attribute}
    assert figures == {"severe": 0, "status": 1}
    assert layer.by_attribute[0].kappa is None


def test_codes():
    # 头痛: {R51, G44} and {R51}. 发热: R50.9 and R50.8. 布洛芬: M01 and M01.
    # F1: 2 matches among 4 + 3 codes. Symptoms: 1 among 3 + 2. Drugs: 1 among 1 + 1.
    drug = span(6, 9, "drug", codes="M01")
    x = Markup([span(1, 3, codes="R51 G44"), span(3, 5, codes="R50.9"), drug])
    y = Markup([span(1, 3, codes="R51"), span(3, 5, codes="R50.8"), drug])
    layer = only_layer([item(x, y)])
    assert (layer.layer, layer.overall.f1.value) == ("code", 4 / 7)
    assert f1_by_label(layer) == {"drug": 1, "symptom": 2 / 5}
    assert layer.confused_labels == []


def test_relations():
    # x: 2 treats 1, 2 treats 0, 0 with 1, and 3 denies 0, which y has no span for.
    # y: 2 treats 1, 2 causes 0, 1 with 0 (the other way).
    # F1: 1 match among 3 + 3. Treats: 1 among 2 + 1.
    spans = [span(1, 3), span(3, 5), span(6, 9, "drug")]
    ours = [(2, 1, "treats"), (2, 0, "treats"), (0, 1, "with"), (3, 0, "denies")]
    theirs = [(2, 1, "treats"), (2, 0, "causes"), (1, 0, "with")]
    x = Markup([*spans, span(0, 1, "cue")], [Relation(*each) for each in ours])
    layer = only_layer([item(x, Markup(spans, [Relation(*each) for each in theirs]))])
    assert (layer.layer, layer.overall.f1.value) == ("relation", 2 / 6)
    assert f1_by_label(layer) == {"causes": 0, "treats": 2 / 3, "with": 0}


def categories(letters):
    return Markup(categories=frozenset(letters.strip("-")))


def test_categories():
    # x  a a b b - -     F1: 3 matches among 4 + 5.
    # y  a a b a a -     Kappa: observed 4/6; by chance (2×4 + 2×1 + 2×1) / 36 = 1/3; so 1/2.
    x, y = "aabb--", "aabaa-"
    layer = only_layer([item(*map(categories, pair)) for pair in zip(x, y, strict=True)])
    assert (layer.layer, layer.overall.f1.value) == ("category", 6 / 9)
    assert layer.kappa.value == pytest.approx(1 / 2) == cohen_kappa_score(list(x), list(y))


def test_several_categories():
    # x  ab a b     F1: 4 matches among 4 + 5.
    # y  ab ab b    Kappa of the sets: observed 2/3; by chance (1×2 + 1×0 + 1×1) / 9; so 1/2.
    pairs = [("ab", "ab"), ("a", "ab"), ("b", "b")]
    layer = only_layer([item(*map(categories, pair)) for pair in pairs])
    assert (layer.overall.f1.value, layer.kappa.value) == (8 / 9, pytest.approx(1 / 2))


def test_three_people_count_as_three_pairs():
    # x and y match, and z matches neither: 1 match among 6. x against the others: 1 among 4.
    layer = only_layer([Item(TEXT, dict(zip("xyz", map(categories, "aab"), strict=True)))])
    assert layer.overall.f1.value == 2 / 6
    assert {p: a.f1.value for p, a in layer.by_person.items()} == {"x": 0.5, "y": 0.5, "z": 0}


def test_a_category_may_be_called_what_a_span_label_is():
    x = Markup([span(1, 3)], categories=frozenset({"symptom"}))
    agreement = measure_items([item(x, Markup([span(1, 3)]))])
    assert agreement.by_label["symptom"].exact.value == 1
    assert f1_by_label(agreement.layers[0]) == {"symptom": 0}


def test_what_was_unknown_to_one_person_is_left_out():
    full = Markup(
        [span(1, 3, values="severe", codes="R51"), span(1, 2, "body"), span(6, 9, "drug")],
        [Relation(2, 0, "treats")],
        frozenset({"therapy"}),
    )
    unknown = ["severe", "treats", "therapy", "layer:codes", "layer:nesting"]
    agreement = measure_items([item(full.flat(), full, unknown)])
    assert (agreement.overall.exact.value, agreement.by_character.cohen.value) == (1, 1)
    assert agreement.layers == []
    assert len(measure_items([item(full.flat(), full)]).layers) == 4


def test_stored_rows_add_up_and_lead_to_their_sentences():
    names = {1: "symptom", 2: "status=absent", 3: "status=present"}
    absent, present = (Markup([Span(1, 3, 1, frozenset({value}))]) for value in (2, 3))
    sentences = {7: (absent, present, 1), 8: (absent, absent, 2), 9: (Markup(), Markup(), 2)}
    every = Comparisons.join(
        compare_sentence(pk, TEXT, [Pair(Reading(1, x), Reading(2, y), round_)], names=names)
        for pk, (x, y, round_) in sentences.items()
    )
    for chosen, f1 in ((every, 0.5), (every.select(round=1), 0), (every.select(round=2), 1)):
        (layer,) = measure_layers(chosen, person=int, label=int, names=names)
        assert layer.overall.f1.value == f1
    assert every.sentences(layer=FactKind.ATTRIBUTE) == [7, 8]
    assert every.sentences(layer=FactKind.ATTRIBUTE, labels=[3], kind="label") == [7]
    assert every.sentences(kind="label") == []


def test_the_html_report_lists_a_difference_of_attribute():
    x, y = (Markup([span(1, 3, values=each)]) for each in ("status=<absent>", ""))
    page = "".join(pair_to_html([item(x, y)], "x", "y"))
    assert "Disagreements (1)" in page
    assert "<th>Attributes<td>x: 头痛 status=&lt;absent&gt;\ny: —" in page


def test_spans_that_were_given_show_no_agreement():
    x, y = (Markup([Span(1, 3, 1, codes=frozenset({code}))]) for code in ("R51", "G44"))
    pairs = {
        7: Pair(Reading(1, x), Reading(2, x)),
        8: Pair(Reading(1, x), Reading(3, y, spans_given=True)),
    }
    every = Comparisons.join(compare_sentence(pk, TEXT, [pair]) for pk, pair in pairs.items())
    agreement = measure_agreement(every, text_of=lambda pk: TEXT, person=int, label=int)
    assert (agreement.overall.sentences, agreement.by_character.characters) == (1, len(TEXT))
    assert (list(agreement.by_person), every.sentences()) == ([1, 2], [7])
    couples = {(c.first, c.second): c.agreement.f1.value for c in agreement.layers[0].couples}
    assert couples == {(1, 2): 1, (1, 3): 0}
