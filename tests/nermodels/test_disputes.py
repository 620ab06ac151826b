from hypothesis import given, settings
from hypothesis import strategies as st

from nermodels.facts import Fact
from nermodels.markup import Markup, Relation
from nermodels.quality.disputes import find_disputes, settle
from nermodels.spans import Span
from tests.markups import markup_of
from tests.random_markups import markups

HEADACHE, DRUG = Span(1, 3, "symptom"), Span(5, 8, "drug")


def said(span, *values):
    return Span(span.start, span.end, span.label, frozenset(values))


def summary(readings, **options):
    return [(d.layer, d.kind, d.start, d.end) for d in find_disputes(readings, **options)]


def test_each_layer_has_its_own_disputes():
    first = Span(1, 3, "symptom", frozenset({"status=absent", "severe"}), frozenset({"R51"}))
    x = Markup([first, DRUG], [Relation(1, 0, "treats")], frozenset({"therapy"}))
    y = Markup([said(HEADACHE, "status=present"), DRUG], [Relation(0, 1, "treats")])
    assert summary([x, y]) == [
        ("attribute", "missing", 1, 3),
        ("attribute", "label", 1, 3),
        ("code", "missing", 1, 3),
        ("relation", "label", 1, 8),
        ("category", "missing", 0, 0),
    ]
    status = find_disputes([x, y])[1]
    assert settle(x, status, 1).facts() ^ x.facts() == status.facts
    assert (status.attribute, status.spans) == ("status", (HEADACHE,))


def test_an_outer_span_does_not_join_the_differences_inside_it():
    x = markup_of((0, 9, "a"), (1, 3, "b"), (5, 7, "b"))
    for outer, expected in (
        ([(0, 9, "a")], []),
        ([(0, 8, "a")], [("span", "boundary", 0, 9)]),
        ([], [("span", "missing", 0, 9)]),
    ):
        y = markup_of(*outer, (1, 4, "b"), (5, 7, "c"))
        assert summary([x, y]) == [*expected, ("span", "boundary", 1, 4), ("span", "label", 5, 7)]


def test_a_chosen_span_brings_what_was_said_of_it_but_resets_nothing():
    x = Markup([said(HEADACHE, "status=absent"), DRUG], [Relation(1, 0, "treats")])
    y = Markup([Span(0, 3, "symptom"), DRUG])
    (dispute,) = find_disputes([x, y])
    assert (settle(y, dispute, 0), settle(x, dispute, 1)) == (x, y)
    edited = Markup([said(HEADACHE, "status=possible"), DRUG])
    assert settle(edited, dispute, 0) == edited


def test_someone_without_the_span_has_no_say_in_its_attribute():
    readings = [Markup([said(HEADACHE, "severe")]), Markup([HEADACHE]), Markup()]
    _, attribute = find_disputes(readings)
    assert attribute.options == ({Fact(HEADACHE, "severe")}, frozenset(), None)


def test_what_someone_could_not_have_marked_is_no_dispute():
    names = {3: "layer:nesting", 4: "layer:codes"}
    x = Markup([Span(1, 3, 1, frozenset({2}), frozenset({"R51"})), Span(1, 2, 1)])
    y = Markup([Span(1, 3, 1)])
    assert len(summary([x, y], names=names)) == 3
    assert summary([x, y], names=names, unknown=[(), {2, 3, 4}]) == []


@settings(derandomize=True, deadline=None, max_examples=150)
@given(st.lists(markups(), min_size=2, max_size=3))
def test_taking_one_persons_side_everywhere_gives_their_markup(readings):
    disputes = find_disputes(readings)
    covered = [fact for dispute in disputes for fact in dispute.facts]
    assert len(covered) == len(set(covered))
    draft = readings[0]
    for dispute in disputes:
        if dispute.options[1] is not None:
            draft = settle(draft, dispute, 1)
    assert draft == readings[1]
