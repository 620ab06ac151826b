"""A pilot, a second round and the dashboard, through the pages."""

from uuid import uuid4

import pytest
from playwright.sync_api import expect

from tests.browser.editing import new_project

WORDS = {
    "en-GB": ("Overall agreement", "Round", "Download report", "Review", "To review"),
    "zh-CN": ("总体一致性", "轮次", "下载报告", "去审核", "待审核"),
}


def label_next(person, project, name):
    api = f"projects/{project['id']}"
    label = next(each["id"] for each in project["labels"] if each["name"] == name)
    (task,) = person.call("POST", f"{api}/queue", {"count": 1})["sentences"]
    body = {"spans": [{"start": 0, "end": 2, "label": label}], "save_id": str(uuid4())}
    person.call("PUT", f"{api}/sentences/{task['id']}/annotation", body)


@pytest.mark.parametrize("locale", WORDS)
def test_the_overall_figure_leads_and_a_past_round_stands(site, open_page, locale):
    overall, round_, download, *_ = WORDS[locale]
    texts = [f"头痛{days}天" for days in range(20)]
    project = new_project(site, *texts, overlap_people=2, overlap_share=1)
    api, ids = f"projects/{project['id']}", {a["name"]: a["id"] for a in project["labels"]}
    first, second = (site.invite(project["id"], f"{name}{uuid4().hex[:4]}") for name in "甲乙")
    for name in ["symptom"] * 13 + ["disease"] * 3:
        label_next(first, project, "symptom")
        label_next(second, project, name)
    page = open_page(site, f"/{api}/agreement", site.admin, locale=locale)
    headline = page.locator(".figure").first
    expect(headline).to_contain_text(f"{overall}81.3")
    expect(headline).to_contain_text("95%")

    site.admin.call("POST", f"{api}/review/rounds", {"name": ""})
    site.admin.call("PATCH", api, {"guidelines": "头痛是症状。"})
    site.admin.call("POST", f"{api}/labels/{ids['disease']}/merge", {"into": ids["symptom"]})
    for person in [first, second] * 4:
        label_next(person, project, "symptom")
    page.reload()
    expect(headline).to_contain_text("100.0")
    page.get_by_role("combobox", name=round_).select_option("1")
    expect(headline).to_contain_text("81.3")
    page.locator(".heat").get_by_role("button", name="81.3").click()
    disease = next(each for each in project["labels"] if each["name"] == "disease")
    expect(page.locator("dialog .dispute").first).to_contain_text(disease[f"name_{locale[:2]}"])
    report = page.get_by_role("link", name=download).get_attribute("href")
    assert "<td>81.3<td>81.3<td>81.3" in page.request.get(report).text()


@pytest.mark.parametrize("locale", WORDS)
def test_the_dashboard_opens_the_review_list_that_has_work(site, open_page, locale):
    *_, review, to_review = WORDS[locale]
    project = new_project(site, "头痛三天", "发热", require_review=True)
    label_next(site.admin, project, "symptom")
    page = open_page(site, f"/projects/{project['id']}/dashboard", site.admin, locale=locale)
    page.locator(".notice").get_by_role("link", name=review).click()
    expect(page.get_by_role("tab", selected=True)).to_contain_text(to_review)
    expect(page.locator(".annotated-text")).to_have_text("头痛三天")
