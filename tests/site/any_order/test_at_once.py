"""Two changes made at once, by real threads, both apply or one is refused."""

import json
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest
from django.db import connection

from annotator.labelling import decisions

pytestmark = pytest.mark.django_db(transaction=True)

TEXTS = [f"头痛风寒{number}天又发热" for number in range(120)]


def at_once(*requests):
    """Return the status of each request."""
    start = Barrier(len(requests))

    def send(request):
        try:
            start.wait(30)
            return request().status_code
        finally:
            connection.close()

    with ThreadPoolExecutor(len(requests)) as pool:
        return list(pool.map(send, requests))


@pytest.fixture
def fixing(site, monkeypatch):
    """Prepares fixes that have all read the corpus before any of them is written."""
    site.import_file({text: {} for text in TEXTS})
    have_read, building = Barrier(2), decisions.building

    def building_together(*args, **options):
        have_read.wait(30)
        return building(*args, **options)

    monkeypatch.setattr(decisions, "building", building_together)

    def prepare(person, term, label):
        body = {"term": term, "label": site.label_id(label), "revision": site.look_at(term)}
        return lambda: person.post("review/fixes", body)

    return prepare


def outcomes(site):
    return [json.loads(each) for each in set(map(json.dumps, site.corpus().values()))]


def test_fixes_of_different_terms_both_apply(site, fixing, manager, reviewer):
    fixes = fixing(manager, "头痛", "symptom"), fixing(reviewer, "发热", "symptom")
    assert at_once(*fixes) == [201, 201]
    assert outcomes(site) == [{"头痛": "symptom", "发热": "symptom"}]


@pytest.mark.parametrize("other", ["头痛", "痛风"])
def test_of_two_fixes_of_the_same_words_one_is_refused(site, fixing, manager, reviewer, other):
    statuses = at_once(fixing(manager, "头痛", "symptom"), fixing(reviewer, other, "disease"))
    assert sorted(statuses) == [201, 409]
    assert outcomes(site) == [{"头痛": "symptom"} if statuses[0] == 201 else {other: "disease"}]


def test_a_fix_that_was_seen_before_another_ended_applies_too(site):
    site.import_file({text: {} for text in TEXTS})
    body = {"term": "发热", "label": site.label_id("symptom"), "revision": site.look_at("发热")}
    site.fix("头痛", "symptom")
    site.decide(TEXTS[0], {})
    assert site.call("post", "review/fixes", body)["uses"] == len(TEXTS) - 1


def deciding(site, person, text, label, **body):
    address = f"review/cases/{site.sentence(text).pk}"
    body["spans"] = [{"start": 0, "end": 2, "label": site.label_id(label)}]
    body["revision"] = person.get(address).json()["revision"]
    return lambda: person.post(address, body)


def test_of_two_decisions_one_is_refused(site, manager, reviewer):
    site.import_file(dict.fromkeys(TEXTS[:10]))
    for text in TEXTS[:10]:
        requests = (
            deciding(site, manager, text, "symptom"),
            deciding(site, reviewer, text, "disease"),
        )
        statuses = at_once(*requests)
        assert sorted(statuses) == [201, 409]
        assert site.corpus()[text] == {"头痛": "symptom" if statuses[0] == 201 else "disease"}


def test_an_example_a_setting_and_a_label_change_all_apply(site, admin, manager, reviewer):
    """Each of them locks both the project and its clock, which must not deadlock."""
    site.import_file(dict.fromkeys(TEXTS[:10]))
    rename = f"labels/{site.label_id('treatment')}/rename"
    for number, text in enumerate(TEXTS[:10]):
        assert at_once(
            deciding(site, reviewer, text, "symptom", as_example=True),
            lambda n=number: manager.patch("", {"overlap_share": n / 20}),
            lambda n=number: admin.post(rename, {"name": f"cure{n}"}),
        ) == [201, 200, 200]
    guidelines = manager.get("").json()["guidelines"]
    assert all(text in guidelines for text in TEXTS[:10])


def test_labels_cannot_be_merged_into_each_other(site, admin, manager):
    first, second = site.label_id("symptom"), site.label_id("disease")
    statuses = at_once(
        lambda: admin.post(f"labels/{first}/merge", {"into": second}),
        lambda: manager.post(f"labels/{second}/merge", {"into": first}),
    )
    assert sorted(statuses) in ([200, 404], [200, 409])


def test_an_export_holds_all_of_a_fix_or_none(site, manager, reviewer):
    site.import_file({text: {} for text in TEXTS})
    body = {"term": "头痛", "label": site.label_id("symptom"), "revision": site.look_at("头痛")}
    counts = set()

    def export_until_it_shows():
        for _ in range(2000):
            if (response := manager.get("export")).status_code == 200:
                counts.add(b"".join(response.streaming_content).count(b'"symptom"'))
            if counts - {0}:
                break
        return response

    assert at_once(export_until_it_shows, lambda: reviewer.post("review/fixes", body)) == [200, 201]
    assert counts - {0} == {len(TEXTS)}


def test_a_decision_that_loses_to_an_undo_is_refused(site, reviewer, monkeypatch):
    undo, lock = site.import_file({TEXTS[0]: None}), decisions.lock
    request = deciding(site, reviewer, TEXTS[0], "symptom")
    monkeypatch.setattr(decisions, "lock", lambda project: (undo(), lock(project)))
    assert request().status_code == 409
