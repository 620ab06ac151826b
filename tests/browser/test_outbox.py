"""No save is lost, doubled, or sent under another person's name."""

import json
from uuid import uuid4

from playwright.sync_api import expect

from tests.browser.editing import Editor, label_id, new_project, open_editor, saved
from tests.livesite import PASSWORD, wait_for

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


def flags(site, project):
    """The words of the flags on the first flagged sentence."""
    body = {"list": "flagged", "count": 1}
    [case] = site.admin.call("POST", f"projects/{project['id']}/review/queue", body)["cases"]
    return [comment["text"] for comment in case["comments"]]


def test_a_flag_is_stored_once_though_two_tabs_make_and_send_it(site, open_page):
    project = new_project(site, *TEXTS)
    one = open_editor(open_page, site, project)
    one.shows(TEXTS[0])
    two = Editor(one.page.context.new_page(), project)
    two.page.goto(one.page.url)
    two.shows(TEXTS[0])
    one.page.context.set_offline(True)
    for editor in (one, one, two):
        editor.flag("unclear")
    expect(two.page.get_by_text("Offline: 3 kept")).to_be_visible()
    one.page.context.set_offline(False)
    one.label(0, 2, "symptom")
    one.press("Enter")
    one.wait_until_saved()
    assert (flags(site, project), saved(site.admin, project)) == (["unclear"], FIRST)


def test_work_on_which_the_server_fails_is_shown_and_holds_up_no_other(site, open_page):
    project = new_project(site, *TEXTS)
    editor = open_editor(open_page, site, project)
    page = editor.page

    def fail_on_the_second(route):
        failing = route.request.post_data_json["text"] == TEXTS[1]
        route.fulfill(status=500) if failing else route.continue_()

    page.route("**/comments", lambda route: route.fulfill(status=500))
    page.route("**/annotation", fail_on_the_second)
    editor.shows(TEXTS[0])
    editor.flag("unclear")
    editor.label(0, 2, "symptom")
    for text in TEXTS[:3]:
        editor.shows(text)
        editor.press("Enter")
    expect(page.get_by_text("2 not saved").first).to_be_visible()
    expect(page.get_by_role("alert")).to_contain_text("The server failed (500)")
    assert wait_for(lambda: len(work := saved(site.admin, project)) == 2 and work) == {
        **FIRST,
        TEXTS[2]: [],
    }

    page.unroute_all()
    page.evaluate("dispatchEvent(new Event('online'))")  # or they go with the next timed attempt
    editor.wait_until_saved()
    assert (flags(site, project), len(saved(site.admin, project))) == (["unclear"], 3)


def test_page_up_and_my_work_keep_up_with_saves_made_offline(site, open_page):
    project = new_project(site, *TEXTS)
    editor = open_editor(open_page, site, project)
    page = editor.page
    editor.shows(TEXTS[0])
    page.route("**/{annotation,queue}", lambda route: route.abort())
    for text in TEXTS:
        editor.shows(text)
        editor.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("cannot be reached")
    editor.press("PageUp")
    editor.shows(TEXTS[3])

    page.reload()  # the page's history is gone, and the outbox alone has these sentences
    editor.click("Go back")
    editor.shows(TEXTS[3])
    editor.label(0, 2, "symptom")
    editor.press("Enter")

    page.get_by_role("link", name="My work").click()
    expect(page.get_by_text("not labelled anything")).to_be_visible()
    expect(page.get_by_text("not reached the server yet: 5")).to_be_visible()
    page.unroute_all()
    expect(page.get_by_role("link", name="Revise")).to_have_count(4)
    expect(page.locator("td mark")).to_have_text("乏力")


def test_a_removed_member_is_told_why_and_their_work_waits_for_their_return(site, open_page):
    project = new_project(site, *TEXTS)
    api, person = f"projects/{project['id']}", site.invite(project["id"], "leaver")
    editor = open_editor(open_page, site, project, person)
    editor.label(0, 2, "symptom")
    site.admin.call("DELETE", f"{api}/members/{person.user['id']}")
    editor.press("Enter")
    expect(editor.page.locator(".refusal")).to_contain_text("not a member of this project")

    editor.page.goto("/projects")
    editor.click("1 not saved")
    expect(editor.page.get_by_role("dialog")).to_contain_text("not a member of this project")
    expect(editor.page.get_by_role("dialog")).to_contain_text(TEXTS[0])

    link = site.admin.call("POST", f"{api}/invitations", {"role": "annotator"})["url"]
    person.call("POST", link[link.index("join/") :], {})
    with editor.page.expect_response("**/annotation"):
        editor.page.reload()
    assert saved(person, project) == FIRST


def open_with_storage(open_page, site, project, items):
    editor = Editor(open_page(site, "/account", site.admin), project)
    editor.page.evaluate("items => Object.assign(localStorage, items) && null", items)
    editor.page.goto(f"/projects/{project['id']}/label")
    return editor


def test_what_the_first_release_left_in_the_browser_is_sent_or_reopened(site, open_page):
    """The keys and values are those that the editor of commit 03a9c06 wrote."""
    project = new_project(site, *TEXTS, "发热一天。")
    dealt = site.admin.call("POST", f"projects/{project['id']}/queue", {"count": 5})["sentences"]
    symptom = {"start": 0, "end": 2, "label": label_id(project, "symptom")}

    def entry(kind, at, **fields):
        place = {"project": project["id"], "sentence": dealt[at]["id"], "text": TEXTS[at]}
        return {"kind": kind, **fields, **place}

    def save(at, spans, base=None):
        body = {"spans": spans, "save_id": str(uuid4()), "base": base, "suggested": []}
        return entry("save", at, body={**body, "seconds": 2.5, "labels_version": 1})

    flag = entry("flag", 0, body={"text": "unclear", "is_flag": True})
    first = save(0, [])
    entries = [
        flag,
        flag,
        first,
        save(0, [symptom], base=first["body"]["save_id"]),
        {**save(1, []), "refusal": {"detail": "Not found."}},
        entry("skip", 2),
    ]
    owner = f"zhupi/{site.admin.user['id']}/admin"
    items = {
        f"{owner}/outbox/{1790000000001 + at}/{uuid4()}": json.dumps(each)
        for at, each in enumerate(entries)
    }
    items[f"{owner}/outbox/1790000000000/{uuid4()}"] = '{"kind": "sa'  # damaged, it stops nothing
    draft = {"save_id": None, "suggestions": [], "length": 5, "marks": [symptom], "seconds": 4}
    items[f"{owner}/draft/{project['id']}/{dealt[3]['id']}"] = json.dumps(draft)

    editor = open_with_storage(open_page, site, project, items)
    editor.shows(TEXTS[3])
    assert editor.painted() == [("乏力", "Symptom")]
    editor.press("Enter")
    editor.wait_until_saved()
    assert saved(site.admin, project) == {**FIRST, TEXTS[1]: [], TEXTS[3]: [(0, 2, "symptom")]}
    assert flags(site, project) == ["unclear"]
    assert site.admin.call("GET", f"projects/{project['id']}/progress")["skipped"] == 1


def test_what_the_second_release_left_in_the_browser_is_sent_or_reopened(site, open_page):
    """The keys and values are those that the editor of commit c150976 wrote."""
    project = new_project(site, *TEXTS)
    dealt = site.admin.call("POST", f"projects/{project['id']}/queue", {"count": 4})["sentences"]
    symptom = {"start": 0, "end": 2, "label": label_id(project, "symptom")}
    disease = {"start": 2, "end": 4, "label": label_id(project, "disease")}

    def suggested(span, source):
        return {**span, "confidence": 1, "source": source}

    def save(at, **fields):
        body = {"spans": [symptom], "save_id": str(uuid4()), "base": None, "suggested": []}
        body |= {"seconds": 2.5, "labels_version": 1, "unless_taken": True, **fields}
        place = {"project": project["id"], "sentence": dealt[at]["id"], "text": TEXTS[at]}
        return {"kind": "save", "body": body, **place}

    entries = [
        save(0, suggested=[suggested(symptom, "recent"), suggested(disease, "crf v3")]),
        {**save(1, completes=[disease]), "refusal": {"detail": "Failed.", "status": 500}},
    ]
    owner = f"zhupi/{site.admin.user['id']}/admin"
    items = {
        f"{owner}/outbox/{1790000000001 + at}/{uuid4()}": json.dumps(each)
        for at, each in enumerate(entries)
    }
    shown = [suggested(symptom, "lexicon"), suggested(disease, "recent")]
    drafts = {
        2: {"suggestions": shown, "marks": shown, "cursor": 4, "command": "1"},
        3: {"suggestions": shown, "marks": [symptom, shown[1]], "unchanged": True},
    }
    for at, draft in drafts.items():
        draft = {"save_id": None, "length": 5, "seconds": 4, "unchanged": False, **draft}
        items[f"{owner}/draft/{project['id']}/{dealt[at]['id']}"] = json.dumps(draft)

    editor = open_with_storage(open_page, site, project, items)
    editor.shows(TEXTS[2])
    listed = editor.page.locator(".labelling-suggestions li")
    expect(listed).to_contain_text(["lexicon", "recent"])
    editor.press("symptom", "Enter", "Enter")  # ends the stored command, runs it, and saves
    editor.shows(TEXTS[3])
    expect(editor.suggestions).to_have_text(["Disease"])
    editor.press("Enter")
    editor.wait_until_saved()
    both = [(0, 2, "symptom"), (2, 4, "disease")]
    assert saved(site.admin, project) == {
        **FIRST,
        TEXTS[1]: [(0, 2, "symptom")],
        TEXTS[2]: [*both, (4, 5, "symptom")],
        TEXTS[3]: both,
    }
