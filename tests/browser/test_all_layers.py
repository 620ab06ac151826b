"""Two annotators and a reviewer take a sentence through all five layers, to an export."""

import json
import re

from playwright.sync_api import expect

from tests.browser.editing import Editor, add_terminology, new_project, open_editor

TEXT = "无头痛，服布洛芬"
TERMINOLOGY = "编码,名称\nR51,头痛\nG44.2,紧张型头痛\nR50.9,发热\n"


def test_two_annotators_and_a_reviewer_mark_and_settle_every_layer(site, open_page):
    project = new_project(site, TEXT, template="clinical", overlap_people=2, overlap_share=1)
    api = f"projects/{project['id']}"
    add_terminology(site, project, TERMINOLOGY)
    first, second = (site.invite(project["id"], f"{name}{project['id']}") for name in "甲乙")
    reviewer = site.invite(project["id"], f"丙{project['id']}", "reviewer")

    by_keys = open_editor(open_page, site, project, first)
    by_keys.shows(TEXT)
    for start, end, label in [(5, 8, "treatment"), (1, 2, "body_part"), (1, 3, "symptom")]:
        by_keys.select(start, end)
        by_keys.press(label)
    by_keys.press("assertion=absent")
    by_keys.code("R51")
    by_keys.relate("布洛芬", "头痛")
    by_keys.press("plan", "Enter")
    by_keys.wait_until_saved()

    by_mouse = open_editor(open_page, site, project, second)
    by_mouse.shows(TEXT)
    assert by_mouse.painted() == []
    for start, end, label in [(5, 8, "Treatment"), (1, 3, "Symptom")]:
        by_mouse.drag(start, end)
        by_mouse.click(label)
    by_mouse.page.locator(".editor-attributes").get_by_role("button", name="possible").click()
    by_mouse.click("Find a code")
    by_mouse.page.get_by_role("option", name="G44.2").click()
    by_mouse.click("Complaint")
    by_mouse.click("Save and next")
    by_mouse.wait_until_saved()

    page = open_page(site, f"/{api}/review", reviewer, locale="zh-CN")
    review, boxes = Editor(page, project), page.locator(".dispute")
    review.shows(TEXT)
    layers = boxes.evaluate_all("all => all.map(box => box.dataset.layer)")
    assert layers == ["span", "attribute", "code", "relation", "category"]
    for number, name in enumerate("甲甲乙甲乙"):
        boxes.nth(number).get_by_role("button", name=re.compile(name)).click()
    review.press("Enter")
    expect(boxes).to_have_count(0)

    row = json.loads(site.command("export", project["name"], "--to", "jsonl").stdout)
    finding = {"attributes": {"assertion": "absent"}, "codes": ["G44.2"]}
    assert row["spans"] == [
        {"start": 1, "end": 2, "label": "body_part"},
        {"start": 1, "end": 3, "label": "symptom", **finding},
        {"start": 5, "end": 8, "label": "treatment"},
    ]
    assert row["relations"] == [{"head": 2, "tail": 1, "label": "treats"}]
    assert row["categories"] == ["complaint"]
