import json
import random
from dataclasses import replace

import pytest

from nermodels.cli import main
from nermodels.digests import document_digest
from nermodels.formats import read_records, write_records
from nermodels.markup import Markup
from nermodels.records import Record
from nermodels.simulation.effort import count_corrections, yedda_corrections
from nermodels.simulation.replay import replay
from nermodels.spans import Span
from nermodels.suggestions.held_out import is_held_out


def corpus(count, label_of):
    """Each sentence has one term of its own."""
    terms = [chr(0x4E00 + 2 * n) + chr(0x4E01 + 2 * n) for n in range(count)]
    return [
        Record(f"我有{term}了", Markup([Span(2, 4, label_of(n))]), id=n)
        for n, term in enumerate(terms)
    ]


def test_corrections_worked_out_on_paper():
    gold = [Span(0, 2, "a"), Span(4, 6, "a"), Span(8, 9, "a")]
    assert count_corrections(gold, []) == 3
    assert count_corrections(gold, gold) == 0
    # One right, one with a wrong boundary, one to draw, and one to remove.
    assert count_corrections(gold, [Span(0, 2, "a"), Span(4, 7, "a"), Span(10, 11, "a")]) == 3


def test_yedda_takes_the_longest_match_and_latest_label_and_forgets_rejections():
    answers = [
        Record("头痛", Markup([Span(0, 1, "b")])),
        Record("头痛", Markup([Span(0, 2, "d")])),
        Record("头痛", Markup([Span(0, 2, "s")])),
        Record("头痛", Markup([Span(0, 2, "s")])),
        Record("头痛", Markup([])),
        Record("头痛", Markup([])),
    ]
    assert list(yedda_corrections(answers)) == [1, 1, 1, 0, 1, 1]


@pytest.mark.parametrize("order", ["shuffled", "active"])
def test_random_labels_are_guessed_no_better_than_by_chance(order):
    draw = random.Random(0)
    effort, met = replay(corpus(60, lambda _: draw.choice("abcdefgh")), order=order, model=None)
    assert sorted(record.id for record in met) == list(range(60))
    assert effort.corrections >= 45
    assert replay(corpus(60, lambda _: "a"), order=order, model=None)[0].corrections < 15


@pytest.mark.parametrize("order", ["shuffled", "active"])
def test_later_answers_change_nothing_before_them(order):
    records = corpus(30, lambda n: "ab"[n % 2])
    met = replay(records, order=order, model="lexicon")[1]
    seen = {record.id for record in met[:15]}
    altered = [r if r.id in seen else replace(r, markup=Markup([Span(0, 1, "z")])) for r in records]
    again = replay(altered, order=order, model="lexicon")[1]
    assert [(r.id, r.suggestions) for r in again[:16]] == [(r.id, r.suggestions) for r in met[:16]]


def test_the_trace_accounts_for_the_report(tmp_path, capsys):
    records, file, trace = corpus(20, lambda _: "a"), tmp_path / "in.jsonl", tmp_path / "trace"
    with file.open("wb") as stream:
        write_records(records, stream, "jsonl")
    assert main(["simulate", str(file), "--test", str(file), "--trace", str(trace), "--json"]) == 0
    report = json.loads(capsys.readouterr().out)
    lines = list(read_records(trace))
    assert len(lines) == 20 and not lines[0].suggestions
    assert report["corrections"] == sum(
        count_corrections(records[line.id].spans, (s.span for s in line.suggestions))
        for line in lines
    )
    assert report["yedda_corrections"] == 20 and report["curve"][-1]["test_f1"] == 1


def test_held_out_records_get_no_suggestions_and_all_their_spans_count():
    records = [Record(f"我有头痛{n}天", Markup([Span(2, 4, "a")])) for n in range(40)]
    effort, labelled = replay(records, model=None)
    held_out = [is_held_out(document_digest([record.text]), 0) for record in labelled]
    assert held_out[:20] == [turn % 10 == 0 for turn in range(1, 21)]
    assert [not record.suggestions for record in labelled[1:]] == held_out[1:]
    assert effort.corrections == 1 + sum(held_out)
