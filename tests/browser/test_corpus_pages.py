import json

import pytest
from playwright.sync_api import expect

ROWS = [
    ("头痛三天<img src=x onerror=alert(1)>", [(0, 2, "symptom")]),
    ("感冒后头痛", [(0, 2, "disease"), (3, 5, "symptom")]),
    ("欧阳锋咳嗽", [(3, 5, "symptom")]),
]


@pytest.fixture
def project(site, request):
    body = {"name": request.node.name, "template": "medical-qa"}
    pk = site.admin.call("POST", "projects", body)["id"]
    site.admin.call("PATCH", f"projects/{pk}/learning", {"schedule": "manual"})
    return pk


def fill(site, project):
    keys = "start", "end", "label"
    lines = [
        json.dumps({"text": text, "spans": [dict(zip(keys, s, strict=True)) for s in spans]})
        for text, spans in ROWS
    ]
    files = {"files": ("a.jsonl", "\n".join(lines))}
    upload = site.admin.call("POST", f"projects/{project}/imports", files=files)
    assert site.admin.finish(project, upload["job"]["id"])["state"] == "done"


def test_from_the_dashboard_to_a_purge(site, project, open_page):
    page = open_page(site, f"/projects/{project}/dashboard", site.admin)
    expect(page.get_by_role("link", name="Import text")).to_be_visible()
    fill(site, project)
    page.reload()
    expect(page.get_by_text("3 of 3 sentences are accepted.")).to_be_visible()
    page.get_by_role("link", name="Terms").click()
    page.get_by_role("link", name="头痛").click()
    expect(page.locator(".sentence-list .highlighted")).to_have_text([ROWS[0][0], ROWS[1][0]])
    page.get_by_label("Entity is").fill("")
    page.get_by_label("Text contains").fill("锋咳")
    page.keyboard.press("Enter")
    page.get_by_role("link", name="欧阳锋").click()
    expect(page.get_by_text("imported labels")).to_be_visible()
    page.get_by_role("button", name="Purge…").click()
    page.get_by_role("button", name="Purge for good").click()
    page.get_by_role("button", name="Back to the corpus").click()
    expect(page.get_by_text("2 sentences")).to_be_visible()


def test_merge_undo_archive_and_delete(site, project, open_page, request):
    fill(site, project)
    page = open_page(site, f"/projects/{project}/maintenance", site.admin)
    page.get_by_role("row", name="symptom").get_by_role("button", name="Merge").click()
    dialog = page.get_by_role("dialog")
    dialog.get_by_label("Merge into").select_option(label="Disease")
    expect(dialog).to_contain_text("3, in 3 sentences")
    dialog.get_by_role("button", name="Merge").click()
    expect(page.get_by_role("row", name="Disease disease 4")).to_be_visible()
    page.get_by_role("button", name="Undo").click()
    dialog.get_by_role("button", name="Undo").click()
    expect(page.get_by_role("row", name="Symptom symptom 3")).to_be_visible()

    page.get_by_role("tab", name="Archive").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="Download the archive").click()
    page.get_by_role("tab", name="Delete the project").click()
    page.get_by_label("Type its name").fill(request.node.name)
    page.get_by_role("button", name="Delete for good").click()
    expect(page.get_by_text("The project is deleted.")).to_be_visible()

    page.goto("/projects/archive")
    page.get_by_label("Archive (").set_input_files(download.value.path())
    page.get_by_role("button", name="Create project").click()
    page.get_by_role("link", name="Corpus").click()
    expect(page.locator(".sentence-list mark")).to_have_text(["头痛", "感冒", "头痛", "咳嗽"])
