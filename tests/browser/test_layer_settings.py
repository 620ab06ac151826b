"""Defining layers on a finished corpus, working them as a pass, and changing their labels."""

from playwright.sync_api import expect

from tests.browser.test_accounts import click

ROW = {
    "text": "无头痛，服布洛芬",
    "spans": [
        {"start": 1, "end": 3, "label": "symptom"},
        {"start": 5, "end": 8, "label": "treatment"},
    ],
}


def test_a_manager_adds_layers_and_has_them_worked_as_a_pass(site, open_page):
    project = site.admin.call("POST", "projects", {"name": "补标", "template": "medical-qa"})["id"]
    site.admin.load(project, [ROW])
    annotator = site.invite(project, "补标员")
    page = open_page(site, f"/projects/{project}/settings?tab=layers", site.admin)
    click(page, "Add assertion")
    click(page, "Add attribute…")
    page.get_by_label("Name in files", exact=True).fill("route")
    page.get_by_label("Treatment").check()
    for number, name in enumerate(["oral", "injected", "topical"], 1):
        page.get_by_label(f"Name in files of value {number}").fill(name)
    page.get_by_label("Value 1 is the default").check()
    click(page, "Add attribute")
    expect(page.get_by_role("row").filter(has_text="route=oral")).to_contain_text("Default")
    click(page, "Add relation…")
    page.get_by_label("Name in files").fill("treats")
    for number, tail in enumerate(["Disease", "Symptom"], 1):
        page.get_by_label(f"From {number}").select_option(label="Treatment")
        page.get_by_label(f"To {number}").select_option(label=tail)
    click(page, "Save")
    expect(page.get_by_text("Treatment → Disease, Treatment → Symptom")).to_be_visible()

    click(page, "Start a pass…", "link")
    click(page, "Start a pass over 1 sentence")
    expect(page.get_by_role("row").filter(has_text="补标员")).to_contain_text("01")
    editor = open_page(site, f"/projects/{project}/label", annotator)
    expect(editor.get_by_text("lacked: Assertion, route, treats")).to_be_visible()
    with editor.expect_response("**/annotation"):
        editor.keyboard.press("Enter")

    page.reload()
    attribute = page.get_by_role("row").filter(has=page.get_by_text("route", exact=True))
    attribute.get_by_role("button", name="Rename").click()
    expect(page.get_by_text("Accepted spans that have it: 1.")).to_be_visible()
    page.get_by_label("Name in files").fill("way")
    click(page, "Rename")
    expect(page.get_by_text("Renamed the attribute route to way")).to_be_visible()
    expect(page.get_by_text("way=topical")).to_be_visible()
