"""What a person learns of their flags, and of decisions as they stand now."""

import pytest

from tests.site.review.measuring import HEAD, ILL, SICK

WIDE = (0, 4, "symptom")


def flag(person, sentence, text):
    person.post(f"sentences/{sentence.pk}/comments", {"text": text})


def flags(person):
    rows = person.get("review/feedback/flags").json()["flags"]
    return [(row["text"], row["answered_by"], row["reply"]) for row in rows]


def changes(person):
    feedback = person.get("review/feedback").json()
    assert feedback["count"] == len(feedback["changes"])
    return [
        [(each["kind"], each["start"]) for each in change["differences"]]
        for change in feedback["changes"]
    ]


def fix(reviewer, term, label):
    revision = reviewer.get(f"review/terms/uses?term={term}").json()["revision"]
    made = reviewer.post("review/fixes", {"term": term, "label": label, "revision": revision})
    return made.json()["id"]


def test_a_person_sees_their_own_flags_and_the_replies(add, annotator, teammate, reviewer, manager):
    first, second = add("左侧头痛", "伴恶心")
    flag(annotator, first, "拿不准")
    flag(annotator, second, "这句呢")
    flag(teammate, second, "同问")
    address = f"review/cases/{first.pk}/flags"
    for _ in range(2):
        assert reviewer.post(address, {"reply": "标得对"}).status_code == 204
    assert manager.post(address, {"reply": "不对"}).status_code == 409
    assert flags(annotator) == [("拿不准", "reviewer", "标得对"), ("这句呢", None, "")]
    assert manager.delete(f"review/cases/{second.pk}/flags").status_code == 204
    assert flags(teammate) == [("同问", "manager", "")]


@pytest.mark.parametrize("action", ["", "/send-back", "/flags"])
def test_a_flag_that_the_reviewer_did_not_see_stays_open(
    label_twice, annotator, teammate, reviewer, action
):
    sentence = label_twice([WIDE], [HEAD])
    flag(annotator, sentence, "拿不准")
    case = reviewer.get(f"review/cases/{sentence.pk}").json()
    flag(teammate, sentence, "我也是")
    body = {
        "": {"spans": [], "revision": case["revision"], "comment": "不标"},
        "/send-back": {"authors": [case["answers"][0]["author"]], "note": "不标"},
        "/flags": {"reply": "不标"},
    }[action]
    body["last_comment"] = case["comments"][-1]["id"]
    assert reviewer.post(f"review/cases/{sentence.pk}{action}", body).status_code < 300
    assert flags(annotator) == [("拿不准", "reviewer", "不标")]
    assert flags(teammate) == [("我也是", None, "")]


def test_an_undone_fix_is_no_part_of_a_later_decision(add, annotator, reviewer, decide, ids):
    (sentence,) = add("左侧头痛伴恶心")
    annotator.save(sentence, HEAD)
    made = fix(reviewer, "头痛", ids["disease"])
    decide(sentence, ILL, SICK)
    assert changes(annotator) == [[("label", 2), ("missing", 5)]]
    reviewer.delete(f"review/fixes/{made}")
    assert changes(annotator) == [[("agreed", 2), ("missing", 5)]]
    (case,) = reviewer.get("review/decisions").json()["cases"]
    assert case["decision"]["spans"] == case["accepted"]


@pytest.mark.parametrize("action", ["merge", "retire"])
def test_a_restored_label_is_not_overruled_and_shows_no_colleagues_span(
    label_twice, annotator, teammate, reviewer, manager, decide, ids, run_jobs, action
):
    sentence = label_twice([ILL], [HEAD, (5, 7, "disease")])
    change = manager.post(f"labels/{ids['disease']}/{action}", {"into": ids["symptom"]}).json()
    run_jobs()
    decide(sentence, *[HEAD] * (action == "merge"))
    manager.post(f"label-changes/{change['id']}/undo")
    run_jobs()
    assert changes(annotator) == []
    expected = {
        "merge": [("agreed", 2), ("missing", 5)],
        "retire": [("missing", 2), ("agreed", 5)],
    }
    assert changes(teammate) == [expected[action]]
    (case,) = reviewer.get("review/decisions").json()["cases"]
    assert (case["state"], len(case["decided"])) == ("disputed", 2)


def test_every_decision_shows_with_its_comment_beside_a_later_fix(
    label_twice, annotator, reviewer, decide, ids
):
    sentence = label_twice([WIDE], [HEAD])
    decide(sentence, comment="初稿")
    assert reviewer.get("review/decisions").json()["cases"][0]["decided"] == [[]]
    decide(sentence, HEAD, comment="方位词不标")
    fix(reviewer, "恶心", ids["symptom"])
    assert changes(annotator) == [[("boundary", 0)]]
    (case,) = reviewer.get("review/decisions").json()["cases"]
    assert [
        (each["comment"], [later["term"] for later in each["later_fixes"]])
        for each in (*case["earlier_decisions"], case["decision"])
    ] == [("初稿", []), ("方位词不标", ["恶心"])]
