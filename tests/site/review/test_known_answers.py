HEAD = (0, 2, "symptom")


def test_known_answers_give_an_accuracy_and_nothing_away(project, add, manager, annotator, decide):
    project.check_share = 1
    project.save()
    right, wrong, _ = add(("头痛", [HEAD]), ("发热", [HEAD]), ("你好", []))
    assert manager.post("review/known-answers", {"count": 9}).json() == {"count": 2}
    assert [task["suggestions"] for task in annotator.next(2)] == [[], []]
    annotator.save(right, HEAD)
    annotator.save(wrong)
    decide(wrong, HEAD)
    (person,) = manager.get("review/people").json()["people"]
    assert (person["checks"], person["checks_right"], person["f1"]) == (2, 1, 2 / 3)
    assert annotator.get("review/feedback").json()["count"] == 0
    assert manager.get("review/agreement").json()["couples"] == []
    assert decide(wrong, HEAD, as_example=True).status_code == 400
