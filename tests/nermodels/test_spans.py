import pytest

from nermodels.markup import Markup
from nermodels.metrics.counts import Counts, count_spans
from nermodels.records import Record
from nermodels.spans import Span, flatten
from nermodels.tags import spans_to_tags, tags_to_spans

ADJACENT = [Span(0, 3, "a"), Span(3, 4, "a"), Span(5, 7, "Fin-Concept")]


@pytest.mark.parametrize(
    ("scheme", "prefixes"), [("bio", "BIIBOBI"), ("bmes", "BMESOBE"), ("bioes", "BIESOBE")]
)
def test_tags_round_trip(scheme, prefixes):
    tags = spans_to_tags(ADJACENT, 7, scheme=scheme)
    assert "".join(tag[0] for tag in tags) == prefixes
    assert tags_to_spans(tags) == ADJACENT


def test_a_stray_inside_tag_starts_a_span():
    assert tags_to_spans(["O", "I-a", "I-a", "I-b"]) == [Span(1, 3, "a"), Span(3, 4, "b")]


def test_flatten_keeps_the_longer_span():
    spans = [Span(1, 2, "a"), Span(0, 3, "b"), Span(2, 4, "c"), Span(4, 5, "d")]
    assert flatten(spans) == [Span(0, 3, "b"), Span(4, 5, "d")]


def test_a_label_added_later_is_not_counted_against_a_model():
    gold = Record("头痛服药", Markup([Span(0, 2, "symptom")]), unknown_labels=frozenset({"drug"}))
    assert count_spans([gold], [[Span(0, 1, "symptom"), Span(3, 4, "drug")]]) == Counts(0, 1, 1)


def test_nothing_to_score_is_none():
    assert Counts().f1 is None
