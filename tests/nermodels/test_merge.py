import json

from hypothesis import given, settings
from hypothesis import strategies as st

from nermodels.cli import main
from nermodels.markup import Markup
from nermodels.quality.items import Item
from nermodels.quality.merge import Merger, merge_items
from nermodels.spans import Span, keep_disjoint
from nermodels.tags import tags_to_spans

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


def test_the_command_writes_one_line_for_each_sentence(tmp_path, capsys):
    spans = [{"start": 2, "end": 4, "label": "symptom"}]
    rows = [{"id": 1, "text": TEXT, "spans": spans, "annotator": name} for name in "xy"]
    rows.append({"id": 2, "text": "还没标"})
    path = tmp_path / "team.jsonl"
    path.write_text("\n".join(map(json.dumps, rows)), "utf-8")
    assert main(["merge", str(path)]) == 0
    merged = list(map(json.loads, capsys.readouterr().out.splitlines()))
    assert merged == [{"id": 1, "text": TEXT, "spans": spans}, rows[2]]
