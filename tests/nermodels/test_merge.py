import json
from itertools import combinations

from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.crowds import opinion_crowd
from benchmarks.merging import cross_validate, f1, vote
from nermodels.cli import main
from nermodels.markup import Markup
from nermodels.quality.items import Item
from nermodels.quality.merge import Merger, merge_items
from nermodels.spans import Span, keep_disjoint, overlap
from nermodels.tags import tags_to_spans
from tests.markups import markup_of
from tests.random_markups import markups

TEXT = "左侧头痛了两天"
HEADACHE = Span(2, 4, "symptom")
readings = st.lists(st.sampled_from(["O", "B-a", "I-a", "I-b"]), min_size=7, max_size=7)


@settings(derandomize=True, deadline=None, max_examples=40)
@given(st.lists(st.lists(readings.map(tags_to_spans), min_size=1, max_size=5), max_size=6))
def test_a_proposal_keeps_majorities_and_invents_nothing(sentences):
    items = [
        Item(TEXT, dict(zip("vwxyz", map(Markup, spans), strict=False))) for spans in sentences
    ]
    for people, record in zip(sentences, merge_items(items), strict=True):
        marked = [span for spans in people for span in spans]
        majority = {span for span in marked if 2 * marked.count(span) > len(people)}
        assert majority <= set(record.spans) <= set(marked)
        assert keep_disjoint(record.spans) == record.spans


def test_with_nothing_learnt_a_span_that_one_of_two_missed_is_kept():
    assert Merger().merge(TEXT, {"x": Markup([HEADACHE]), "y": Markup()}) == Markup([HEADACHE])
    assert Merger().merge(TEXT, {"x": Markup([HEADACHE]), "y": Markup(), "z": Markup()}) == Markup()


def test_a_tie_between_two_goes_to_what_the_team_does_elsewhere():
    merger = Merger.fit([Item(TEXT, {"x": Markup([HEADACHE]), "y": Markup([HEADACHE])})] * 5)
    for wrong in (Span(0, 4, "symptom"), Span(2, 5, "symptom"), Span(2, 4, "disease")):
        assert merger.merge(TEXT, {"x": Markup([wrong]), "y": Markup([HEADACHE])}) == Markup(
            [HEADACHE]
        )
        assert merger.merge(TEXT, {"x": Markup([HEADACHE]), "y": Markup([wrong])}) == Markup(
            [HEADACHE]
        )


def test_an_inner_span_is_voted_on_apart_from_the_span_around_it():
    outer, both = Markup([HEADACHE]), Markup([HEADACHE, Span(2, 3, "body")])
    assert Merger().merge(TEXT, {"x": both, "y": both}) == both
    assert Merger().merge(TEXT, {"x": both, "y": outer}) == both
    assert Merger().merge(TEXT, {"x": both, "y": outer, "z": outer}) == outer


def test_spans_that_nobody_marked_together_are_not_nested():
    merged = Merger().merge(TEXT, {"x": Markup([HEADACHE]), "y": Markup([Span(2, 3, "body")])})
    assert len(merged.spans) == 1


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.lists(markups(), min_size=1, max_size=4))
def test_a_proposal_of_every_layer_is_one_that_a_person_could_have_made(given_markups):
    people = dict(zip("wxyz", given_markups, strict=False))
    merged = Merger().merge(TEXT, people)
    for a, b in combinations(merged.bare_spans(), 2):
        assert not overlap(a, b) or any({a, b} <= each.bare_spans() for each in given_markups)
    assert all(len(span.attributes) <= 1 and len(span.codes) <= 1 for span in merged.spans)
    assert len(merged.categories) <= 1
    assert frozenset.intersection(*(each.facts() for each in given_markups)) <= merged.facts()
    assert Merger().merge(TEXT, dict(reversed(people.items()))) == merged


def headache(*values, codes=(), start=2):
    return Markup([Span(start, 4, "symptom", frozenset(values), frozenset(codes))])


def test_each_attribute_is_voted_on_by_those_who_have_the_span():
    people = {"v": headache("s=1", "severe"), "w": headache("s=2"), "x": headache("s=2")}
    assert Merger().merge(TEXT, people | {"y": Markup(), "z": Markup()}) == headache("s=2")


def test_someone_who_drew_the_span_differently_breaks_a_tie():
    for value in ("s=1", "s=2"):
        people = {"x": headache("s=1"), "y": headache("s=2"), "z": headache(value, start=0)}
        assert Merger().merge(TEXT, people) == headache(value)


def test_a_tie_of_codes_goes_to_the_code_that_the_term_had_before():
    people = {"x": headache(codes=["G44"]), "y": headache(codes=["R51"])}
    for earlier in people.values():
        assert Merger.fit([Item(TEXT, {"z": earlier})]).merge(TEXT, people) == earlier


def test_a_tie_of_categories_goes_to_whoever_agrees_with_others():
    a, b = (Markup(categories=frozenset(each)) for each in "ab")
    merger = Merger.fit([Item(TEXT, {"x": a, "y": b, "z": b})] * 3)
    assert [merger.merge(TEXT, {"x": x, "y": y}) for x, y in ((a, b), (b, a))] == [b, a]


def test_nobody_votes_against_what_they_could_not_mark():
    full = headache("severe", codes=["R51"])
    full = full.with_spans([*full.spans, Span(2, 3, "body"), Span(5, 7, "time")])
    people = {"x": full, "y": headache(), "z": headache()}
    unknown = dict.fromkeys("yz", frozenset({"severe", "time", "layer:codes", "layer:nesting"}))
    assert Merger().merge(TEXT, people, unknown) == full
    assert Merger().merge(TEXT, people) == headache()


def test_a_lone_mark_is_judged_by_who_made_it():
    # Careful and thorough mark each text's one entity, which hasty misses. Wild marks elsewhere.
    texts = [f"{chr(0x4E00 + n)}痛{chr(0x5E00 + n)}了两天" for n in range(61)]
    entity = markup_of((0, 2, "a"))
    team = {
        "careful": entity,
        "thorough": entity,
        "hasty": Markup(),
        "wild": markup_of((2, 4, "a")),
    }
    merger = Merger.fit(Item(text, team) for text in texts[1:])
    assert merger.merge(texts[0], {p: team[p] for p in ("careful", "hasty", "wild")}) == entity


def test_merging_beats_a_vote_by_character_on_a_real_crowd(shared):
    crowd = opinion_crowd()
    by_vote = f1((case.gold, vote(case.item, ties_to_spans=True)) for case in crowd)
    assert f1(cross_validate(crowd)) > by_vote + 0.03


def test_the_command_writes_one_line_for_each_sentence(tmp_path, capsys):
    spans = [{"start": 2, "end": 4, "label": "symptom"}]
    rows = [{"id": 1, "text": TEXT, "spans": spans, "annotator": name} for name in "xy"]
    rows.append({"id": 2, "text": "还没标"})
    path = tmp_path / "team.jsonl"
    path.write_text("\n".join(map(json.dumps, rows)), "utf-8")
    assert main(["merge", str(path)]) == 0
    merged = list(map(json.loads, capsys.readouterr().out.splitlines()))
    assert merged == [{"id": 1, "text": TEXT, "spans": spans}, rows[2]]
