"""From a disagreement to a corrected corpus, through the pages."""

import json
import re
from io import BytesIO
from uuid import uuid4
from zipfile import ZipFile

from playwright.sync_api import expect

import nermodels
from tests.browser.editing import Editor, new_project, open_editor
from tests.livesite import wait_for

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


class Team:
    """Two annotators who differ on each text, and a reviewer, as API clients."""

    def __init__(self, site, *texts):
        self.project = new_project(site, *texts, overlap_people=2, overlap_share=1)
        self.api = f"projects/{self.project['id']}"
        self.labels = {label["name"]: label["id"] for label in self.project["labels"]}
        self.first, self.second, self.reviewer = (
            site.invite(self.project["id"], f"{name}{self.project['id']}", role)
            for name, role in (("甲", "annotator"), ("乙", "annotator"), ("丙", "reviewer"))
        )
        rows = site.admin.call("GET", f"{self.api}/sentences")["sentences"]
        self.ids = {row["text"]: row["id"] for row in rows}
        self.saves = {}
        for text in texts:
            self.save(self.first, text, (0, 4, "symptom"))
            self.save(self.second, text, (2, 4, "symptom"))

    def save(self, person, text, *spans):
        address = f"{self.api}/sentences/{self.ids[text]}/annotation"
        body = {
            "spans": [{"start": a, "end": b, "label": self.labels[name]} for a, b, name in spans],
            "save_id": str(uuid4()),
            "base": self.saves.get((person, text)),
        }
        self.saves[person, text] = person.call("PUT", address, body)["save_id"]

    def flag(self, person, text, words):
        person.call("POST", f"{self.api}/sentences/{self.ids[text]}/comments", {"text": words})

    def case(self, text):
        return self.reviewer.call("GET", f"{self.api}/review/cases/{self.ids[text]}")


def open_review(open_page, site, team, tab="disputed"):
    return Editor(open_page(site, f"/{team.api}/review?tab={tab}", team.reviewer), team.project)


def test_a_sentence_that_is_sent_back_has_a_tab_until_it_is_decided(site, open_page):
    team = Team(site, RESOLVED)
    review = open_review(open_page, site, team)
    page, number = review.page, team.project["id"]
    review.click("Send back…")
    page.get_by_label(f"乙{number}", exact=True).uncheck()
    page.get_by_label("What should they look at?").fill("方位词不标")
    page.get_by_role("button", name="Send back", exact=True).click()
    page.get_by_role("tab", name="Sent back 1").click()
    expect(page).to_have_url(re.compile(r"\?tab=sent_back$"))
    expect(page.get_by_text(f"Sent back to 甲{number}, and not yet")).to_be_visible()
    review.press("Enter")
    expect(page.get_by_role("tab", name="Sent back 0")).to_be_visible()
    assert team.first.call("POST", f"{team.api}/queue", {})["sentences"] == []

    review.click("Undo last decision")
    expect(page.get_by_text(f"Sent back to 甲{number}, and not yet")).to_be_visible()


def test_a_reply_reaches_its_flag_and_a_newer_flag_stays_open(site, open_page):
    team = Team(site, RESOLVED)
    team.flag(team.first, RESOLVED, "左侧算吗")
    review = open_review(open_page, site, team, "flagged")
    review.page.get_by_label("Comment").fill("算，保留")
    team.flag(team.second, RESOLVED, "三天要标吗")
    review.click("Reply and clear flag")
    expect(review.page.locator("p", has_text="三天要标吗")).to_contain_text("Flagged")
    expect(review.page.get_by_label("Comment")).to_have_value("")

    first, second = (
        open_page(site, f"/{team.api}/feedback", person).locator(".case-row")
        for person in (team.first, team.second)
    )
    expect(first).to_have_text(re.compile(rf"{RESOLVED}Answered You 左侧算吗.*丙\d+ 算，保留"))
    expect(second).to_have_text(re.compile(f"{RESOLVED}Flagged You 三天要标吗[^丙]*$"))


def test_a_refused_decision_stays_with_its_sentence_and_keeps_its_comment(site, open_page):
    team = Team(site, RESOLVED, UNRESOLVED)
    review = open_review(open_page, site, team)
    page, comment = review.page, review.page.get_by_label("Comment")
    comment.fill("方位词不标")
    questions = []
    page.once("dialog", lambda dialog: (questions.append(dialog.message), dialog.dismiss()))
    review.click("Later")
    assert questions == ["Your changes are not saved. Discard them?"]

    team.save(team.second, RESOLVED, (2, 4, "disease"))
    comment.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("Someone changed this sentence")
    expect(page.locator(".dispute-span")).to_have_text(["Symptom", "Disease"])
    expect(comment).to_have_value("方位词不标")

    team.save(team.second, RESOLVED, (0, 4, "symptom"))
    review.click("Decide Enter")
    expect(page.get_by_text("needs nothing more from you")).to_be_visible()
    review.shows(RESOLVED)
    comment.fill("")
    review.click("Next case")
    review.shows(UNRESOLVED)
    expect(page.get_by_role("alert")).to_have_count(0)
    assert team.case(RESOLVED)["decision"] is None


def test_a_case_keeps_its_labels_while_they_are_merged(site, open_page):
    team = Team(site, RESOLVED)
    review = open_review(open_page, site, team)
    page, shown = review.page, review.page.locator(".dispute-span")
    expect(shown).to_have_text(["Symptom", "Symptom"])
    revision = team.case(RESOLVED)["revision"]
    merge = f"{team.api}/labels/{team.labels['symptom']}/merge"
    site.admin.call("POST", merge, {"into": team.labels["disease"]})
    site.admin.call("PATCH", team.api, {"name": f"改名 {team.project['id']}"})
    wait_for(lambda: team.case(RESOLVED)["revision"] > revision)
    page.evaluate("dispatchEvent(new Event('visibilitychange'))")
    expect(page.locator(".sidebar-project")).to_contain_text("改名")
    expect(shown).to_have_text(["Symptom", "Symptom"])

    with page.expect_request(re.compile(r"/review/cases/\d+$")) as decision:
        review.press("Enter")
    assert decision.value.post_data_json["labels_version"] == team.project["labels_version"]
    expect(shown).to_have_text(["Disease", "Disease"])
    review.press("Enter")
    expect(page.get_by_text("Nothing is waiting")).to_be_visible()
