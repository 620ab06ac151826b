"""No save is lost, doubled, or sent under another person's name."""

from playwright.sync_api import expect

from tests.browser.editing import Editor, new_project, open_editor, saved
from tests.livesite import PASSWORD

TEXTS = ["头痛三天。", "咳嗽两周。", "腹泻一天。", "乏力半年。"]
FIRST = {TEXTS[0]: [(0, 2, "symptom")]}


def sign_in(page, name):
    page.get_by_label("Name").fill(name)
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Sign in").click()


def test_work_goes_on_with_no_network_and_is_sent_when_it_returns(site, open_page):
    project = new_project(site, *TEXTS)
    editor = open_editor(open_page, site, project)
    editor.shows(TEXTS[0])
    editor.page.context.set_offline(True)
    editor.label(0, 2, "symptom")
    editor.press("Enter", "Enter", "PageUp")
    editor.label(0, 2, "disease")
    editor.press("Enter")
    editor.shows(TEXTS[2])
    expect(editor.page.get_by_text("Offline: 3 kept")).to_be_visible()
    assert saved(site.admin, project) == {}
    editor.page.context.set_offline(False)
    editor.wait_until_saved()
    assert saved(site.admin, project) == {**FIRST, TEXTS[1]: [(0, 2, "disease")]}


def test_a_save_whose_answer_is_lost_is_stored_once(site, open_page):
    project = new_project(site, *TEXTS)
    editor = open_editor(open_page, site, project)
    stored = []

    def lose_the_answer(route):
        assert route.fetch().ok
        stored.append(site.admin.call("GET", f"projects/{project['id']}/my-work"))
        route.abort()

    editor.page.route("**/annotation", lose_the_answer, times=1)
    editor.label(0, 2, "symptom")
    editor.press("Enter")
    editor.wait_until_saved()
    assert saved(site.admin, project) == FIRST
    assert stored == [site.admin.call("GET", f"projects/{project['id']}/my-work")]


def test_a_save_asks_for_the_next_sentences_but_does_not_depend_on_them(site, open_page):
    project = new_project(site, *TEXTS)
    editor = open_editor(open_page, site, project)
    asked = []

    def break_the_queue(route):
        asked.append("next" in route.request.post_data_json)
        route.fulfill(status=500) if asked[-1] else route.continue_()

    editor.shows(TEXTS[0])
    editor.page.route("**/annotation", break_the_queue)
    editor.label(0, 2, "symptom")
    editor.press("Enter")
    editor.wait_until_saved()
    assert asked[-1] is False
    assert saved(site.admin, project) == FIRST


def test_a_closed_tabs_work_is_sent_from_any_page(site, open_page):
    project = new_project(site, *TEXTS)
    editor = open_editor(open_page, site, project)
    editor.page.route("**/annotation", lambda route: route.abort())
    editor.label(0, 2, "symptom")
    editor.press("Enter")
    expect(editor.page.get_by_text("Offline: 1 kept")).to_be_visible()
    editor.page.close()
    assert saved(site.admin, project) == {}
    page = editor.page.context.new_page()
    with page.expect_response("**/annotation"):
        page.goto("/account")
    assert saved(site.admin, project) == FIRST


def test_work_outlives_a_login_and_waits_for_its_own_author(site, open_page):
    project = new_project(site, *TEXTS)
    author, other = site.invite(project["id"], "day"), site.invite(project["id"], "night")
    editor = open_editor(open_page, site, project, author)
    page = editor.page
    editor.label(0, 2, "symptom")
    page.context.clear_cookies()
    editor.press("Enter")
    sign_in(page, "night")
    editor.wait_until_saved()
    assert saved(author, project) == saved(other, project) == {}

    editor.click("Sign out")
    with page.expect_response("**/annotation"):
        sign_in(page, "day")
    assert (saved(author, project), saved(other, project)) == (FIRST, {})


def test_a_second_tabs_stale_save_is_refused_with_a_choice(site, open_page):
    project = new_project(site, *TEXTS)
    one = open_editor(open_page, site, project)
    one.shows(TEXTS[0])
    two = Editor(one.page.context.new_page(), project)
    two.page.route("**/queue", lambda route: route.abort() if stale else route.continue_())
    stale = False
    two.page.goto(one.page.url)
    two.shows(TEXTS[0])
    stale = True
    for editor, name in ((one, "symptom"), (two, "disease")):
        for text in TEXTS[:2]:
            editor.shows(text)
            editor.label(0, 2, name)
            editor.press("Enter")
        if editor is one:
            one.wait_until_saved()
    expect(two.page.get_by_text("2 not saved").first).to_be_visible()
    assert saved(site.admin, project) == {text: [(0, 2, "symptom")] for text in TEXTS[:2]}

    two.click("Keep the saved version")
    two.click("Keep this version")
    two.wait_until_saved()
    assert saved(site.admin, project) == {**FIRST, TEXTS[1]: [(0, 2, "disease")]}


def test_a_sentence_stays_when_the_browser_cannot_store_its_save(site, open_page):
    project = new_project(site, *TEXTS)
    editor = open_editor(open_page, site, project)
    editor.shows(TEXTS[0])
    editor.page.evaluate(
        """() => {
            for (let size = 1 << 22; size; size >>= 1)
                try { localStorage.setItem(size, "x".repeat(size)); } catch {}
        }"""
    )
    editor.label(0, 2, "symptom")
    editor.press("Enter")
    expect(editor.page.get_by_role("alert")).to_contain_text("not saved")
    editor.page.evaluate("localStorage.clear()")
    editor.press("Enter")
    editor.wait_until_saved()
    assert saved(site.admin, project) == FIRST
