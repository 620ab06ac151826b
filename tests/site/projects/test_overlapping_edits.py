"""Two managers have the same form open, and each saves."""

from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest
from django.db import connection
from hypothesis import given
from hypothesis import strategies as st

from annotator.api.line_merge import merge_lines
from annotator.projects.actions import change_project

RULES = "一、标症状。\n二、不标部位。\n三、不标剂量。"
EXAMPLE = "▸ 王芳头痛 → 头痛 [症状]"


@pytest.fixture
def colleague(person):
    return person("colleague", "manager")


@pytest.fixture
def seen(project, manager):
    change_project(project, {"guidelines": RULES})
    return manager.get("").json()


def test_changes_to_different_settings_both_apply(manager, colleague, seen):
    colleague.patch("", {"order": "file", "base": seen})
    whole_form = {"order": seen["order"], "overlap_share": 0.25, "base": seen}
    saved = manager.patch("", whole_form).json()
    assert (saved["order"], saved["overlap_share"]) == ("file", 0.25)


def test_a_second_change_to_one_setting_is_refused_and_says_what_changed(manager, colleague, seen):
    colleague.patch("", {"overlap_share": 0.5, "base": seen})
    edit = {"overlap_share": 0.25, "require_review": True}
    response = manager.patch("", {**edit, "base": seen})
    refusal = response.json()
    assert (response.status_code, refusal["merged"]) == (409, edit)
    assert "Shared sentences: 10% → 50%" in refusal["detail"]
    assert manager.get("").json() == seen | {"overlap_share": 0.5}
    assert manager.patch("", {**edit, "base": refusal["current"]}).json() == seen | edit


def test_the_same_change_twice_is_no_conflict(manager, colleague, seen):
    for client in (colleague, manager):
        assert client.patch("", {"order": "file", "base": seen}).status_code == 200


def test_a_patch_with_no_base_overwrites(manager, colleague, seen):
    colleague.patch("", {"guidelines": "甲", "base": seen})
    assert manager.patch("", {"guidelines": "乙"}).json()["guidelines"] == "乙"


@pytest.mark.parametrize(
    ("theirs", "mine", "both"),
    [
        (
            RULES.replace("症状", "病"),
            RULES.replace("部位", "时"),
            "一、标病。\n二、不标时。\n三、不标剂量。",
        ),
        (f"{RULES}\n\n{EXAMPLE}", f"{RULES}\n四、新规则。", f"{RULES}\n四、新规则。\n\n{EXAMPLE}"),
        (f"{RULES}\n\n{EXAMPLE}", "全部重写。", f"全部重写。\n\n{EXAMPLE}"),
    ],
)
def test_edits_to_different_lines_of_the_guidelines_are_merged(
    project, manager, seen, theirs, mine, both
):
    change_project(project, {"guidelines": theirs})
    for _ in range(2):
        manager.patch("", {"guidelines": mine, "base": seen})
        assert manager.get("").json()["guidelines"] == both


def test_an_open_form_does_not_bring_back_an_example_that_was_purged(manager, seen):
    before_purge = f"{RULES}\n\n{EXAMPLE}"
    edit = {"guidelines": f"总则。\n{before_purge}", "base": {"guidelines": before_purge}}
    assert manager.patch("", edit).json()["guidelines"] == f"总则。\n{RULES}"


def test_edits_to_one_line_clash_and_the_others_lines_are_offered_merged(manager, colleague, seen):
    colleague.patch("", {"guidelines": f"{RULES}甲\n\n{EXAMPLE}", "base": seen})
    response = manager.patch("", {"guidelines": f"{RULES}乙", "base": seen})
    assert response.status_code == 409
    assert "- 三、不标剂量。\n+ 三、不标剂量。甲" in response.json()["detail"]
    assert response.json()["merged"] == {"guidelines": f"{RULES}乙\n\n{EXAMPLE}"}


def test_a_labels_edits_are_merged_or_refused(manager, colleague, seen):
    label = seen["labels"][0]
    address, examples = f"labels/{label['id']}", label["examples"]
    colleague.patch(address, {"key": "x", "examples": [*examples, "甲"], "base": label})
    saved = manager.patch(address, {"examples": [*examples, "乙"], "base": label}).json()
    assert (saved["key"], saved["examples"]) == ("x", [*examples, "乙", "甲"])
    assert manager.patch(address, {"key": "z", "base": label}).status_code == 409


@pytest.mark.parametrize("base", [{"order": None}, {"guidelines": [[]], "order": {}}, [], "x"])
def test_a_malformed_base_changes_nothing(manager, seen, base):
    response = manager.patch("", {"guidelines": "乙", "order": "file", "base": base})
    assert response.status_code in {400, 409}
    assert manager.get("").json() == seen


def test_each_change_is_audited_without_its_prose(project, manager):
    label = manager.post("labels", {"name": "drug"}).json()
    manager.patch(f"labels/{label['id']}", {"key": "x", "examples": ["王芳"]})
    for _ in range(2):
        manager.patch("", {"guidelines": EXAMPLE, "order": "random", "overlap_people": None})
    entries = manager.get("audit").json()[::-1]
    assert {entry["actor"] for entry in entries} == {"manager"}
    assert [entry["summary"] for entry in entries] == [
        "Added the label drug",
        "Changed the label drug. Key: r → x; Examples",
        "Changed the project. Order of the queue: most informative first → random;"
        " People for each shared sentence: 1 → automatic",
        "Changed the guidelines, now version 2",
    ]


@pytest.mark.django_db(transaction=True)
def test_saves_at_one_moment_all_apply_or_are_refused(manager, person, seen):
    clients = [person(f"manager{n}", "manager") for n in range(4)]
    together = Barrier(len(clients))

    def save(number):
        try:
            edits = {"guidelines": f"{RULES}\n规则{number}"}, {"overlap_people": number + 2}
            together.wait()
            return [clients[number].patch("", {**edit, "base": seen}).status_code for edit in edits]
        finally:
            connection.close()

    with ThreadPoolExecutor(len(clients)) as pool:
        statuses = list(pool.map(save, range(len(clients))))
    assert sorted(statuses) == [[200, 200], *[[200, 409]] * 3]
    saved = manager.get("").json()
    assert sorted(saved["guidelines"].splitlines()[3:]) == [f"规则{n}" for n in range(4)]
    assert saved["overlap_people"] == statuses.index([200, 200]) + 2


lines = st.lists(st.sampled_from("abcdef"), max_size=6)


@given(lines, lines, lines)
def test_a_merge_never_loses_an_added_line_unless_it_reports_a_clash(base, mine, theirs):
    assert merge_lines(base, mine, base) == merge_lines(base, base, mine) == (mine, False)
    assert merge_lines(base, mine, mine) == (mine, False)
    merged, clashed = merge_lines(base, mine, theirs)
    assert set(mine) - set(base) <= set(merged)
    assert clashed or set(theirs) - set(base) <= set(merged)
