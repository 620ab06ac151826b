from nermodels import Prediction
from nermodels.markup import Markup
from nermodels.records import Record
from nermodels.selection import choose
from nermodels.spans import Span, Suggestion


def order(*rows, accepted=()):
    """Each row is a text that starts with a candidate, then its confidence and perhaps label."""
    predictions = [
        Prediction([], 1 - chance, [Suggestion(0, 2, label, chance)])
        for _, chance, label, *_ in ((*row, "common") for row in rows)
    ]
    return choose([row[0] for row in rows], predictions, accepted)


def test_doubt_is_weighed_against_the_length_to_read():
    long = "咳嗽" + "已经有很长一段时间了" * 5
    assert order(("头痛三天", 1.0), (long, 0.5), ("恶心想吐", 0.5)) == [2, 1, 0]


def test_one_doubtful_term_is_not_asked_about_twice_in_a_row():
    assert order(("头痛三天", 0.5), ("头痛欲裂", 0.5), ("恶心想吐", 0.6)) == [0, 2, 1]


def test_near_duplicates_are_left_for_later():
    assert order(("头痛三天了该怎么办呢", 0.5), ("头痛三天了该怎么办啊", 0.5)) == [0]


def test_a_rare_label_comes_first():
    rows = ("头痛三天", 0.5), ("针灸有用", 0.5, "rare")
    assert order(*rows, accepted=[Record("咳嗽", Markup([Span(0, 2, "common")]))] * 500) == [1, 0]


def test_a_term_that_people_have_answered_is_worth_less():
    assert order(("头痛三天", 0.5), ("恶心想吐", 0.5), accepted=[Record("又头痛", Markup())]) == [
        1,
        0,
    ]
