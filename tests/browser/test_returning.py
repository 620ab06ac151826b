"""Sentences that a person meets again, and those that change while the person holds them."""

import time

import pytest
from playwright.sync_api import expect

from tests.browser.editing import label_id, label_next, new_project, open_editor, saved
from tests.livesite import wait_for

TEXTS = ["头痛三天。", "咳嗽两周。", "腹泻一天。", "乏力半年。"]
SYMPTOM = (0, 2, "symptom")
TAKEN = "Colleagues have finished this sentence meanwhile"


def colleague_of(site, project):
    return site.invite(project["id"], f"colleague{project['id']}")


@pytest.mark.parametrize("way", ["PageUp", "PageDown", "My work", "reload"])
def test_a_change_that_is_left_is_shown_as_unsaved_until_it_is_saved(site, open_page, way):
    project = new_project(site, *TEXTS)
    editor = open_editor(open_page, site, project)
    editor.shows(TEXTS[0])
    editor.press("Enter", "Enter")
    editor.wait_until_saved()
    editor.press("PageUp")
    editor.label(*SYMPTOM)
    if way == "My work":
        editor.page.get_by_role("link", name=way).click()
    else:
        editor.page.reload() if way == "reload" else editor.press(way)
        expect(editor.page.get_by_text("1 changed, not saved")).to_be_visible()
    expect(editor.page.get_by_text("left it without saving")).to_be_visible()

    editor.page.get_by_text("Show", exact=True).click()
    editor.shows(TEXTS[1])
    editor.press("Enter")
    editor.wait_until_saved()
    assert saved(site.admin, project) == {TEXTS[0]: [], TEXTS[1]: [SYMPTOM]}


def test_changes_that_were_left_can_be_discarded_even_a_typed_command(site, open_page):
    editor = open_editor(open_page, site, new_project(site, *TEXTS))
    editor.shows(TEXTS[0])
    editor.press("2", "symptom")
    editor.click("Skip")
    editor.click("Discard changes")
    editor.page.get_by_role("dialog").get_by_role("button", name="Discard changes").click()
    editor.wait_until_saved()
    editor.press("PageUp")
    editor.shows(TEXTS[0])
    assert editor.painted() == []


def test_enter_passes_a_skipped_sentence_until_it_is_taken_up(site, open_page):
    project = new_project(site, *TEXTS)
    editor = open_editor(open_page, site, project)
    editor.shows(TEXTS[0])
    editor.press("PageDown")
    editor.label(*SYMPTOM)  # half done, and then skipped
    editor.press("PageDown", "Enter", *["PageUp"] * 3, *["Enter"] * 3)
    editor.shows(TEXTS[3])
    expect(editor.page.get_by_text("1 changed, not saved")).to_be_visible()

    editor.press("PageUp", "PageUp")
    editor.click("Label it now")
    editor.press("Enter")
    editor.wait_until_saved()
    assert saved(site.admin, project) == {TEXTS[1]: [SYMPTOM], TEXTS[2]: []}


def test_a_skipped_sentence_that_a_colleague_did_says_so(site, open_page):
    project = new_project(site, *TEXTS[:2])
    editor = open_editor(open_page, site, project)
    editor.shows(TEXTS[0])
    editor.press("PageDown")
    editor.wait_until_saved()
    label_next(colleague_of(site, project), project, SYMPTOM)
    editor.press("PageUp")
    expect(editor.page.get_by_text(TAKEN)).to_be_visible()
    editor.press("Enter", "PageUp")
    assert saved(site.admin, project) == {}

    editor.click("Give a second opinion")
    editor.press("Enter")
    editor.wait_until_saved()
    assert saved(site.admin, project) == {TEXTS[0]: []}


def pause_while_a_colleague_works(site, editor, count):
    """Let 40 minutes pass for the page and its reservations. The page cannot reach the queue."""
    editor.shows(TEXTS[0])
    editor.page.route("**/queue", lambda route: route.abort())
    editor.page.clock.set_system_time(time.time() + 40 * 60)
    expire = (
        "from datetime import timedelta; from django.db.models import F;"
        "from annotator.labelling.models import Claim;"
        f"Claim.objects.filter(author__project={editor.project['id']})"
        ".update(expires_at=F('expires_at') - timedelta(minutes=40))"
    )
    site.command("shell", "-c", expire)
    colleague = colleague_of(site, editor.project)
    for _ in range(count):
        label_next(colleague, editor.project, SYMPTOM)


def test_after_a_pause_a_sentence_that_was_taken_is_passed_without_saving(site, open_page):
    project = new_project(site, *TEXTS)
    editor = open_editor(open_page, site, project)
    pause_while_a_colleague_works(site, editor, 2)
    editor.page.unroute_all()
    editor.page.mouse.move(600, 300)
    expect(editor.page.get_by_text(TAKEN)).to_be_visible()
    editor.press("Enter")
    editor.shows(TEXTS[2])
    editor.wait_until_saved()
    assert saved(site.admin, project) == {}


def test_a_save_that_comes_too_late_is_dropped_or_sent_as_a_second_opinion(site, open_page):
    project = new_project(site, *TEXTS)
    editor = open_editor(open_page, site, project)
    pause_while_a_colleague_works(site, editor, 2)
    editor.press("Enter", "PageUp")
    editor.label(0, 2, "disease")  # a revision, which must be dropped with the save before it
    editor.press("Enter", "Enter")
    expect(editor.page.get_by_text("2 not saved").first).to_be_visible()
    expect(editor.page.get_by_text("You: 0 today")).to_be_visible()
    editor.click("Drop it")
    editor.click("Send as a second opinion")
    editor.wait_until_saved()
    assert saved(site.admin, project) == {TEXTS[1]: []}


def test_a_choice_made_while_another_save_is_on_its_way_is_carried_out(site, open_page):
    project = new_project(site, *TEXTS)
    editor = open_editor(open_page, site, project)
    pause_while_a_colleague_works(site, editor, 1)
    editor.press("Enter")
    expect(editor.page.locator(".refusal")).to_be_visible()
    slow = []
    editor.page.route("**/annotation", lambda route: slow.append(route), times=1)
    with editor.page.expect_request("**/annotation"):
        editor.press("Enter")
    editor.click("Send as a second opinion")
    slow[0].continue_()
    editor.wait_until_saved()
    assert saved(site.admin, project) == {TEXTS[0]: [], TEXTS[1]: []}


def test_a_sentence_that_is_sent_back_returns_and_enter_answers_it(site, open_page):
    project = new_project(site, TEXTS[0], require_review=True)
    person = colleague_of(site, project)
    editor = open_editor(open_page, site, project, person)
    editor.label(*SYMPTOM)
    editor.flag("a symptom?")
    editor.press("Enter")
    editor.wait_until_saved()

    [row] = person.call("GET", f"projects/{project['id']}/my-work")
    api = f"projects/{project['id']}/review/cases/{row['id']}"
    authors = [answer["author"] for answer in site.admin.call("GET", api)["answers"]]
    site.admin.call("POST", f"{api}/send-back", {"authors": authors, "note": "Look again"})
    expect(editor.page.get_by_text("Note for you: Look again")).to_be_visible()
    editor.press("Enter")
    expect(editor.page.get_by_text("You have finished")).to_be_visible()
    editor.wait_until_saved()
    assert person.call("POST", f"projects/{project['id']}/queue", {})["sentences"] == []

    editor.page.reload()
    editor.click("Go back")
    flag = editor.page.locator(".notice").filter(has_text="a symptom?")
    expect(flag).to_contain_text("admin Look again")


def test_an_open_span_follows_its_label_through_a_merge_and_a_deletion(site, open_page):
    project = new_project(site, *TEXTS)
    api = f"projects/{project['id']}"
    symptom, disease, treatment = (
        label_id(project, n) for n in ("symptom", "disease", "treatment")
    )
    editor = open_editor(open_page, site, project)
    editor.label(*SYMPTOM)
    editor.label(2, 4, "treatment")
    site.admin.call("POST", f"{api}/labels/{symptom}/merge", {"into": disease})
    site.admin.call("POST", f"{api}/labels/{treatment}/retire")
    expect(editor.spans).to_have_text(["Disease", "Deleted label"])
    with editor.page.expect_request("**/annotation") as request:
        editor.press("Enter")
    body = request.value.post_data_json
    assert [span["label"] for span in body["spans"]] == [symptom, treatment]
    assert body["labels_version"] == project["labels_version"]
    editor.wait_until_saved()
    assert saved(site.admin, project) == {TEXTS[0]: [(0, 2, "disease")]}


def wait_until_settled(site, project):
    """Wait until the project's label changes have reached all of its sentences."""
    path = f"projects/{project['id']}/label-changes"
    wait_for(lambda: not any(change["unsettled"] for change in site.admin.call("GET", path)))


@pytest.mark.parametrize("way", ["PageUp", "reload"])
def test_a_revision_keeps_the_spans_of_a_label_that_was_deleted_when_it_began(site, open_page, way):
    project = new_project(site, *TEXTS)
    api = f"projects/{project['id']}"
    label_next(site.admin, project, SYMPTOM)
    deletion = site.admin.call("POST", f"{api}/labels/{label_id(project, 'symptom')}/retire")
    wait_until_settled(site, project)
    editor = open_editor(open_page, site, project)
    editor.shows(TEXTS[1])
    editor.press("PageUp")
    editor.shows(TEXTS[0])
    editor.label(2, 4, "disease")
    editor.press("PageDown")

    site.admin.call("POST", f"{api}/label-changes/{deletion['id']}/undo")
    wait_until_settled(site, project)
    if way == "reload":
        editor.page.reload()
    editor.shows(TEXTS[1])
    expect(editor.page.locator(".editor-labels")).to_contain_text("Symptom")
    editor.press("PageUp")
    editor.shows(TEXTS[0])
    assert editor.painted() == [("三天", "Disease")]
    editor.press("Enter")
    editor.wait_until_saved()
    assert saved(site.admin, project) == {TEXTS[0]: [SYMPTOM, (2, 4, "disease")]}


def test_revise_leaves_a_clean_address_and_back_keeps_my_works_page(site, open_page):
    texts = [f"第{day}天头痛。" for day in range(22)]
    project = new_project(site, *texts)
    for _ in range(21):
        label_next(site.admin, project)
    editor = open_editor(open_page, site, project)
    page = editor.page
    page.get_by_role("link", name="My work").click()
    page.get_by_role("navigation", name="Pages").get_by_role("button", name="Next").click()
    page.get_by_role("row").filter(has_text=texts[0]).get_by_text("Revise").click()
    editor.shows(texts[0])
    page.reload()
    editor.shows(texts[0])
    editor.press("Enter")
    editor.shows(texts[21])
    expect(page).to_have_url(f"/projects/{project['id']}/label")
    page.go_back()
    expect(page.locator("td .highlighted")).to_have_text([texts[0]])
