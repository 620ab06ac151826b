from annotator.labelling.models import Annotation, Exposure
from annotator.projects.models import Guidelines
from annotator.review.guideline_examples import remove_examples
from tests.site.review.measuring import accepted

HEAD, SICK, WIDE = (2, 4, "symptom"), (5, 7, "symptom"), (0, 4, "symptom")


def queue(client, **body):
    return client.post("review/queue", {"count": 1, **body}).json()


def test_a_case_names_its_differences_and_proposes_a_merge(label_twice, reviewer):
    label_twice([HEAD], [HEAD], times=5)
    sentence = label_twice([WIDE, SICK], [HEAD, SICK])
    waiting = queue(reviewer)
    (case,) = waiting["cases"]
    assert (case["id"], waiting["counts"]["disputed"]) == (sentence.pk, 1)
    assert [each["kind"] for each in case["differences"]] == ["boundary", "agreed"]
    assert [(span["start"], span["end"]) for span in case["proposal"]] == [(2, 4), (5, 7)]


def test_a_decision_is_attributed_alters_no_annotation_and_can_be_undone(
    label_twice, reviewer, decide
):
    sentence = label_twice([WIDE], [HEAD])
    originals = list(Annotation.objects.values())
    decision = decide(sentence, HEAD, SICK).json()["id"]
    assert (accepted(sentence), queue(reviewer)["cases"]) == ([HEAD, SICK], [])
    assert reviewer.get("review/decisions").json()["cases"][0]["decision"]["by"] == "reviewer"
    reviewer.delete(f"review/decisions/{decision}")
    assert (accepted(sentence), queue(reviewer)["counts"]["disputed"]) == (None, 1)
    assert list(Annotation.objects.values()) == originals


def test_two_reviewers_get_different_cases_and_cannot_overwrite_each_other(
    label_twice, reviewer, manager, decide
):
    sentence = label_twice([WIDE], [HEAD], times=2)
    (theirs,), (mine,) = queue(manager)["cases"], queue(reviewer)["cases"]
    assert theirs["id"] == sentence.pk != mine["id"]
    first = decide(sentence, HEAD).json()["id"]
    late = manager.post(
        f"review/cases/{sentence.pk}", {"spans": [], "revision": theirs["revision"]}
    )
    assert (late.status_code, accepted(sentence)) == (409, [HEAD])
    decide(sentence, WIDE)
    assert manager.delete(f"review/decisions/{first}").status_code == 204
    assert accepted(sentence) == [WIDE]


def test_a_decision_with_an_unknown_field_is_refused(label_twice, decide):
    sentence = label_twice([WIDE], [HEAD])
    response = decide(sentence, HEAD, events=[])
    assert (response.status_code, accepted(sentence)) == (400, None)


def test_a_revision_reopens_a_decision(label_twice, annotator, reviewer, decide):
    sentence = label_twice([WIDE], [HEAD])
    decide(sentence, HEAD)
    base = annotator.get(f"sentences/{sentence.pk}/annotation").json()["save_id"]
    annotator.save(sentence, HEAD, SICK, base=base)
    (case,) = queue(reviewer)["cases"]
    assert (accepted(sentence), case["decision"]["by"]) == (None, "reviewer")


def test_work_sent_back_waits_for_its_annotator(label_twice, annotator, reviewer):
    sentence = label_twice([WIDE], [HEAD])
    author = queue(reviewer)["cases"][0]["answers"][0]["author"]
    address = f"review/cases/{sentence.pk}/send-back"
    assert reviewer.post(address, {"authors": [author + 99], "note": "x"}).status_code == 400
    reviewer.post(address, {"authors": [author], "note": "方位词不标"})
    assert queue(reviewer)["cases"] == []
    (task,) = annotator.next()
    assert task["note"] == "方位词不标"
    annotator.save(sentence, HEAD, base=task["save_id"])
    assert accepted(sentence) == [HEAD]


def test_flags_wait_until_cleared(add, annotator, reviewer):
    (sentence,) = add("左侧头痛")
    annotator.post(f"sentences/{sentence.pk}/comments", {"text": "拿不准"})
    (case,) = queue(reviewer, list="flagged")["cases"]
    assert (case["comments"][0]["text"], case["proposal"]) == ("拿不准", [])
    reviewer.delete(f"review/cases/{sentence.pk}/flags")
    assert queue(reviewer, list="flagged")["cases"] == []


def test_a_case_says_why_it_waits_and_who_will_not_be_dealt_it(
    project, add, annotator, teammate, reviewer
):
    project.overlap_people, project.overlap_share = 2, 1
    project.save()
    (sentence,) = add("左侧头痛")
    annotator.save(sentence, HEAD)
    case = reviewer.get(f"review/cases/{sentence.pk}").json()
    assert (case["lists"], case["withheld"]) == ([], True)
    project.membership_set.filter(user=teammate.user).update(role="reviewer")
    assert teammate.get(f"review/cases/{sentence.pk}").json()["lists"] == ["unreviewed"]


def test_counting_deals_no_case(label_twice, reviewer):
    label_twice([WIDE], [HEAD])
    counted = queue(reviewer, count=0)
    assert (counted["cases"], counted["counts"]["disputed"]) == ([], 1)
    assert not Exposure.objects.exists()


def test_annotators_see_only_what_was_changed_in_their_own_work(
    label_twice, annotator, teammate, decide
):
    decide(label_twice([WIDE], [HEAD]), HEAD, comment="方位词不标")
    response = annotator.get("review/feedback")
    (change,) = response.json()["changes"]
    assert (change["spans"][0]["start"], change["decision"]["comment"]) == (0, "方位词不标")
    assert "teammate" not in response.text
    assert teammate.get("review/feedback").json() == {"count": 0, "changes": []}


def test_a_case_becomes_a_guideline_example_until_it_is_purged(project, label_twice, decide):
    sentence = label_twice([WIDE], [HEAD])
    for comment in ("初稿", "方位词不标"):
        decide(sentence, HEAD, comment=comment, as_example=True)
    project.refresh_from_db()
    assert project.guidelines.endswith("\n\n▸ 左侧头痛伴恶心 → 头痛 [Symptom] — 方位词不标")
    assert "初稿" not in project.guidelines
    remove_examples(project, [sentence.text])
    project.refresh_from_db()
    assert sentence.text not in project.guidelines + str(list(Guidelines.objects.values()))
