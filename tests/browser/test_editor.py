"""Drawing spans in Chromium. What each key does to a draft is tested in frontend/."""

from itertools import pairwise

from playwright.sync_api import expect

from tests.browser.editing import add_records, new_project, open_editor, predicted, saved

TEXT = "头痛三天，伴有发热，头痛夜间加重。"


def test_a_dragged_term_is_stored_and_redrawn_whatever_stands_before_it(site, open_page):
    cases = {
        "😀𬌗面头痛": (3, 5),
        "👨‍👩‍👧头痛": (5, 7),
        "a\r\nb  c\u3000d\t头痛": (10, 12),
        "有头 \u3000\t痛": (1, 6),
        "<img src=x onerror=alert(1)>头痛": (28, 30),
        "做ct和B超，" * 285 + "头痛": (1995, 1997),
    }
    project = new_project(site)
    # Held out, so that only the drag can make the span.
    records = [predicted(text, ("头", "disease", 0.5)) for text in cases]
    add_records(site, project, records, split="test")
    editor = open_editor(open_page, site, project)
    for text, (start, end) in cases.items():
        editor.shows(text)
        editor.press("End")
        editor.label(start, end, "symptom")
        editor.read_to_the_end()
        editor.press("Enter")
    editor.wait_until_saved()
    assert saved(site.admin, project) == {t: [(*at, "symptom")] for t, at in cases.items()}

    editor.page.reload()
    editor.click("Go back")
    for text, (start, end) in reversed(cases.items()):
        editor.shows(text)
        editor.press("End")
        editor.spans.wait_for(state="attached")
        assert editor.painted() == [(text[start:end], "Symptom")]
        editor.press("PageUp")


def test_a_drag_never_splits_a_joined_emoji(site, open_page):
    editor = open_editor(open_page, site, new_project(site, "👨‍👩‍👧头痛"))
    editor.label(2, 6, "symptom")
    assert editor.painted() == [("👨‍👩‍👧头", "Symptom")]


def test_the_mouse_takes_in_no_white_space_at_a_spans_ends(site, open_page):
    text = "咳嗽\n头痛 take aspirin now"
    editor = open_editor(
        open_page, site, new_project(site, predicted(text, ("咳", "treatment", 0.9)))
    )
    mouse = editor.page.mouse
    editor.drag(0, 1)
    editor.press("q")
    x, y = editor.middle_of(1)
    mouse.move(x + 200, y)
    mouse.down()
    mouse.move(*editor.middle_of(5), steps=2)
    mouse.up()
    editor.press("symptom", "treatment")
    editor.drag(10, 19)
    assert editor.painted() == [("头痛", "Symptom"), ("aspirin", "Treatment")]

    mouse.click(*editor.middle_of(13))
    editor.page.locator("[data-edge=start]").hover()
    mouse.down()
    x, y = editor.middle_of(5)
    mouse.move(x - 3, y)
    mouse.up()
    assert editor.painted() == [("头痛", "Symptom"), ("take aspirin", "Treatment")]


def test_key_and_drag_work_in_either_order_with_an_ime_on(site, open_page):
    project = new_project(site, TEXT, "下一句。")
    editor = open_editor(open_page, site, project)
    devtools = editor.page.context.new_cdp_session(editor.page)

    def press_with_ime(code):
        event = {"type": "rawKeyDown", "key": "Process", "code": code, "windowsVirtualKeyCode": 229}
        devtools.send("Input.dispatchKeyEvent", event)

    symptom = f"Key{editor.keys['symptom'].upper()}"
    editor.drag(0, 2)
    press_with_ime(symptom)
    press_with_ime(symptom)
    editor.drag(7, 9)
    press_with_ime("Enter")
    assert editor.painted() == [("头痛", "Symptom"), ("发热", "Symptom")]
    editor.shows(TEXT)


def test_spans_do_not_move_the_text_and_their_names_do_not_collide(site, open_page):
    project = new_project(site, TEXT * 3)
    editor = open_editor(open_page, site, project)
    before = [editor.middle_of(offset) for offset in range(0, 51, 5)]
    editor.page.keyboard.type(
        "".join(f"1{key}" for key in editor.keys.values()) + f"40{editor.keys['disease']}"
    )
    editor.press("Enter")
    assert [editor.middle_of(offset) for offset in range(0, 51, 5)] == before

    names = editor.page.locator(".span-name").all()[:5]
    assert [name.inner_text() for name in names] == [x["name_en"] for x in project["labels"]]
    assert len({name.evaluate("n => getComputedStyle(n).backgroundColor") for name in names}) == 5
    boxes = [name.bounding_box() for name in names]
    assert all(a["x"] + a["width"] <= b["x"] for a, b in pairwise(boxes))


def test_all_can_be_done_with_the_mouse(site, open_page):
    project = new_project(site, TEXT)
    editor = open_editor(open_page, site, project)
    mouse = editor.page.mouse
    editor.drag(0, 3)
    editor.click("Disease")
    mouse.click(*editor.middle_of(1))
    editor.page.locator("[data-edge=end]").hover()
    mouse.down()
    x, y = editor.middle_of(1)
    mouse.move(x + 10, y)
    mouse.up()
    editor.click("Symptom")
    editor.click("Label all")
    mouse.dblclick(*editor.middle_of(7))
    editor.click("Disease")
    editor.click("Remove")
    editor.click("Undo")
    editor.click("Save and next")
    editor.wait_until_saved()
    spans = [(0, 2, "symptom"), (7, 9, "disease"), (10, 12, "symptom")]
    assert saved(site.admin, project) == {TEXT: spans}


def test_all_can_be_done_with_the_keyboard(site, open_page):
    text = "头痛" * 40
    project = new_project(site, text)
    editor = open_editor(open_page, site, project)
    editor.shows(text)
    editor.press("?")
    expect(editor.page.get_by_role("dialog")).to_contain_text("2a3b")
    editor.press("Escape", "ArrowDown", "Shift+ArrowRight", "symptom", ".")
    start = int(editor.spans.get_attribute("data-start"))
    assert editor.middle_of(start)[0] == editor.middle_of(0)[0]
    assert editor.middle_of(start)[1] > editor.middle_of(0)[1]

    editor.press("Home", "2", "disease")
    assert len(editor.painted()) == 2  # the preview
    editor.press("Enter")
    assert saved(site.admin, project) == {}
    editor.press("Enter")
    editor.wait_until_saved()
    assert saved(site.admin, project) == {text: [(0, 2, "disease"), (start, start + 2, "symptom")]}


def test_enter_saves_nothing_while_it_is_held_or_a_command_is_wrong(site, open_page):
    project = new_project(site, "第一句。", "第二句。", "第三句。")
    editor = open_editor(open_page, site, project)
    editor.shows("第一句。")
    editor.press("9", "symptom", "Enter", "Enter")
    expect(editor.page.get_by_text("beyond the text")).to_be_visible()
    editor.press("Escape")
    for _ in range(3):
        editor.page.keyboard.down("Enter")
    editor.wait_until_saved()
    assert saved(site.admin, project) == {"第一句。": []}


def test_right_suggestions_cost_one_key_and_a_doubtful_one_stands_out(site, open_page):
    project = new_project(
        site, predicted(TEXT, ("头痛", "symptom", 0.98), ("发热", "symptom", 0.4))
    )
    editor = open_editor(open_page, site, project)
    expect(editor.suggestions).to_have_count(2)
    assert editor.painted() == [("头痛", "Symptom"), ("发热", "? Symptom")]
    expect(editor.page.locator(".labelling-suggestions li")).to_contain_text(["Import", "Import"])
    expect(editor.page.get_by_text("You: 0 today")).to_be_visible()
    editor.press("Enter")
    editor.wait_until_saved()
    expect(editor.page.get_by_text("You: 1 today")).to_be_visible()
    assert saved(site.admin, project) == {TEXT: [(0, 2, "symptom"), (7, 9, "symptom")]}


def test_a_project_can_warn_on_punctuation(site, open_page):
    editor = open_editor(open_page, site, new_project(site, TEXT, warn_punctuation=True))
    warning = editor.page.get_by_text("Punctuation inside a span")
    editor.label(0, 5, "symptom")
    expect(warning).to_contain_text("头痛三天，")
    editor.press(",")
    expect(warning).to_be_hidden()
