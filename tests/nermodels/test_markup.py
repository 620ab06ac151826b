import pytest
from hypothesis import given
from hypothesis import strategies as st

from nermodels.facts import Fact, FactKind, facts_by_kind, facts_on
from nermodels.layers import Layer
from nermodels.markup import Markup, Relation, facts_to_markup
from nermodels.messages import UserError
from nermodels.spans import Span

TEXT = "无头痛，服布洛芬"
HEAD = Span(1, 2, "body")
HEADACHE = Span(1, 3, "symptom", frozenset({"status=absent"}), frozenset({"R51"}))
DRUG = Span(5, 8, "drug")
ADVICE = frozenset({"advice"})
FULL = Markup(
    [DRUG, HEADACHE, HEAD], [Relation(0, 1, "treats"), Relation(1, 2, "site")], categories=ADVICE
)


def test_spans_are_sorted_and_relations_follow_them():
    assert FULL.spans == (HEAD, HEADACHE, DRUG)
    assert FULL.relations == (Relation(1, 0, "site"), Relation(2, 1, "treats"))


@given(st.permutations(FULL.spans), st.booleans())
def test_the_order_of_marking_makes_no_difference(spans, backwards):
    at = spans.index
    relations = [
        Relation(at(DRUG), at(HEADACHE), "treats"),
        Relation(at(HEADACHE), at(HEAD), "site"),
    ]
    again = Markup(spans, relations[::-1] if backwards else relations, ADVICE)
    assert again == FULL
    assert hash(again) == hash(FULL)


def test_empty_lists_are_no_markup():
    assert Markup([], []) == Markup()


def test_it_is_frozen_and_cannot_be_read_by_position():
    with pytest.raises(AttributeError):
        DRUG.start = 0
    for value in (DRUG, FULL):
        with pytest.raises(TypeError):
            value[0]
        with pytest.raises(TypeError):
            list(value)


@pytest.mark.parametrize("tail", [1, -1])
def test_a_relation_to_a_missing_span_is_refused(tail):
    with pytest.raises(UserError, match="missing"):
        Markup([DRUG], [Relation(0, tail, "treats")])


def test_labels_and_layers():
    assert FULL.labels() == {"body", "symptom", "drug", "status=absent", "treats", "site", "advice"}
    assert FULL.layers() == set(Layer)
    assert Markup([HEAD, DRUG]).layers() == set()


def test_labels_are_mapped_in_every_layer_and_back():
    ids = {name: number for number, name in enumerate(sorted(FULL.labels()), 1)}
    stored = FULL.map_labels(ids)
    assert stored.labels() == set(ids.values())
    assert stored.map_labels({number: name for name, number in ids.items()}) == FULL


def test_a_label_that_is_left_out_takes_its_relations_with_it():
    assert FULL.without({"body"}) == Markup([HEADACHE, DRUG], [Relation(1, 0, "treats")], ADVICE)
    assert FULL.without({"status=absent", "site", "advice"}).layers() == {
        Layer.NESTING,
        Layer.CODES,
        Layer.RELATIONS,
    }


def test_merging_two_labels_of_one_extent_leaves_one_span_with_all_that_they_had():
    disease = Span(1, 3, "disease", codes=frozenset({"G44"}))
    both = Markup([HEADACHE, disease, DRUG], [Relation(2, 0, "treats"), Relation(2, 1, "treats")])
    merged = both.map_labels({name: name for name in both.labels()} | {"disease": "symptom"})
    one = Span(1, 3, "symptom", HEADACHE.attributes, frozenset({"G44", "R51"}))
    assert merged == Markup([one, DRUG], [Relation(1, 0, "treats")])


def test_moving_keeps_every_layer_of_the_spans_that_stay():
    moved = FULL.moved(lambda start, end: (start - 1, end - 1) if end <= 3 else None)
    headache = Span(0, 2, "symptom", HEADACHE.attributes, HEADACHE.codes)
    assert moved == Markup([Span(0, 1, "body"), headache], [Relation(1, 0, "site")], ADVICE)


def test_flat_keeps_the_outer_spans_and_only_the_layers_asked_for():
    assert FULL.flat() == Markup([Span(1, 3, "symptom"), DRUG])
    assert FULL.flat(keep={Layer.RELATIONS}) == Markup(
        [Span(1, 3, "symptom"), DRUG], [Relation(1, 0, "treats")]
    )
    assert FULL.flat(keep=set(Layer)) == FULL


def test_facts_name_spans_by_extent_and_label():
    facts, headache = FULL.facts(), Span(1, 3, "symptom")
    absent, coded = Fact(headache, "status=absent"), Fact(headache, code="R51")
    treats, site = Fact(DRUG, "treats", headache), Fact(headache, "site", HEAD)
    kinds = facts_by_kind(facts)
    assert kinds[FactKind.SPAN] == {Fact(HEAD), Fact(headache), Fact(DRUG)}
    assert kinds[FactKind.ATTRIBUTE] == {absent}
    assert kinds[FactKind.CODE] == {coded}
    assert kinds[FactKind.RELATION] == {treats, site}
    assert facts - facts_on(facts, {DRUG, headache}) == {site}
    assert facts - facts_on(facts, {DRUG}) == {absent, coded, treats, site}
    assert facts_to_markup(facts) == FULL
    assert facts_to_markup(facts - {Fact(headache)}) == FULL.without({"symptom"})


@pytest.mark.parametrize(
    ("markup", "rules", "words"),
    [
        (Markup([Span(5, 9, "drug")]), {}, "outside its text"),
        (Markup([Span(5, 5, "drug")]), {}, "is empty"),
        (Markup([DRUG]), {"labels": {"body"}}, "not this project's"),
        (FULL, {}, "Span 1–3 overlaps"),
        (Markup([DRUG, DRUG]), {"layers": set(Layer)}, "overlaps"),
        (FULL, {"layers": {Layer.NESTING, Layer.CODES}}, "attributes, categories, relations"),
        (FULL, {"layers": set(Layer), "labels": FULL.labels() - {"site"}}, "relation or category"),
    ],
)
def test_validate_names_what_is_wrong(markup, rules, words):
    FULL.validate(TEXT, labels=FULL.labels(), layers=set(Layer))
    with pytest.raises(UserError, match=words):
        markup.validate(TEXT, **rules)


def test_a_relation_between_spans_that_become_one_goes():
    spans = [Span(0, 2, "disease"), Span(0, 2, "symptom"), Span(2, 3, "drug")]
    markup = Markup(spans, [Relation(0, 1, "same"), Relation(2, 0, "treats")])
    mapping = {a: a for a in markup.labels()} | {"disease": "symptom"}
    merged = markup.map_labels(mapping)
    assert {fact.map_labels(mapping) for fact in markup.facts()} == {*merged.facts(), None}
    assert merged == Markup(spans[1:], [Relation(1, 0, "treats")])
