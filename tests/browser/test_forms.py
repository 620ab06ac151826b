"""What every form and button does: double clicks, unsaved words and overlapping edits."""

import pytest
from playwright.sync_api import expect

from tests.browser.editing import new_project
from tests.livesite import PASSWORD


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def open_settings(site, open_page, tab, **settings):
    project = new_project(site, **settings)
    page = open_page(site, f"/projects/{project['id']}/settings?tab={tab}", site.admin)
    return page, f"projects/{project['id']}"


def answer_questions(page, *answers):
    """Answer the browser's own questions in turn, and return the answers not yet given."""
    left = list(answers)
    page.on("dialog", lambda dialog: dialog.accept() if left.pop(0) else dialog.dismiss())
    return left


def click_in_place(page, count):
    """One click of a series, which the browser counts as a real one's."""
    page.mouse.down(click_count=count)
    page.mouse.up(click_count=count)


def test_a_double_click_acts_once_though_the_first_was_answered(site, open_page):
    page, project = open_settings(site, open_page, "members")
    sent = []
    page.on("request", lambda request: request.method != "GET" and sent.append(request.method))
    button(page, "Create link").hover()
    click_in_place(page, 1)
    expect(button(page, "Withdraw")).to_have_count(1)
    expect(button(page, "Create link")).to_be_enabled()
    click_in_place(page, 2)

    # The second click lands on the button of the row that has moved up.
    for _ in range(2):
        site.admin.call("POST", f"{project}/invitations", {"role": "reviewer"})
    page.reload()
    button(page, "Withdraw").first.hover()
    click_in_place(page, 1)
    expect(button(page, "Withdraw")).to_have_count(2)
    expect(button(page, "Withdraw").first).to_be_enabled()
    click_in_place(page, 2)
    button(page, "Create link").click()
    expect(page.get_by_label("Invitation link")).to_be_visible()
    assert sent == ["POST", "DELETE", "POST"]


def test_enter_that_is_held_or_pressed_twice_submits_once(site, open_page):
    page, _ = open_settings(site, open_page, "general")
    field = page.get_by_label("Project name")
    field.focus()
    count = """form => {
        window.submits = 0;
        form.addEventListener("submit", event => {
            event.preventDefault();
            event.stopPropagation();
            window.submits++;
        });
        for (const _ of [1, 2]) form.querySelector("[type=submit]").click();
    }"""
    page.locator("form").evaluate(count)
    assert page.evaluate("submits") == 1
    field.press("x")
    for _ in range(3):
        page.keyboard.down("Enter")
    assert page.evaluate("submits") == 2


def test_typed_guidelines_are_not_left_without_a_warning(site, open_page):
    page, _ = open_settings(site, open_page, "labels")
    page.get_by_role("tab", name="Guidelines").click()
    text = page.get_by_label("Guidelines")
    stored = text.input_value()
    text.fill("不标经络。")
    left = answer_questions(page, False, False, False, False, False, True)
    for leave in (
        page.get_by_role("tab", name="Members").click,
        page.get_by_role("link", name="Export").click,
        button(page, "Sign out").click,
    ):
        leave()
    for script in ("history.back()", "location.reload()"):
        with page.expect_event("dialog"):
            page.evaluate(script)
    expect(text).to_have_value("不标经络。")
    assert page.url.endswith("tab=guidelines")
    page.get_by_role("tab", name="Members").click()
    page.get_by_role("tab", name="Guidelines").click()
    expect(text).to_have_value(stored)
    assert left == []


def test_escape_asks_before_it_closes_an_edited_label(site, open_page):
    page, _ = open_settings(site, open_page, "labels")
    button(page, "Edit").first.click()
    page.get_by_label("Definition").fill("新的定义")
    answer_questions(page, False, False, True)
    for _ in range(3):
        expect(page.get_by_label("Definition")).to_be_visible()
        with page.expect_event("dialog"):
            page.keyboard.press("Escape")
    expect(page.get_by_role("dialog")).to_be_hidden()


def test_a_form_sends_only_what_was_changed(site, open_page):
    page, project = open_settings(site, open_page, "general", check_share=1 / 3)
    page.get_by_label("Shared sentences").fill("25")
    theirs = site.admin.call("PATCH", project, {"order": "random"})
    button(page, "Save").click()
    expect(page.get_by_label("Order of the queue")).to_have_value("random")
    assert site.admin.call("GET", project) == theirs | {"overlap_share": 0.25}


def test_a_clash_keeps_what_was_typed_and_shows_what_changed(site, open_page):
    page, project = open_settings(site, open_page, "guidelines", guidelines="一。\n二。")
    text = page.get_by_label("Guidelines")
    text.fill("我的一。\n二。")
    site.admin.call("PATCH", project, {"guidelines": "他的一。\n二。\n▸ 示例"})
    # Coming back to the window fetches the project again, which must not hide the clash.
    page.evaluate("dispatchEvent(new Event('visibilitychange'))")
    expect(page.get_by_text("version 3")).to_be_visible()
    button(page, "Save").click()
    expect(page.get_by_role("alert")).to_contain_text("+ 他的一。")
    expect(text).to_have_value("我的一。\n二。\n▸ 示例")
    text.click()
    button(page, "Save").click()
    expect(page.get_by_text("Saved", exact=True)).to_be_visible()
    assert site.admin.call("GET", project)["guidelines"] == "我的一。\n二。\n▸ 示例"


def test_discarding_after_a_clash_shows_the_other_persons_value(site, open_page):
    page, project = open_settings(site, open_page, "general")
    share = page.get_by_label("Shared sentences")
    share.fill("25")
    site.admin.call("PATCH", project, {"overlap_share": 0.5})
    button(page, "Save").click()
    expect(page.get_by_role("alert")).to_contain_text("Shared sentences: 10% → 50%")
    expect(share).to_have_value("25")
    button(page, "Discard changes").click()
    expect(share).to_have_value("50")


def sign_in(page, name):
    page.get_by_label("Name").fill(name)
    page.get_by_label("Password").fill(PASSWORD)
    button(page, "Sign in").click()


@pytest.mark.parametrize("told", [True, False], ids=["by the other window", "by the server"])
def test_a_window_notices_another_person_and_keeps_its_own_work(site, open_page, told):
    project = new_project(site)
    first, second = (site.invite(project["id"], f"{n} {told}", "manager") for n in ("早班", "晚班"))
    page = open_page(site, f"/projects/{project['id']}/settings?tab=guidelines", first)
    page.get_by_label("Guidelines").fill("早班的草稿")
    if told:
        other = page.context.new_page()
        other.goto("/account")
        button(other, "Sign out").click()
        sign_in(other, second.user["username"])
    else:
        cookies = second.cookies.items()
        page.context.add_cookies([{"name": n, "value": v, "url": site.url} for n, v in cookies])
        button(page, "Save").click()
    expect(page.get_by_text(f"now signed in as {second.user['username']}")).to_be_visible()
    assert site.admin.call("GET", f"projects/{project['id']}") == project
    sign_in(page, first.user["username"])
    expect(page.get_by_label("Guidelines")).to_have_value("早班的草稿")


def test_a_role_changes_only_when_it_is_confirmed(site, open_page):
    project = new_project(site)
    manager = site.invite(project["id"], "箭头", "manager")
    page = open_page(site, f"/projects/{project['id']}/settings?tab=members", manager)
    button(page, "Change the role of 箭头").click()
    dialog = page.get_by_role("dialog")
    dialog.get_by_label("Role").press("ArrowUp")
    expect(dialog).to_contain_text("This is your own role")
    assert manager.call("GET", f"projects/{project['id']}")["role"] == "manager"
    button(page, "Save").click()
    expect(page.get_by_text("There is no such page")).to_be_visible()
    assert manager.call("GET", f"projects/{project['id']}")["role"] == "reviewer"
