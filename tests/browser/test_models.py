"""The model pages, on a real site with real workers."""

import json

from playwright.sync_api import expect

from tests.livesite import wait_for

SYMPTOMS = ["头痛", "咳嗽", "发烧", "恶心", "腹泻", "乏力"]


def test_two_managers_edit_the_model_settings(site, open_page):
    project = site.admin.call("POST", "projects", {"name": "两人改模型"})["id"]
    address = f"/projects/{project}/models?tab=plan"
    mine = open_page(site, address, site.admin)
    theirs = open_page(site, address, site.invite(project, "另一位负责人", "manager"))

    def save(page):
        page.get_by_role("button", name="Save").click()

    mine.get_by_label("Model", exact=True).select_option("crf")
    theirs.get_by_label("Train", exact=True).select_option("daily")
    theirs.get_by_label("New sentences needed").fill("40")
    for page in (theirs, mine):
        save(page)
        expect(page.get_by_text("Saved", exact=True)).to_be_visible()
    expect(mine.get_by_label("New sentences needed")).to_have_value("40")
    expect(theirs.get_by_label("Model", exact=True)).to_have_value("crf")

    mine.get_by_label("New sentences needed").fill("50")
    site.admin.call("PATCH", f"projects/{project}/learning", {"new_sentences": 60})
    save(mine)
    expect(mine.get_by_text("New sentences needed: 40 → 60")).to_be_visible()
    theirs.get_by_role("tab", name="Training").click()
    expect(theirs.get_by_text("A daily run needs 60.")).to_be_visible()


def test_train_watch_compare_roll_back_and_try(site, open_page, tmp_path):
    body = {"name": "模型页", "template": "medical-qa"}
    project = site.admin.call("POST", "projects", body)["id"]
    for split, numbers in (("train", range(24)), ("test", range(30, 36))):
        span = {"start": 2, "end": 4, "label": "symptom"}
        rows = [{"text": f"我有{SYMPTOMS[n % 6]}{n}天了", "spans": [span]} for n in numbers]
        file = tmp_path / f"{split}.jsonl"
        file.write_text("\n".join(map(json.dumps, rows)), encoding="utf-8")
        site.command("import", "模型页", file, "--split", split)
    wait_for(lambda: site.admin.call("GET", f"projects/{project}/models"))  # beat's own doing

    page = open_page(site, f"/projects/{project}/models?tab=plan", site.admin)
    page.get_by_label("Model", exact=True).select_option("crf")
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_text("Saved")).to_be_visible()
    page.get_by_role("tab", name="Training").click()
    for number in (2, 3):
        page.get_by_role("button", name="Train now").click()
        expect(page.get_by_role("link", name=f"crf v{number}")).to_be_visible(timeout=120_000)
        expect(page.get_by_role("log")).to_contain_text("Served as the newest")

    page.get_by_role("tab", name="Versions").click()
    page.get_by_label("Compare crf v2").check()
    page.get_by_label("Compare crf v3").check()
    page.get_by_role("button", name="Compare").click()
    expect(page.get_by_text("The difference could be chance")).to_be_visible()
    page.keyboard.press("Escape")
    page.get_by_role("button", name="Roll back").click()
    page.get_by_role("dialog").get_by_role("button", name="Roll back").click()
    expect(page.get_by_role("row", name="crf v2")).to_contain_text("Served")

    page.get_by_role("tab", name="Try it").click()
    page.get_by_label("Text").fill("<img>我有咳嗽两天了")
    page.get_by_role("button", name="Find entities").click()
    expect(page.get_by_role("heading", name="crf v2")).to_be_visible()
    expect(page.locator("mark", has_text="咳嗽")).to_be_visible()

    page.get_by_role("tab", name="Term lists").click()
    terms = {"name": "词.txt", "mimeType": "text/plain", "buffer": "眩晕\n心悸".encode("gbk")}
    page.get_by_label("File").set_input_files(terms)
    page.get_by_role("button", name="Upload").click()
    expect(page.get_by_role("row", name="词.txt")).to_contain_text("2")
