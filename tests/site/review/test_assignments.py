import pytest

HEAD = (0, 2, "symptom")


def assign(manager, *people, **body):
    users = [person.user.pk for person in people]
    return manager.post("review/assignments", {"users": users, "count": 2, **body})


@pytest.mark.parametrize(("shared", "in_common"), [(True, 2), (False, 0)])
def test_assigned_work_comes_first(add, manager, annotator, teammate, shared, in_common):
    add(*(f"头痛{days}天" for days in range(9)))
    assign(manager, annotator, teammate, shared=shared, note="试标")
    first, second = annotator.next(2), teammate.next(2)
    assert {task["note"] for task in first + second} == {"试标"}
    assert len({task["id"] for task in first} & {task["id"] for task in second}) == in_common


def test_taking_work_back_leaves_no_sentence_waiting(add, manager, annotator, teammate):
    (sentence,) = add("头痛")
    assign(manager, annotator, teammate)
    annotator.save(sentence, HEAD)
    waiting = {row["name"]: row["assigned"] for row in manager.get("review/assignments").json()}
    assert waiting == {"annotator": 0, "manager": 0, "teammate": 1}
    manager.delete(f"review/assignments/{teammate.user.pk}")
    sentence.refresh_from_db()
    assert sentence.state == "accepted"


def test_only_members_are_given_work(add, manager, outsider):
    add("头痛")
    assert assign(manager, outsider).status_code == 400
