import pytest

from annotator.labelling.models import Annotation
from annotator.projects.label_set import LabelSet
from annotator.projects.labels import add_labels


@pytest.mark.parametrize(
    ("template", "names"),
    [("medical-qa", "疾病 症状 身体部位 治疗 检查"), ("tcm", "临床表现 证候 疾病 治法 中药")],
)
def test_a_template_gives_five_complete_labels(admin, template, names):
    labels = admin.post("/api/projects", {"name": "新", "template": template}).json()["labels"]
    assert [label["name_zh"] for label in labels] == names.split()
    assert all(all(label.values()) for label in labels)


def test_own_labels_get_distinct_keys_and_colours(admin):
    wanted = [{"name": f"quality{n}"} for n in range(19)] + [{"name": "药", "key": "u"}]
    labels = admin.post("/api/projects", {"name": "新", "labels": wanted}).json()["labels"]
    keys = {label["key"] for label in labels}
    assert len(keys - {"q", "y", ""}) == len({label["colour"] for label in labels}) == 20


@pytest.mark.parametrize(
    ("label", "words"),
    [
        ({"name": "symptom"}, "already a label"),
        ({"name": "a\tb"}, "on one line"),
        ({"name": "drug", "key": "s"}, "has the key s"),
        *(({"name": "drug", "key": key}, "other than q and y") for key in "qy1?"),
        ({"name": "drug", "colour": "red;"}, "Colour"),
    ],
)
def test_a_bad_label_is_refused(manager, label, words):
    assert words in manager.post("labels", label).json()["detail"]
    assert manager.get("").json()["labels_version"] == 1


def test_a_label_added_later_is_unknown_before_it(project):
    add_labels(project, [{"name": "drug"}])
    assert LabelSet(project).unknown_at(1) == {"drug"}
    assert LabelSet(project).unknown_at(2) == set()


def test_a_name_is_used_once(admin):
    assert "already a project" in admin.post("/api/projects", {"name": "问答"}).json()["detail"]


def test_people_see_only_their_own_projects(admin, annotator, outsider):
    assert [len(c.get("/api/projects").json()) for c in (admin, annotator, outsider)] == [1, 1, 0]


def test_changed_guidelines_are_a_new_version(project, manager):
    for _ in range(2):
        assert manager.patch("", {"guidelines": "新规则"}).json()["guidelines_version"] == 2
    assert project.past_guidelines.get().text == project.guidelines


def test_removing_a_person_keeps_their_work_and_is_audited(manager, annotator, add):
    annotator.save(*add("头痛"))
    manager.put(f"members/{annotator.user.pk}", {"role": "reviewer"})
    manager.delete(f"members/{annotator.user.pk}")
    assert annotator.get("").status_code == 404
    assert Annotation.objects.get().author.name == "annotator"
    summaries = [entry["summary"] for entry in manager.get("audit").json()]
    assert summaries == ["Removed annotator", "annotator is now reviewer"]


@pytest.mark.parametrize("body", [b"{", b"[1]", b'{"name": "\\ud800"}', b'{"name": "a\\u0000"}'])
def test_a_malformed_request_gets_a_message(manager, body):
    response = manager.generic("PATCH", "", body, "application/json")
    assert (response.status_code, bool(response.json()["detail"])) == (400, True)
