"""Agreement and known answers count only what people said before any feedback."""

import pytest

from annotator.labelling.models import Annotation
from tests.site.review.measuring import HEAD, ILL, SICK, exact, revise, send_back


def test_an_unprompted_correction_counts(label_twice, teammate, reviewer):
    revise(teammate, label_twice([HEAD], [ILL]), HEAD)
    assert exact(reviewer) == 1


@pytest.mark.parametrize("feedback", ["note", "decision"])
def test_the_last_answer_before_feedback_counts(label_twice, teammate, reviewer, decide, feedback):
    sentence = label_twice([HEAD], [ILL])
    revise(teammate, sentence, HEAD, SICK)
    if feedback == "note":
        send_back(reviewer, sentence)
    else:
        decide(sentence, HEAD)
    revise(teammate, sentence, HEAD)
    assert exact(reviewer) == 2 / 3
    (case,) = reviewer.get("review/agreement/sentences").json()["cases"]
    assert [len(answer["spans"]) for answer in case["answers"]] == [1, 2]


@pytest.mark.parametrize("page", ["sentences", "report"])
def test_a_reviewer_who_has_seen_the_answers_has_no_part(label_twice, reviewer, page):
    sentence = label_twice([HEAD], [ILL])
    (couple,) = reviewer.get("review/agreement").json()["couples"]
    reviewer.get(f"review/agreement/{page}?first={couple['first']}&second={couple['second']}")
    assert reviewer.save(sentence, HEAD).status_code == 200
    assert reviewer.get("review/agreement").json()["couples"] == [couple]


def test_a_known_answer_is_graded_as_it_was_before_feedback(add, manager, annotator, decide):
    (sentence,) = add(("左侧头痛伴恶心", [HEAD, SICK]))
    manager.post("review/known-answers", {"count": 1})
    annotator.save(sentence, HEAD)
    decide(sentence, HEAD, SICK)
    revise(annotator, sentence, HEAD, SICK)
    (person,) = manager.get("review/people").json()["people"]
    assert (person["checks"], person["f1"]) == (1, 2 / 3)
    address = f"review/people/{person['author']}/sentences?of=checks"
    (case,) = manager.get(address).json()["cases"]
    assert [len(answer["spans"]) for answer in case["answers"]] == [1]
    assert [difference["kind"] for difference in case["differences"]] == ["agreed", "missing"]


def test_a_wrong_suggestion_stays_kept_after_it_is_corrected_on_request(
    label_twice, annotator, teammate, reviewer, ids
):
    wrong = [{"start": 2, "end": 4, "label": ids["disease"], "confidence": 0.9, "source": "crf"}]
    sentence = label_twice([HEAD], [ILL], suggested=wrong)
    send_back(reviewer, sentence)
    for person in (annotator, teammate):
        revise(person, sentence, HEAD)
    assert [each["wrong_kept"] for each in reviewer.get("review/people").json()["people"]] == [0, 1]


def test_a_repeated_import_is_no_answer_in_a_later_round(label_twice, add, manager):
    sentence = label_twice([HEAD], [ILL])
    (other,) = add("发热")
    for copy in list(sentence.annotations.all()):
        copy.pk, copy.save_id, copy.is_current, copy.round = None, None, False, 2
        copy.changeset, copy.repeats = other.changeset, Annotation.Repeats.OWN
        copy.save()
    manager.post("review/rounds", {"name": ""})
    assert list(manager.get("review/agreement").json()["by_round"]) == ["1"]


def test_feedback_follows_the_decision_and_not_a_later_fix(
    label_twice, annotator, teammate, reviewer, decide, ids
):
    def counts():
        return [each.get("review/feedback").json()["count"] for each in (annotator, teammate)]

    sentence = label_twice([HEAD], [ILL])
    decide(sentence, HEAD)
    revision = reviewer.get("review/terms/uses?term=头痛").json()["revision"]
    fix = {"term": "头痛", "label": ids["disease"], "revision": revision}
    assert reviewer.post("review/fixes", fix).status_code == 201
    assert counts() == [0, 1]
    revise(teammate, sentence, ILL)  # the same spans again
    assert counts() == [0, 1]
    revise(teammate, sentence, HEAD)
    assert counts() == [0, 0]
