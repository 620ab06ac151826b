from itertools import product

import pytest

HEAD = (0, 2, "symptom")


@pytest.fixture
def suspect(add, reviewer, run_jobs):
    words = product(["头痛", "发热", "咳嗽"], ["三天", "一周", "半月", "多年"], "了。吧")
    add(*(("".join(parts), [HEAD]) for parts in words))
    (dropped,) = add(("头痛两天", []))
    reviewer.post("review/suspects")
    run_jobs()
    return dropped


@pytest.mark.parametrize("spans", [[HEAD], []], ids=["fixed", "confirmed"])
def test_a_suspect_returns_when_its_decision_is_undone(suspect, reviewer, decide, spans):
    def listed():
        return reviewer.get("review/suspects").json()["suspects"]

    assert [each["id"] for each in listed()] == [suspect.pk]
    decision = decide(suspect, *spans).json()["id"]
    assert listed() == []
    reviewer.delete(f"review/decisions/{decision}")
    (again,) = listed()
    assert decide(suspect, HEAD, revision=again["revision"]).status_code == 201
