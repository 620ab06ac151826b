import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.metrics import cohen_kappa_score

from nermodels.cli import main
from nermodels.markup import Markup
from nermodels.metrics.counts import compare_markup
from nermodels.metrics.text import percent
from nermodels.quality.agreement import measure_items
from nermodels.quality.comparisons import Comparisons, Pair, Reading, compare_sentence
from nermodels.quality.differences import compare_readings
from nermodels.quality.files import read_items
from nermodels.quality.items import Item, records_to_items
from nermodels.quality.pair_report import pair_to_html
from nermodels.quality.text_report import agreement_to_text
from nermodels.records import Record
from nermodels.spans import Span
from nermodels.tags import spans_to_tags, tags_to_spans

TEXT = "左侧头痛伴恶心呕吐"
YEDDA = """64.1/74.5 70.5/80.9 52.6/62.5 59.0/67.3 64.8/74.9 58.8/67.1 56.1/66.7 54.7/64.6
57.9/69.2 63.7/75.9"""


def item_of(text, readings, **options):
    return Item(text, {name: Markup(spans) for name, spans in readings.items()}, **options)


def units(rows):
    """One one-character sentence for each row of values; a dot is a missing value."""
    return [
        item_of("字", {str(n): [Span(0, 1, v)] for n, v in enumerate(row) if v != "."})
        for row in rows
    ]


def test_pairwise_f1_equals_yeddas_own(shared):
    files = sorted((shared / "corpora/yedda-five-annotators").glob("*.ann"))
    # YEDDA leaves out the two inner spans that these files have.
    flat = [Item(i.text, {p: m.flat() for p, m in i.readings.items()}) for i in read_items(files)]
    agreement = measure_items(flat)
    scores = [(c.agreement.exact.value, c.agreement.boundary.value) for c in agreement.couples]
    assert [
        f"{100 * exact:.1f}/{100 * boundary:.1f}" for exact, boundary in scores
    ] == YEDDA.split()
    assert agreement.overall.sentences == 100


def test_alpha_equals_krippendorffs_example_with_missing_values():
    observers = ["123321412...", "1233224125.3", ".3332342251.", "12332441251."]
    alpha = measure_items(units(zip(*observers, strict=True))).by_character.krippendorff
    assert alpha.value == pytest.approx(0.743, abs=5e-4)


def test_fleiss_kappa_equals_the_textbook_example():
    table = [
        [0, 0, 0, 0, 14], [0, 2, 6, 4, 2], [0, 0, 3, 5, 6], [0, 3, 9, 2, 0], [2, 2, 8, 1, 1],
        [7, 7, 0, 0, 0], [3, 2, 6, 3, 0], [2, 5, 3, 2, 2], [6, 5, 2, 1, 0], [0, 2, 2, 3, 7],
    ]  # fmt: skip
    rows = ["".join(str(value) * times for value, times in enumerate(row)) for row in table]
    assert measure_items(units(rows)).by_character.fleiss.value == pytest.approx(0.210, abs=5e-4)


@pytest.mark.parametrize("sentences", [30, 500])
def test_cohens_kappa_equals_scikit_learns(sentences):
    random = np.random.default_rng(0)
    tags = ["O", "O", "B-a", "I-a", "I-a", "B-b", "I-b"]
    first = random.choice(tags, (sentences, 9))
    second = np.where(random.random(first.shape) < 0.7, first, random.choice(tags, first.shape))
    items = [
        item_of(TEXT, {"x": tags_to_spans(a), "y": tags_to_spans(b)})
        for a, b in zip(first.tolist(), second.tolist(), strict=True)
    ]
    x, y = ([t[2:] for i in items for t in spans_to_tags(i.readings[p].spans, 9)] for p in "xy")
    agreement = measure_items(items)
    for kappa in (agreement.by_character.cohen, agreement.couples[0].cohen):
        assert kappa.value == pytest.approx(cohen_kappa_score(x, y))
        assert kappa.interval[0] < kappa.value < kappa.interval[1]
    assert agreement.by_character.characters == len(x)


def test_each_couple_has_its_own_kappa():
    rows = np.random.default_rng(0).choice(list("abcdefgh"), (40, 15))
    couples = measure_items(units(rows.tolist())).couples
    assert len(couples) == 105
    for couple in couples[::13]:
        expected = cohen_kappa_score(rows[:, int(couple.first)], rows[:, int(couple.second)])
        assert couple.cohen.value == pytest.approx(expected)


@pytest.mark.parametrize(
    "items",
    [
        [],
        [item_of("头痛", {"x": [Span(0, 2, "a")]}), item_of("发热", {"y": [Span(0, 2, "a")]})],
        [item_of("你好", {"x": [], "y": []})] * 3,
    ],
)
def test_agreement_is_not_defined_without_shared_spans(items):
    agreement = measure_items(items)
    chance = agreement.by_character
    figures = [agreement.overall.exact, chance.cohen, chance.fleiss, chance.krippendorff]
    assert [figure.value for figure in figures] == [None] * 4
    assert "not defined" in agreement_to_text(agreement)


def test_differences_are_named():
    first = [Span(0, 1, "a"), Span(2, 4, "a"), Span(4, 5, "a"), Span(5, 9, "a")]
    second = [Span(0, 1, "a"), Span(2, 4, "b"), Span(5, 7, "a"), Span(7, 9, "a")]
    kinds = [difference.kind for difference in compare_readings([Markup(first), Markup(second)])]
    assert kinds == ["agreed", "label", "missing", "boundary"]
    agreement = measure_items([item_of(TEXT, {"x": first, "y": second})])
    assert agreement.differences == dict.fromkeys(kinds, 1)
    assert (agreement.overall.exact.value, agreement.overall.boundary.value) == (2 / 8, 4 / 8)
    assert {k: a.exact.value for k, a in agreement.by_label.items()} == {"a": 2 / 7, "b": 0}
    assert [(c.first, c.second, c.count) for c in agreement.confused_labels] == [("a", "b", 1)]
    assert {term.term for term in agreement.disputed_terms} == {"头痛", "伴", "恶心呕吐"}


# In 左侧头痛, x marks the symptom and the body part inside it, and y marks only the symptom.
NESTED = {"x": [Span(0, 4, "symptom"), Span(2, 3, "body")], "y": [Span(0, 4, "symptom")]}


def test_a_missed_inner_span_is_one_missing_span():
    agreement = measure_items([item_of(TEXT, NESTED)])
    assert agreement.overall.exact.value == 2 / 3  # one match, among three spans
    assert {k: a.exact.value for k, a in agreement.by_label.items()} == {"body": 0, "symptom": 1}
    assert agreement.differences == {"agreed": 1, "label": 0, "boundary": 0, "missing": 1}
    assert [term.term for term in agreement.disputed_terms] == ["头"]


def test_an_inner_span_counts_by_character():
    # Of 9 characters, x has 3 symptom, 1 symptom and body, and 5 none; y has 4, 0 and 5.
    observed, by_chance = 8 / 9, (3 * 4 + 5 * 5) / 81
    kappa = measure_items([item_of(TEXT, NESTED)]).by_character.cohen.value
    assert kappa == pytest.approx((observed - by_chance) / (1 - by_chance))


def test_nested_spans_match_exactly_before_they_match_by_extent():
    first = [Span(0, 9, "a"), Span(0, 4, "a"), Span(0, 4, "b"), Span(5, 7, "a")]
    second = [Span(0, 9, "a"), Span(0, 4, "b"), Span(0, 4, "c"), Span(5, 8, "a")]
    found = [(d.start, d.end, d.kind) for d in compare_readings([Markup(first), Markup(second)])]
    assert found == [(0, 4, "agreed"), (0, 4, "label"), (0, 9, "agreed"), (5, 8, "boundary")]
    overall = measure_items([item_of(TEXT, {"x": first, "y": second})]).overall
    assert (overall.exact.value, overall.boundary.value) == (4 / 8, 6 / 8)


any_spans = st.sets(
    st.builds(
        lambda start, length, label: Span(start, start + length, label),
        st.integers(0, 4),
        st.integers(1, 4),
        st.sampled_from("ab"),
    ),
    min_size=1,
).map(list)


@settings(derandomize=True, deadline=None, max_examples=60)
@given(any_spans, any_spans)
def test_exact_f1_of_any_spans_equals_the_scorers(first, second):
    exact = measure_items([item_of(TEXT, {"x": first, "y": second})]).overall.exact
    assert exact.value == pytest.approx(compare_markup(Markup(first), Markup(second)).spans.f1)


def test_the_html_report_gives_an_inner_span_a_line_of_its_own():
    page = "".join(pair_to_html([item_of("左侧头痛", NESTED)], "x", "y"))
    outer = '<mark class="agreed">左侧头痛<small>symptom</small></mark>'
    inner = '左侧<mark class="missing">头<small>body · the other missed it</small></mark>痛'
    assert f"<tr><th>x<td>{outer}<tr><th>x<td>{inner}<tr><th>y<td>{outer}</table>" in page
    assert "All<td>100.0<td>50.0<td>66.7" in page


def test_a_label_that_one_person_did_not_have_is_no_disagreement():
    readings = {"x": [Span(2, 4, "a")], "y": [Span(2, 4, "a"), Span(5, 7, "new")]}
    item = item_of(TEXT, readings, unknown_labels=frozenset({"new"}))
    assert measure_items([item]).overall.exact.value == 1


def test_figures_lead_to_their_sentences():
    a, b = Markup([Span(2, 4, 1)]), Markup([Span(2, 4, 2)])
    sentences = {
        7: [Pair(Reading(1, a), Reading(2, b), round=1)],
        8: [
            Pair(
                Reading(1, a, suggested=frozenset(a.spans)),
                Reading(3, a, suggested=frozenset(a.spans)),
                round=2,
            )
        ],
        9: [Pair(Reading(2, Markup()), Reading(3, Markup()), round=1)],
    }
    every = Comparisons.join(compare_sentence(n, TEXT, r) for n, r in sentences.items())
    assert every.sentences() == [7, 9, 8]
    assert every.sentences(labels=[1]) == [7, 8]
    assert every.sentences(labels=[1, 2]) == every.sentences(kind="label") == [7]
    assert every.select(assistance="assisted").sentences(term="头痛") == [8]
    assert every.select(round=1, people=[3]).sentences() == [9]


@pytest.mark.parametrize(
    ("first", "second", "assistance"),
    [
        ([], [], "unassisted"),
        ([], None, "unassisted"),
        ([], [Span(2, 4, "a")], "mixed"),
        ([Span(2, 4, "b")], [Span(2, 4, "a")], "mixed"),
        ([Span(2, 4, "a")], [Span(2, 4, "a")], "assisted"),
    ],
)
def test_someone_who_was_shown_nothing_was_not_assisted(first, second, assistance):
    readings = (Reading(1, Markup(), frozenset(shown or ())) for shown in (first, second))
    assert Pair(*readings).assistance == assistance


def test_a_few_sentences_of_perfect_agreement_claim_no_certainty():
    exact = measure_items(units(["aa"] * 4)).overall.exact
    low = 4 / (4 + 1.96**2)  # Wilson's bound for 4 of 4
    assert exact.value == 1
    assert exact.interval == pytest.approx((2 * low / (1 + low), 1))


@pytest.mark.parametrize(
    ("share", "shown"),
    [(13 / 16, "81.3"), (23 / 80, "28.8"), (1001 / 2000, "50.1"), (0.81249, "81.2"), (1, "100.0")],
)
def test_halves_round_up(share, shown):
    assert percent(share) == shown


def test_both_reports_give_one_figure_and_interval():
    items = units(["aa"] * 13 + ["ab"] * 3)
    agreement = measure_items(items)
    low, high = map(percent, agreement.overall.exact.interval)
    headline = f"Agreement: exact F1 81.3 (95% interval {low} to {high}). Shared sentences: 16."
    assert agreement_to_text(agreement).startswith(headline)
    assert f"All<td>81.3<td>81.3<td>81.3<td>{low}–{high}" in "".join(pair_to_html(items, "0", "1"))


def test_texts_match_whatever_their_white_space():
    files = {
        "x": [Record("左侧 头痛", Markup([Span(2, 5, "a")]))],
        "y": [Record(" 左侧头 痛", Markup([Span(3, 6, "a")]))],
    }
    (item,) = records_to_items(files)
    assert item.readings == {"x": Markup([Span(3, 5, "a")]), "y": Markup([Span(3, 5, "a")])}


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ([(1, "x"), (2, "y")], [["x", "y"]]),  # ids of rows
        ([(1, "x"), (1, "y"), (2, "z")], [["x", "y"], ["z"]]),  # ids of sentences
        ([(None, "x"), (None, "x"), (None, "y")], [["x", "y"], ["x"]]),
    ],
)
def test_repeated_texts(rows, expected):
    items = records_to_items({"file": [Record(TEXT, Markup(), *row) for row in rows]})
    assert [list(item.readings) for item in items] == expected


def test_namesakes_in_two_files_are_two_people():
    (item,) = records_to_items({name: [Record(TEXT, Markup(), annotator="admin")] for name in "xy"})
    assert list(item.readings) == ["admin (x)", "admin (y)"]


def test_the_html_report_keeps_text_as_text_and_shows_a_label_conflict():
    item = item_of("<img src=x>", {"<x>": [Span(0, 4, "<a>")], "y": [Span(0, 4, "b")]})
    page = "".join(pair_to_html([item], "<x>", "y"))
    assert '<mark class="label">&lt;img<small>&lt;a&gt;' in page
    assert not any(tag in page for tag in ("<img", "<x>", "<a>"))


def test_the_command_reads_files_of_one_name_or_a_folder(tmp_path, capsys):
    for folder, last in (("x", "I-a"), ("y", "O")):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "work.bio").write_text(f"头 B-a\n痛 {last}\n\n热 B-a\n", "utf-8")
    for paths in ([tmp_path / "x/work.bio", tmp_path / "y/work.bio"], [tmp_path]):
        assert main(["agree", "--json", *map(str, paths)]) == 0
        assert json.loads(capsys.readouterr().out)["overall"]["exact"]["value"] == 0.5


@pytest.mark.parametrize("names", [["x", "x"], ["x", "z"]])
def test_the_html_report_takes_two_of_the_annotators(tmp_path, capsys, names):
    for name in "xy":
        (tmp_path / f"{name}.bio").write_text("热 B-a\n", "utf-8")
    assert main(["agree", str(tmp_path), "--html", *names]) != 0
    assert "two of: x, y" in capsys.readouterr().err
