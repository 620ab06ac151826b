"""Settling each difference of a sentence with every layer, and making a term's codes alike."""

import json

from playwright.sync_api import expect

from tests.browser.editing import Editor, new_project

TEXT = "无头痛，服布洛芬缓释片"


def span(start, end, label, status=None, *codes):
    said = {"attributes": {"status": status}, "codes": list(codes)} if status else {}
    return {"start": start, "end": end, "label": label, **said}


def record(annotator, category, *spans, relations=((2, 1),), text=TEXT):
    links = [{"head": head, "tail": tail, "label": "treats"} for head, tail in relations]
    row = {"text": text, "spans": spans, "relations": links, "categories": [category]}
    return {**row, "annotator": annotator}


HEAD, DRUG = span(1, 2, "body_part"), span(5, 8, "treatment")
ABSENT, POSSIBLE = span(1, 3, "symptom", "absent", "R51"), span(1, 3, "symptom", "possible", "G44")
RECORDS = [
    record("甲", "therapy", HEAD, ABSENT, DRUG),
    record("乙", "diagnosis", POSSIBLE, span(5, 11, "treatment"), relations=[(1, 0)]),
    *(record(name, "therapy", HEAD, ABSENT, DRUG, text=f"{TEXT}后") for name in "甲乙"),
]


def test_each_difference_is_settled_by_itself(site, open_page, tmp_path):
    project = new_project(site)
    api, path = f"projects/{project['id']}", tmp_path / "two.jsonl"
    path.write_text("\n".join(map(json.dumps, RECORDS)))
    site.command("import", project["name"], str(path), "--create")
    page = open_page(site, f"/{api}/agreement", site.admin)
    page.locator(".figure").filter(has_text="Codes").get_by_role("button", name="50.0").click()
    expect(page.locator("dialog .dispute[data-layer=code]")).to_contain_text("G44")
    page.goto(f"/{api}/review")
    review = Editor(page, project)
    review.shows(TEXT)
    boxes = page.locator(".dispute")
    layers = boxes.evaluate_all("all => all.map(box => box.dataset.layer)")
    assert layers == ["span", "span", "attribute", "code", "category"]

    review.press("1", "2", "1", "2")  # the inner span, the drug, status, and the codes
    boxes.last.get_by_role("button", name="乙").click()
    boxes.first.get_by_role("button", name="乙").click()
    review.press("Control+z")
    review.press("Enter")
    expect(boxes).to_have_count(0)

    def exported():
        rows = site.command("export", project["name"], "--to", "jsonl").stdout.splitlines()
        return next(row for row in map(json.loads, rows) if row["text"] == TEXT)

    finding = span(1, 3, "symptom", "absent", "G44")
    assert (row := exported())["spans"] == [HEAD, finding, span(5, 11, "treatment")]
    assert row["relations"] == RECORDS[0]["relations"]
    assert row["categories"] == ["diagnosis"]

    page.goto(f"/{api}/errors?tab=codes")
    page.locator("table").get_by_role("button").click()
    page.get_by_role("radio", name="R51").check()
    page.locator("dialog").get_by_role("button", name="Change 1 place").click()
    expect(page.locator("dialog")).to_have_count(0)
    assert exported()["spans"][1] == ABSENT
