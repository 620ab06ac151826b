"""From a disagreement to a corrected corpus, through the pages."""

import json
from io import BytesIO
from zipfile import ZipFile

from playwright.sync_api import expect

import nermodels
from tests.browser.editing import Editor, new_project, open_editor

RESOLVED, UNRESOLVED, AGREED = "左侧头痛三天", "最近有点恶心", "昨晚开始发热"
SPANS = {
    "甲": [(0, 4, "symptom"), (4, 6, "symptom"), (4, 6, "symptom")],
    "乙": [(2, 4, "symptom"), (4, 6, "disease"), (4, 6, "symptom")],
}


def test_a_decision_reaches_the_export_and_the_model_and_a_dispute_does_not(
    site, open_page, tmp_path
):
    texts = [RESOLVED, UNRESOLVED, AGREED]
    project = new_project(site, *texts, overlap_people=2, overlap_share=1)
    api = f"projects/{project['id']}"
    site.admin.call("PATCH", f"{api}/learning", {"schedule": "manual", "model": "lexicon"})
    editors = {
        name: open_editor(open_page, site, project, site.invite(project["id"], name))
        for name in SPANS
    }
    for at, text in enumerate(texts):
        for name, editor in editors.items():
            editor.shows(text)
            editor.label(*SPANS[name][at])
            editor.press("Enter")
            editor.wait_until_saved()

    page = open_page(site, f"/{api}/agreement", site.invite(project["id"], "丙", "reviewer"))
    page.locator(".heat").get_by_role("button", name="33.3").click()
    expect(page.locator("dialog .dispute-kind")).to_have_text(["Label", "Boundary"])
    page.keyboard.press("Escape")
    page.get_by_role("link", name="Review", exact=True).click()
    reviewer = Editor(page, project)
    reviewer.shows(RESOLVED)
    for number, name in enumerate(SPANS, 1):
        reviewer.press(str(number))
        expect(page.get_by_role("button", name=f"Follow {name}", pressed=True)).to_be_visible()
    reviewer.press("Enter")
    reviewer.shows(UNRESOLVED)

    overruled = editors["甲"].page
    overruled.get_by_role("link", name="Feedback").click()
    expect(overruled.locator(".case-row")).to_contain_text(["Decided by 丙"])

    exported = site.command("export", project["name"], "--to", "jsonl").stdout.splitlines()
    assert {row["text"]: row["spans"] for row in map(json.loads, exported)} == {
        RESOLVED: [{"start": 2, "end": 4, "label": "symptom"}],
        AGREED: [{"start": 4, "end": 6, "label": "symptom"}],
    }

    job = site.admin.finish(project["id"], site.admin.call("POST", f"{api}/training")["id"])
    download = site.admin.get(f"{api}/models/{job['result']['version']}/download")
    ZipFile(BytesIO(download.content)).extractall(tmp_path)
    tagger = nermodels.load(next(tmp_path.rglob("lexicon.json")).parent)
    found = [[text[span.start : span.end] for span in tagger.tag(text)] for text in texts]
    assert found == [["头痛"], [], ["发热"]]
