from itertools import product

import pytest

from tests.site.review.measuring import accepted

HEAD, ILL = (0, 2, "symptom"), (0, 2, "disease")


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


def test_suspects_are_fixed_or_dismissed_for_good_and_never_held_out(add, reviewer, run_jobs):
    def search():
        reviewer.post("review/suspects")
        run_jobs()
        return {each["id"]: each for each in reviewer.get("review/suspects").json()["suspects"]}

    words = product(["头痛", "发热", "咳嗽"], ["三天", "一周", "半月", "多年"], "了。吧")
    add(*(("".join(parts), [HEAD]) for parts in words))
    dropped, relabelled = add(("头痛两天", []), ("发热两天", [ILL]))
    add(("咳嗽两天", []), split="test")
    found = search()
    assert set(found) == {dropped.pk, relabelled.pk}
    suspect = found[dropped.pk]
    body = {"spans": suspect["proposal"], "revision": suspect["revision"]}
    reviewer.post(f"review/cases/{dropped.pk}", body)
    reviewer.put(f"review/suspects/{relabelled.pk}/dismissal")
    assert reviewer.get("review/suspects").json()["count"] == 0
    assert ([accepted(dropped)], search()) == ([[HEAD]], {})


def test_a_search_with_too_little_says_why(reviewer, run_jobs):
    reviewer.post("review/suspects")
    run_jobs()
    job = reviewer.get("review/suspects").json()["job"]
    assert "at least 5" in reviewer.get(f"jobs/{job}").json()["error"]
