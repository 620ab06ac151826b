"""The editor's nested spans, attributes, codes, relations and categories."""

import json

import pytest
from playwright.sync_api import expect

from tests.browser.editing import (
    add_records,
    add_terminology,
    label_id,
    new_project,
    open_editor,
    requeue_all,
    saved_facts,
)

TEXT, NEXT = "无头痛，服布洛芬", "今日头痛"
FACTS = {
    ("头", "body_part"),
    ("头痛", "symptom"),
    ("头痛", "assertion=absent"),
    ("头痛", "R51"),
    ("布洛芬", "treatment"),
    ("布洛芬", "treats", "头痛"),
    ("plan",),
}
NEXT_FACTS = {("头痛", "symptom"), ("头痛", "assertion=present"), ("头痛", "R51")}


@pytest.fixture
def project(site):
    project = new_project(site, TEXT, NEXT, template="clinical")
    add_terminology(site, project, "code,name\nR51,头痛\nR50.9,发热\n")
    return project


def label_by_keyboard(editor):
    editor.shows(TEXT)
    editor.select(1, 3)
    editor.press("symptom", "assertion=absent")
    editor.code("tt")
    editor.select(1, 2)
    editor.press("body_part")
    editor.select(5, 8)
    editor.press("treatment", "/", "a", "plan")


def test_every_layer_by_keyboard_alone_and_through_a_reload(site, open_page, project):
    editor = open_editor(open_page, site, project)
    editor.shows(TEXT)
    unmarked = editor.text.bounding_box()
    label_by_keyboard(editor)
    assert editor.text.bounding_box() == unmarked
    editor.page.reload()
    expect(editor.page.locator(".arc")).to_have_count(1)
    expect(editor.page.locator(".span b")).to_have_text(["Absent", "R51"])

    editor.tab_to("头痛")
    editor.press("treatment")
    expect(editor.page.locator(".editor-notice")).to_contain_text("Absent, Treats, R51")
    editor.press("Control+z", "Enter")
    editor.shows(NEXT)
    editor.select(2, 4)
    editor.press("symptom", "'")
    expect(editor.page.locator(".span b")).to_have_text("R51")
    editor.press("Enter")
    editor.wait_until_saved()
    assert saved_facts(site.admin, project) == {TEXT: FACTS, NEXT: NEXT_FACTS}

    editor.press("PageUp", "PageUp")
    editor.shows(TEXT)
    expect(editor.page.locator(".relation-triple")).to_have_text("布洛芬 → 头痛Treats")
    expect(editor.page.locator(".editor-categories [aria-pressed=true]")).to_contain_text("Plan")


def test_every_layer_by_mouse_alone(site, open_page, project):
    editor = open_editor(open_page, site, project)
    page = editor.page
    editor.shows(TEXT)
    for start, end, name in (1, 3, "Symptom"), (5, 8, "Treatment"):
        editor.drag(start, end)
        editor.click(name)
    x, y = editor.middle_of(1)
    page.mouse.move(x - 8, y)
    page.mouse.down()
    page.mouse.move(x + 8, y)
    page.mouse.up()
    editor.click("Body part")
    expect(page.get_by_role("button", name="Absent")).to_be_disabled()
    editor.pick("头痛")
    editor.click("Absent")
    editor.click("Find a code")
    page.get_by_role("option", name="R51").click()
    editor.click("Plan")

    editor.click("Relate")
    page.mouse.click(*editor.middle_of(6))
    assert editor.relations() == [("布洛芬", "头痛", "Treats")]
    editor.click("Remove the relation")
    expect(page.locator(".arc")).to_have_count(0)
    editor.drag_relation("布洛芬", "头痛")
    editor.click("Save and next")
    editor.shows(NEXT)
    editor.drag(2, 4)
    editor.click("Symptom")
    editor.click("As before")
    editor.click("Save and next")
    editor.wait_until_saved()
    assert saved_facts(site.admin, project) == {TEXT: FACTS, NEXT: NEXT_FACTS}


def test_a_save_that_the_schema_no_longer_fits_is_corrected_and_loses_nothing(
    site, open_page, project
):
    editor = open_editor(open_page, site, project)
    label_by_keyboard(editor)
    treats = next(label for label in project["layer_labels"] if label["name"] == "treats")
    pairs = [[label_id(project, "treatment"), label_id(project, "disease")]]
    site.admin.call("PATCH", f"projects/{project['id']}/labels/{treats['id']}", {"pairs": pairs})
    editor.press("Enter")
    refusal = editor.page.get_by_role("alert")
    expect(refusal).to_contain_text("cannot lead from")
    expect(refusal).to_contain_text("Plan")

    editor.click("Correct it")
    editor.shows(TEXT)
    editor.press("\\", "q", "Enter")
    editor.wait_until_saved()
    assert saved_facts(site.admin, project) == {TEXT: FACTS - {("布洛芬", "treats", "头痛")}}


def test_a_save_from_before_a_layer_was_added_is_corrected_without_erasing_it(site, open_page):
    before = new_project(site, TEXT)
    api = f"projects/{before['id']}"
    site.admin.call("POST", f"{api}/attributes/assertion", {})
    editor = open_editor(open_page, site, project := site.admin.call("GET", api))
    editor.label(1, 3, "symptom")
    editor.press("assertion=absent", "Enter")
    editor.wait_until_saved()
    [work] = site.admin.call("GET", f"{api}/my-work")
    task = site.admin.call("GET", f"{api}/sentences/{work['id']}/annotation")
    drawn = (1, 3, "symptom"), (5, 8, "treatment")
    body = {
        "spans": [{"start": a, "end": b, "label": label_id(project, name)} for a, b, name in drawn],
        "base": task["save_id"],
        "labels_version": before["labels_version"],
    }
    entry = {"kind": "save", "project": project["id"], "sentence": work["id"], "text": TEXT}
    key = "zhupi/{id}/{username}/outbox/1/old".format(**site.admin.user)
    stored = [key, json.dumps({**entry, "body": body})]
    editor.page.evaluate("([key, value]) => localStorage.setItem(key, value)", stored)

    editor.page.goto(f"/{api}/corpus")
    editor.click("1 not saved")
    editor.click("Correct it")
    editor.shows(TEXT)
    editor.press("Enter")
    editor.wait_until_saved()
    facts = {("头痛", "symptom"), ("头痛", "assertion=absent"), ("布洛芬", "treatment")}
    assert saved_facts(site.admin, project) == {TEXT: facts | {("布洛芬", "assertion=present")}}


def test_keeping_another_tabs_version_keeps_its_layers(site, open_page, project):
    one, two = (open_editor(open_page, site, project) for _ in range(2))
    two.shows(TEXT)
    two.page.route("**/queue", lambda route: route.abort())
    label_by_keyboard(one)
    one.press("Enter")
    one.wait_until_saved()
    two.press("diagnosis", "Enter")
    expect(two.page.get_by_role("alert")).to_contain_text("Treats")
    two.click("Keep the saved version")
    two.press("PageUp")
    two.shows(TEXT)
    expect(two.page.locator(".arc")).to_have_count(1)
    expect(two.page.locator(".editor-categories [aria-pressed=true]")).to_contain_text("Plan")


def test_a_pass_changes_a_new_layer_and_no_span(site, open_page):
    spans = [{"start": 1, "end": 3, "label": "symptom"}]
    project = new_project(site, {"text": TEXT, "spans": spans})
    api = f"projects/{project['id']}"
    site.admin.call("POST", f"{api}/attributes/assertion", {})
    job = site.admin.call("POST", f"{api}/pass", {"users": [site.admin.user["id"]]})
    site.admin.finish(project["id"], job["id"])
    project = site.admin.call("GET", api)
    editor = open_editor(open_page, site, project)
    expect(editor.page.get_by_text("Spans fixed")).to_be_visible()
    editor.press("Tab", "q")
    expect(editor.page.locator(".editor-notice")).to_contain_text("spans are fixed")
    editor.press("assertion=absent", "Enter")
    editor.wait_until_saved()
    facts = {("头痛", "symptom"), ("头痛", "assertion=absent")}
    assert saved_facts(site.admin, project) == {TEXT: facts}


def test_a_project_of_categories_needs_no_span_label(site, open_page):
    project = site.admin.call("POST", "projects", {"name": "意图", "labels": []})
    api = f"projects/{project['id']}"
    site.admin.call("POST", f"{api}/labels", {"name": "治疗", "kind": "category", "key": "T"})
    add_records(site, project, [TEXT])
    project = site.admin.call("GET", api)
    editor = open_editor(open_page, site, project)
    editor.shows(TEXT)
    expect(editor.page.get_by_role("button", name="Label all")).to_have_count(0)
    editor.press("治疗", "Enter")
    editor.wait_until_saved()
    assert saved_facts(site.admin, project) == {TEXT: {("治疗",)}}


def test_a_project_of_plain_spans_shows_no_layer(site, open_page):
    editor = open_editor(open_page, site, new_project(site, TEXT))
    editor.shows(TEXT)
    editor.label(1, 3, "symptom")
    editor.press("/", ";", "'", "\\")
    controls = ".editor-choices, .editor-codes, .relation-panel, .editor-notice, .layered"
    expect(editor.page.locator(controls)).to_have_count(0)


def test_diakgs_densest_sentence_shows_each_name_and_is_saved_as_it_came(site, open_page, shared):
    files = (shared / "corpora" / "diakg").glob("*.jsonl")
    rows = [json.loads(line) for file in files for line in file.read_bytes().splitlines()]
    row = max(rows, key=lambda row: len(row.get("relations", ())))
    project = site.admin.call("POST", "projects", {"name": "DiaKG", "labels": []})
    site.admin.load(project["id"], [row], create_labels=True)
    project = requeue_all(site, project, {"name": "Other"})
    editor = open_editor(open_page, site, project)
    expect(editor.page.locator(".arc")).to_have_count(len(row["relations"]))
    hidden = editor.page.locator(".span-name").evaluate_all(
        """all => all.filter(name => name.scrollWidth > name.clientWidth || all.some(other => {
            const [a, b] = [name, other].map(e => e.getBoundingClientRect());
            return name !== other && a.left < b.right && b.left < a.right && a.top === b.top;
        })).length"""
    )
    assert hidden == 0
    editor.read_to_the_end()
    editor.press("Enter")
    editor.wait_until_saved()
    [work] = site.admin.call("GET", f"projects/{project['id']}/my-work")
    assert [len(work[layer]) for layer in ("spans", "relations")] == [63, 45]
