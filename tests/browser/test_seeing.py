"""What is saved is what the person saw, once for each press, in labelling and in review."""

import pytest
from playwright.sync_api import expect

from tests.browser.editing import Editor, label_next, new_project, open_editor, predicted, saved

LINES = [f"第{day}天头痛{day}次" for day in range(10, 35)]
RECORD = "\n".join(LINES)
TERMS = [line[4:] for line in LINES]
SPANS = [(at := RECORD.index(term), at + len(term), "symptom") for term in TERMS]
LONG = predicted(RECORD, *[(term, "symptom", 0.9) for term in TERMS])
UNREAD = "Enter shows the unread part"


def in_view(editor):
    """The spans that can be read now, once the scrolling has been drawn."""
    return editor.page.evaluate(
        """async () => {
            for (const _ of [1, 2]) await new Promise(requestAnimationFrame);
            const frame = document.querySelector(".editor-scroller").getBoundingClientRect();
            return [...document.querySelectorAll(".span-box")].filter(span => {
                const {top, bottom} = span.getBoundingClientRect();
                return top >= Math.max(frame.top, 0)
                    && bottom <= Math.min(frame.bottom, innerHeight);
            }).map(span => span.parentNode.dataset.text);
        }"""
    )


def read_through(editor, submit):
    """Submit until nothing is unread, and return the spans that came into view."""
    expect(editor.page.get_by_text(UNREAD)).to_be_visible()
    seen = set(in_view(editor))
    for _ in LINES:
        if editor.page.get_by_text(UNREAD).is_visible():
            submit()
            seen.update(in_view(editor))
    return seen


def open_case(site, open_page, record, *spans):
    """Open Review on a record that one person has saved."""
    project = new_project(site, record, require_review=True)
    label_next(site.invite(project["id"], f"person{project['id']}"), project, *spans)
    page = open_page(site, f"/projects/{project['id']}/review?tab=unreviewed", site.admin)
    return Editor(page, project)


def decided(site, project):
    cases = site.admin.call("GET", f"projects/{project['id']}/review/decisions")["cases"]
    return {case["text"]: [(s["start"], s["end"]) for s in case["accepted"]] for case in cases}


@pytest.mark.parametrize("height", [768, 330])
def test_enter_shows_all_of_a_long_record_before_it_saves(site, open_page, height):
    project = new_project(site, "第一句。", LONG)
    editor = open_editor(open_page, site, project)
    editor.page.set_viewport_size({"width": 1366, "height": height})
    editor.shows("第一句。")
    editor.press("Enter")
    editor.shows(RECORD)
    assert read_through(editor, lambda: editor.press("Enter")) == set(TERMS)
    assert RECORD not in saved(site.admin, project)
    editor.press("Enter")
    editor.wait_until_saved()
    assert saved(site.admin, project)[RECORD] == SPANS

    # A revision needs no second reading.
    editor.press("PageUp", "Tab", "q", "Enter")
    editor.wait_until_saved()
    assert saved(site.admin, project)[RECORD] == SPANS[1:]


def test_the_save_button_goes_back_to_what_a_jump_passed_over(site, open_page):
    project = new_project(site, LONG)
    editor = open_editor(open_page, site, project)
    editor.shows(RECORD)
    first = in_view(editor)
    editor.press("End")

    def click_save():
        editor.press("Shift")  # or two quick clicks would count as one
        editor.click("Save and next")

    assert {*first, *read_through(editor, click_save)} == set(TERMS)
    assert saved(site.admin, project) == {}


def test_a_double_click_acts_once(site, open_page):
    texts = ["第一句。", "第二句。", "第三句。", "第四句。"]
    project = new_project(site, *texts)
    editor = open_editor(open_page, site, project)
    editor.shows(texts[0])
    editor.page.get_by_role("button", name="Save and next").dblclick(delay=50)
    editor.page.get_by_role("button", name="Skip").dblclick(delay=50)
    editor.wait_until_saved()
    assert editor.text.inner_text() == texts[2]
    assert saved(site.admin, project) == {texts[0]: []}


def test_confirm_acts_on_each_quick_click(site, open_page):
    terms = [(term, "symptom", 0.9) for term in ("头痛", "咳嗽", "发热")]
    project = new_project(site, predicted("头痛咳嗽发热", *terms))
    editor = open_editor(open_page, site, project)
    editor.shows("头痛咳嗽发热")
    editor.press("Tab")
    editor.page.get_by_role("button", name="Confirm").dblclick(delay=50)
    expect(editor.suggestions).to_have_count(1)


def test_a_suggestion_is_saved_without_white_space_at_its_ends(site, open_page):
    text = "take aspirin now\n头痛"
    terms = (" aspirin ", "treatment", 0.9), ("\n头痛", "symptom", 0.9)
    project = new_project(site, predicted(text, *terms))
    editor = open_editor(open_page, site, project)
    editor.shows(text)
    editor.press("Enter")
    expect(editor.text).to_be_hidden()
    editor.wait_until_saved()
    assert saved(site.admin, project) == {text: [(5, 12, "treatment"), (17, 19, "symptom")]}


def test_the_save_button_saves_a_typed_command_unless_it_is_wrong(site, open_page):
    project = new_project(site, "患者三天以来头痛。")
    editor = open_editor(open_page, site, project)
    editor.shows("患者三天以来头痛。")
    editor.press("6", "z", "9", "symptom")
    editor.click("Save and next")
    expect(editor.page.get_by_text("beyond the text")).to_be_visible()
    editor.press("Backspace", "Backspace", "2", "symptom")
    editor.click("Save and next")
    editor.wait_until_saved()
    assert saved(site.admin, project) == {"患者三天以来头痛。": [(6, 8, "symptom")]}


def test_a_reviewer_sees_all_of_a_long_record_before_deciding(site, open_page):
    editor = open_case(site, open_page, LONG, *SPANS)
    editor.shows(RECORD)
    comment = editor.page.get_by_role("textbox", name="Comment")
    assert read_through(editor, lambda: comment.press("Enter")) == set(TERMS)
    assert decided(site, editor.project) == {}
    editor.click("Decide")
    expect(editor.text).to_be_hidden()
    assert decided(site, editor.project) == {RECORD: [span[:2] for span in SPANS]}


def test_a_reviewers_typed_command_is_decided_and_an_imes_enter_decides_nothing(site, open_page):
    editor = open_case(site, open_page, "有头痛。")
    editor.shows("有头痛。")
    comment = editor.page.get_by_role("textbox", name="Comment")
    comment.dispatch_event("keydown", {"key": "Enter", "keyCode": 229})  # as Safari sends it
    editor.press("1", "z", "2", "symptom")
    editor.click("Decide")
    expect(editor.text).to_be_hidden()
    assert decided(site, editor.project) == {"有头痛。": [(1, 3)]}
