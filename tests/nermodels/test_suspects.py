import json
from itertools import product

import pytest

from nermodels.cli import main
from nermodels.markup import Markup
from nermodels.messages import UserError
from nermodels.quality.inconsistencies import find_inconsistencies
from nermodels.quality.suspects import find_suspects
from nermodels.records import Record
from nermodels.spans import Span

SYMPTOM, DRUG = Span(2, 4, "symptom"), Span(6, 9, "drug")
ERRORS = {3: [DRUG], 20: [SYMPTOM, Span(6, 9, "symptom")], 41: [SYMPTOM, Span(6, 8, "drug")]}


def as_json(span):
    return {"start": span.start, "end": span.end, "label": span.label}


def corpus():
    parts = product(
        ["今天", "昨晚", "最近", "一直"],
        ["头痛", "发热", "咳嗽", "腹泻"],
        ["布洛芬", "青霉素", "黄连素"],
    )
    return [
        Record(f"{when}{symptom}，吃{drug}", Markup(ERRORS.get(at, [SYMPTOM, DRUG])))
        for at, (when, symptom, drug) in enumerate(parts)
    ]


def test_planted_errors_come_first_with_their_fixes():
    records = [*corpus(), Record("还没标的头痛")]
    suspects = find_suspects(records)
    assert len(suspects) == len(records) - 1
    assert {suspect.position for suspect in suspects[:3]} == set(ERRORS)
    assert all(s.fixed(records[s.position].markup) == Markup([SYMPTOM, DRUG]) for s in suspects)


def test_a_fix_leaves_inner_spans_and_attributes_alone():
    records = corpus()
    inner, drug = Span(6, 7, "part"), Span(6, 9, "drug", frozenset({"route=oral"}))
    records[3].markup = Markup([drug, inner])
    (suspect,) = [each for each in find_suspects(records) if each.position == 3]
    assert suspect.fixed(records[3].markup) == Markup([SYMPTOM, drug, inner])


def test_a_label_added_later_is_not_proposed():
    records = corpus()
    records[3].unknown_labels = frozenset({"symptom"})
    assert {s.position for s in find_suspects(records) if s.add} == {20, 41}
    assert "发热" not in [each.term for each in find_inconsistencies(records)]


def test_too_few_sentences_are_refused():
    with pytest.raises(UserError, match="at least 5"):
        find_suspects(corpus()[:1] * 9)


def test_inconsistent_strings_ignore_parts_of_words_and_of_longer_spans():
    records = [
        *[Record("头痛", Markup([Span(0, 2, "a")]))] * 3,
        Record("头痛", Markup([Span(0, 2, "b")])),
        Record("😀头痛", Markup()),
        Record("偏头痛", Markup([Span(0, 3, "b")])),
        Record("cat category", Markup([Span(0, 3, "a")])),
        Record("痛快的痛", Markup([Span(3, 4, "a")])),
    ]
    (found,) = find_inconsistencies(records)
    assert (found.term, found.uses) == ("头痛", {"a": 3, "b": 1, None: 1})


def test_the_command_writes_records_unchanged_with_their_fix(tmp_path, capsys):
    rows = [{"text": r.text, "spans": [as_json(s) for s in r.spans]} for r in corpus()]
    path = tmp_path / "corpus.jsonl"
    path.write_text("\n".join(map(json.dumps, rows)), "utf-8")
    assert main(["suspects", str(path)]) == 0
    written = list(map(json.loads, capsys.readouterr().out.splitlines()))
    assert all(row["spans"] == rows[row["meta"]["record"] - 1]["spans"] for row in written)
    fixes = {row["meta"]["record"]: row["meta"]["fix"] for row in written[:3]}
    assert fixes[4] == {"remove": [], "add": [{**as_json(SYMPTOM), "text": "发热"}]}
