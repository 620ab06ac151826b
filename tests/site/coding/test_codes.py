import subprocess
import sys

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from annotator.coding.storing import delete_terminologies
from annotator.corpus.models import Sentence
from annotator.installation.tables import dump_table, load_table
from annotator.projects.actions import create_project
from annotator.terminology import searching
from annotator.terminology.codes import unknown_codes
from annotator.terminology.models import IndexPart, StoredConcept, Terminology
from tests.site.coding.conftest import coded
from tests.site.layers import add_terminology

pytestmark = pytest.mark.usefixtures("layered")


def save(person, sentence, *codes, **body):
    return person.save_markup(sentence, coded("", *codes)[1], **body)


def earlier(person, sentence, term="头痛"):
    answer = person.post(f"sentences/{sentence.pk}/earlier-codes", {"terms": [term]}).json()
    return [([each["code"] for each in use["codes"]], use["count"]) for use in answer["uses"]]


def test_a_search_gives_names_and_the_synonym_that_matched(annotator, found):
    assert annotator.get("codes", {"text": "发烧", "limit": 1}).json() == [
        {"code": "R50.9", "name": "发热", "synonym": "发烧", "is_near": False}
    ]
    assert found("") == found("%_") == []
    names = annotator.post("codes/names", {"codes": ["R51", "r51", "X"]}).json()
    assert names == [{"code": "R51", "name": "头痛"}]


def test_a_large_index_answers_the_same(found, monkeypatch):
    usual = found("头痛")
    monkeypatch.setattr(searching, "_LARGE_INDEX_BYTES", 0)
    assert found("头痛") == usual != []


def test_another_projects_terminology_is_not_seen(project, found):
    add_terminology(create_project("其他"), "Z99")
    assert (found("Z99"), unknown_codes(project, ["Z99", "R51"])) == ([], {"Z99"})


def test_a_search_that_meets_a_replacement_answers_from_the_new_one(project, found, monkeypatch):
    load = searching._load

    def load_late(*arguments):
        monkeypatch.setattr(searching, "_load", load)
        add_terminology(project, "Z99")
        return load(*arguments)

    monkeypatch.setattr(searching, "_load", load_late)
    assert found("Z99") == ["Z99"]


def test_a_backups_tables_bring_the_search_back(project, found):
    tables = {model: list(dump_table(model)) for model in (Terminology, StoredConcept, IndexPart)}
    delete_terminologies(project)
    for model, lines in tables.items():
        load_table(model, lines)
    assert found("gxy") == ["I10"]


def test_a_new_code_must_be_in_the_terminology(add, annotator, reviewer):
    (sentence,) = add("头痛三天")
    refusal = save(annotator, sentence, "R51", "X1")
    assert (refusal.status_code, sentence.annotations.count()) == (400, 0)
    assert "terminology has no code X1." in refusal.json()["detail"]
    assert save(annotator, sentence, "R51").status_code == 200
    case = f"review/cases/{sentence.pk}"
    span = annotator.get(f"sentences/{sentence.pk}/annotation").json()["spans"][0]
    body = {"spans": [span | {"codes": ["X1"]}], "revision": reviewer.get(case).json()["revision"]}
    assert "no code X1" in reviewer.post(case, body).json()["detail"]


def test_a_code_that_the_terminology_has_lost_blocks_no_revision(project, add, annotator):
    add_terminology(project, "X1")
    (sentence,) = add("头痛三天")
    base = save(annotator, sentence, "X1").json()["save_id"]
    add_terminology(project)
    assert save(annotator, sentence, "X1", "R51", base=base).status_code == 200


def test_a_save_without_codes_asks_nothing_of_the_terminology(add, annotator):
    (sentence,) = add("头痛三天")
    with CaptureQueriesContext(connection) as queries:
        assert annotator.save(sentence, (0, 2, "symptom")).status_code == 200
    assert not [query for query in queries if "terminology" in query["sql"]]


def test_without_a_terminology_the_accepted_codes_are_known(project, add, annotator, found):
    delete_terminologies(project)
    first, second, _ = add("头痛一天", "头痛两天", coded("头痛三天", "X1", '编"码'))
    (held_out,) = add(coded("眩晕三天", "X2"), split="test")
    assert unknown_codes(project, ["X1", "x1", "X", '编"码']) == {"x1", "X"}
    assert unknown_codes(project, [f"X{n}" for n in range(6)]) == {"X0", "X3", "X4", "X5"}
    assert save(annotator, first, "X2").status_code == 200
    assert "the project has no terminology" in save(annotator, second, "R51").json()["detail"]
    assert found("x") == ["X1", "X2"]
    assert found("头痛", sentence=second.pk) == ["X1", "X2", '编"码']
    assert found("眩晕") == found("头痛", sentence=held_out.pk) == []
    assert found("X1", sentence=held_out.pk) == ["X1"]


def test_a_terms_earlier_codes_come_commonest_first(add, annotator):
    uses = [("G44",), ("R51", "R52"), ("R51", "R52"), ("X1",), ("X1",), ("X1",), ()]
    *_, other, sentence = add(
        *(coded(f"头痛{n}天", *codes) for n, codes in enumerate(uses)), "咳嗽", "头痛吗"
    )
    assert earlier(annotator, sentence) == [(["R51", "R52"], 2), (["G44"], 1)]  # X1 is unknown
    assert earlier(annotator, other) == []  # the term is not in it


def test_held_out_sentences_and_checks_neither_give_nor_get_earlier_codes(add, annotator):
    check, sentence, _ = add(coded("头痛一天", "G44"), "头痛吗", coded("头痛两天", "R51"))
    Sentence.objects.filter(pk=check.pk).update(is_check=True)
    _, held_out = add(coded("头痛三天", "R52"), "头痛四天", split="test")
    assert earlier(annotator, sentence) == [(["R51"], 1)]
    assert earlier(annotator, held_out) == earlier(annotator, check) == []


def test_saves_that_wait_for_review_count_only_for_their_author(project, add, annotator, teammate):
    project.require_review = True
    project.save()
    first, sentence = add("头痛三天", "头痛吗")
    (held_out,) = add("头痛四天", split="test")
    save(annotator, first, "R51")
    save(annotator, held_out, "R52")
    assert (earlier(annotator, sentence), earlier(teammate, sentence)) == ([(["R51"], 1)], [])
    assert earlier(annotator, first) == []


def test_an_idle_site_loads_neither_pinyin_nor_the_search():
    script = (
        "import django, sys; django.setup(); import annotator.urls, annotator.coding.tasks;"
        "print({'pypinyin', 'nermodels.terminology.index'} & sys.modules.keys())"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"
