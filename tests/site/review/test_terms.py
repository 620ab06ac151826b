import pytest

from annotator.review import tasks
from tests.site.review import measuring

HEAD, ILL = (0, 2, "symptom"), (0, 2, "disease")


def accepted(sentences):
    return [measuring.accepted(sentence) for sentence in sentences]


@pytest.fixture
def varied(add):
    usual = add(("头痛", [HEAD]), ("头痛了", [HEAD]), ("头痛啊", [HEAD]))
    odd = add(("头痛😀头痛", [ILL]), ("头痛医头", []), ("偏头痛", [(0, 3, "disease")]))
    return usual + odd + add(("头痛吗", []), split="test")


def fix(client, label, **body):
    body.setdefault("revision", client.get("review/terms/uses?term=头痛").json()["revision"])
    return client.post("review/fixes", {"term": "头痛", "label": label, **body})


@pytest.mark.parametrize("at_once", [0, 100])
def test_inconsistent_terms_are_listed(varied, reviewer, ids, run_jobs, monkeypatch, at_once):
    monkeypatch.setattr(tasks, "SEARCHED_AT_ONCE", at_once)
    assert bool(reviewer.get("review/terms").json()["job"]) == (not at_once)
    run_jobs()
    (found,) = reviewer.get("review/terms").json()["terms"]
    uses = {use["label"]: use["count"] for use in found["uses"]}
    assert (found["term"], uses) == ("头痛", {ids["symptom"]: 3, None: 3, ids["disease"]: 1})
    others = reviewer.get(f"review/terms/uses?term=头痛&unlike={ids['symptom']}").json()
    assert (others["count"], others["held_out"], others["uses"][1]["before"]) == (4, 1, "头痛😀")


def test_a_bulk_fix_spares_what_it_should_and_is_undone_in_one_step(varied, reviewer, ids):
    before = accepted(varied)
    made = fix(reviewer, ids["symptom"], spare=[{"sentence": varied[4].pk, "start": 0}]).json()
    assert made["uses"] == 2
    assert accepted(varied) == [*before[:3], [HEAD, (3, 5, "symptom")], *before[4:]]
    assert reviewer.get("review/fixes").json() == [made]
    reviewer.delete(f"review/fixes/{made['id']}")
    assert accepted(varied) == before


def test_a_bulk_fix_touches_nothing_that_was_not_seen(varied, add, annotator, reviewer, ids):
    (later,) = add("头痛难忍")
    revision = reviewer.get("review/terms/uses?term=头痛").json()["revision"]
    annotator.save(later, ILL)
    fix(reviewer, None, revision=revision, held_out=True)
    assert accepted([varied[0], later]) == [[], [ILL]]
    assert fix(reviewer, ids["symptom"], revision=revision).status_code == 409


def test_an_import_cannot_be_undone_as_a_fix(varied, reviewer):
    assert reviewer.delete(f"review/fixes/{varied[0].changeset_id}").status_code == 404
