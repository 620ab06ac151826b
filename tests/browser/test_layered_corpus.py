"""Reading a corpus with every layer: the dashboard, search, terms and a sentence's history."""

import json

from playwright.sync_api import expect

ROWS = [
    {
        "text": "无头痛，服布洛芬",
        "spans": [
            {"start": 1, "end": 2, "label": "body"},
            {"start": 1, "end": 3, "label": "symptom", "attributes": {"status": "absent"},
             "codes": ["R51"]},
            {"start": 5, "end": 8, "label": "drug"},
        ],
        "relations": [{"head": 2, "tail": 1, "label": "treats"}],
        "categories": ["symptom"],
    },
    {
        "text": "头痛三天",
        "spans": [{"start": 0, "end": 2, "label": "symptom", "attributes": {"status": "present"}}],
    },
]  # fmt: skip


def imported(site, name, rows):
    project = site.admin.call("POST", "projects", {"name": name})["id"]
    site.admin.call("PATCH", f"projects/{project}/learning", {"schedule": "manual"})
    files = {
        "files": ("a.jsonl", "\n".join(map(json.dumps, rows))),
        "choices": (None, json.dumps({"create_labels": True})),
    }
    upload = site.admin.call("POST", f"projects/{project}/imports", files=files)
    assert site.admin.finish(project, upload["job"]["id"])["state"] == "done"
    return project


def test_from_a_count_to_what_a_decision_changed(site, open_page):
    project = imported(site, "layers", ROWS)
    page = open_page(site, f"/projects/{project}/dashboard", site.admin)
    page.get_by_role("link", name="absent 1").click()
    rows = page.locator(".sentence-list li")
    expect(rows).to_have_count(1)
    expect(rows.locator("mark mark")).to_have_text("头")
    expect(rows.locator("mark[data-details]")).to_have_attribute("data-details", "absent · R51")
    expect(rows.locator(".highlighted-relation")).to_have_text("布洛芬treats →头痛")
    expect(rows.locator(".highlighted-category")).to_have_text("symptom")
    page.get_by_label("Attribute").select_option(label="All")
    page.get_by_label("Category").select_option(label="No category")
    expect(rows.locator(".highlighted")).to_have_text(["头痛三天"])

    page.get_by_role("link", name="Terms").click()
    page.get_by_role("link", name="R51").click()
    expect(page.get_by_label("Code is")).to_have_value("R51")
    expect(rows).to_have_count(1)
    sentence = rows.get_by_role("link").get_attribute("href").rpartition("/")[2]
    case = f"projects/{project}/review/cases/{sentence}"
    decision = {
        "spans": site.admin.call("GET", f"projects/{project}/sentences/{sentence}")["spans"],
        "revision": site.admin.call("GET", case)["revision"],
        "labels_version": site.admin.call("GET", f"projects/{project}")["labels_version"],
    }
    site.admin.call("POST", case, decision)
    rows.get_by_role("link").click()
    expect(page.locator(".event-changes")).to_contain_text("布洛芬 treats → 头痛")


def test_a_project_of_categories_alone_is_ready_to_label(site, open_page):
    rows = [{"text": "怎么治？", "categories": ["治疗方案"]}, {"text": "是什么病？"}]
    page = open_page(site, f"/projects/{imported(site, 'intents', rows)}/dashboard", site.admin)
    expect(page.get_by_role("link", name="Start labelling")).to_be_visible()
    expect(page.get_by_role("link", name="治疗方案 1")).to_be_visible()
    expect(page.get_by_text("Entities")).to_have_count(0)
