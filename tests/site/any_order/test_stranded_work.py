"""Every unfinished sentence is somewhere, and no answer counts for more or less than it should."""

from datetime import timedelta
from uuid import uuid4

import pytest
from django.utils import timezone

from annotator.labelling.models import Annotation, Claim, Comment

TEXT = "感冒后头痛"
COLD, HEAD = {"感冒": "disease"}, {"头痛": "symptom"}
POOL = dict.fromkeys(f"第{number}句" for number in range(8))


def texts(person, count=20):
    return [task["text"] for task in person.next(count)]


def give(site, label, annotator, how):
    site.import_file({TEXT: COLD if how == "requeue" else None})
    if how == "send back":
        label(annotator, TEXT, COLD)
    site.import_file(POOL)
    site.call("patch", "", {"order": "file"})
    if how == "assign":
        site.person.next()  # so that the annotator is not dealt it
    annotator.next(5)
    if how == "assign":
        Claim.objects.filter(sentence__text=TEXT).update(expires_at=timezone.now())
        site.call("post", "review/assignments", {"users": [annotator.user.pk], "count": 1})
    elif how == "send back":
        site.send_back(TEXT, annotator)
    else:
        site.call("post", "labels", {"name": "sign"})
        site.call("post", "requeue", {"user": annotator.user.pk})


@pytest.mark.parametrize("how", ["send back", "requeue", "assign"])
def test_what_is_given_comes_first_and_returns_when_skipped(site, label, annotator, how):
    give(site, label, annotator, how)
    assert texts(annotator, 1) == [TEXT]
    annotator.post(f"sentences/{site.sentence(TEXT).pk}/skip")
    assert TEXT not in texts(annotator)
    progress = annotator.get("progress").json()
    assert (progress["assigned"], progress["skipped"]) == (1, 1)
    annotator.delete("queue/skipped")
    assert texts(annotator, 1) == [TEXT]


@pytest.fixture
def disputed(site, shared, annotator, teammate, label):
    site.import_file({TEXT: None})
    label(annotator, TEXT, COLD)
    label(teammate, TEXT, HEAD)


def test_a_decision_ends_a_send_back(site, disputed, annotator, label):
    site.send_back(TEXT, annotator)
    assert site.waiting() == {"sent_back": 1}
    site.decide(TEXT, HEAD)
    assert (texts(annotator), site.waiting()) == ([], {})
    label(annotator, TEXT, COLD)  # it was on their screen already
    assert site.corpus() == {TEXT: HEAD}
    assert annotator.get("review/feedback").json()["count"] == 1


def test_a_requeue_starts_from_the_accepted_spans(site, disputed, annotator, label):
    site.decide(TEXT, HEAD)
    site.call("post", "labels", {"name": "cause", "name_en": "Cause"})
    site.call("post", "requeue", {"user": annotator.user.pk})
    (task,) = annotator.next()
    assert ([span["start"] for span in task["spans"]], "Cause" in task["note"]) == ([3], True)
    label(annotator, TEXT, HEAD | {"感冒": "cause"})
    assert site.corpus() == {TEXT: HEAD | {"感冒": "cause"}}


@pytest.mark.parametrize("feedback", [None, "send back", "decision"])
def test_a_revision_is_independent_only_before_feedback(site, disputed, annotator, label, feedback):
    if feedback:
        site.send_back(TEXT, annotator) if feedback == "send back" else site.decide(TEXT, HEAD)
    label(annotator, TEXT, HEAD)
    assert Annotation.objects.latest("pk").is_independent == (feedback is None)


def test_who_has_seen_an_answer_is_not_dealt_it(site, shared, annotator, reviewer, label):
    site.import_file({TEXT: None})
    label(annotator, TEXT, COLD)
    assert (texts(reviewer), site.waiting()) == ([TEXT], {})
    reviewer.get(f"review/cases/{site.sentence(TEXT).pk}")
    assert (texts(reviewer), site.waiting()) == ([], {"unreviewed": 1})


@pytest.fixture
def check(site, annotator, monkeypatch):
    """A known answer that the annotator holds."""
    site.import_file({TEXT: COLD})
    address = f"review/known-answers/{site.sentence(TEXT).pk}"
    site.call("put", address)
    monkeypatch.setattr("annotator.labelling.queue.shuffle_key_of", lambda text: 0)
    assert texts(annotator) == [TEXT]
    return address


def test_a_check_stays_one_for_whoever_holds_it(site, check, annotator, label):
    site.call("delete", check)
    label(annotator, TEXT, HEAD)
    assert site.corpus() == {TEXT: COLD}


def test_a_known_answer_ends_with_its_decision(site, annotator, label):
    site.import_file({TEXT: None})
    undo = site.decide(TEXT, COLD)
    site.call("put", f"review/known-answers/{site.sentence(TEXT).pk}")
    label(annotator, TEXT, HEAD)
    undo()
    assert (site.sentence(TEXT).is_check, site.corpus()) == (False, {TEXT: "open"})
    assert texts(annotator) == [TEXT]
    label(annotator, TEXT, HEAD)
    assert site.corpus() == {TEXT: HEAD}


def test_known_answers_are_ones_that_someone_can_be_dealt(site, shared, annotator, teammate, label):
    site.import_file({TEXT: None})
    for person in (annotator, teammate):
        label(person, TEXT, COLD)
    refusal = site.person.post("review/known-answers", {"count": 5})
    assert "Everyone has already seen" in refusal.json()["detail"]
    site.import_file({"头痛三天": HEAD})
    assert site.call("post", "review/known-answers", {"count": 5}) == {"count": 1}
    assert site.sentence("头痛三天").is_check


def test_a_flag_is_stored_once_and_its_author_sees_the_reply(site, annotator, label):
    site.import_file({TEXT: None})
    label(annotator, TEXT, COLD)
    address, first = f"sentences/{site.sentence(TEXT).pk}", str(uuid4())
    for save_id in (first, str(uuid4())):
        annotator.post(f"{address}/comments", {"text": "对吗", "save_id": save_id})
    site.decide(TEXT, COLD, comment="对")
    annotator.post(f"{address}/comments", {"text": "对吗", "save_id": first})
    (flag,) = annotator.get(f"{address}/annotation").json()["flags"]
    assert (flag["reply"], flag["answered_by"], Comment.objects.count()) == ("对", "manager", 1)


@pytest.mark.parametrize("how", ["pause", "skip"])
def test_a_sentence_that_a_colleague_finished_gives_notice(site, annotator, teammate, label, how):
    site.import_file({TEXT: None})
    (task,) = annotator.next()
    if how == "pause":
        Claim.objects.update(expires_at=timezone.now() - timedelta(minutes=10))
    else:
        annotator.post(f"sentences/{task['id']}/skip")
    assert texts(teammate) == [TEXT]
    label(teammate, TEXT, COLD)
    assert annotator.post("queue", {"exclude": [task["id"]]}).json()["taken"] == [task["id"]]
    refusal = annotator.save(task["id"], unless_taken=True)
    assert (refusal.status_code, refusal.json()["taken"]) == (409, True)
    assert site.corpus() == {TEXT: COLD}


def test_a_lapsed_reservation_that_is_still_free_is_renewed(site, annotator, teammate):
    site.import_file({TEXT: None})
    (task,) = annotator.next()
    Claim.objects.update(expires_at=timezone.now() - timedelta(minutes=10))
    assert annotator.post("queue", {"count": 0, "exclude": [task["id"]]}).json()["taken"] == []
    assert texts(teammate) == []


def test_skipped_sentences_are_offered_while_others_hold_the_rest(site, annotator):
    site.import_file(POOL)
    annotator.post(f"sentences/{annotator.next()[0]['id']}/skip")
    site.person.next(20)
    assert annotator.post("queue", {}).json()["empty"] == "skipped"
