"""The dashboard's notice counts what a pass would give out."""

from playwright.sync_api import expect


def test_the_notice_leaves_known_answers_out(site, open_page):
    api = site.admin
    project = api.call("POST", "projects", {"name": "待补标", "template": "medical-qa"})["id"]
    base = f"projects/{project}"
    spans = [{"start": 0, "end": 2, "label": "symptom"}]
    api.load(project, [{"text": text, "spans": spans} for text in ("头痛", "发热", "咳嗽")])
    api.call("POST", f"{base}/attributes/assertion", {})
    sentence = api.call("GET", f"{base}/sentences")["sentences"][0]["id"]
    api.call("PUT", f"{base}/review/known-answers/{sentence}")
    page = open_page(site, f"/{base}", api)
    expect(page.get_by_text("still lack what was added later: Assertion (2).")).to_be_visible()
