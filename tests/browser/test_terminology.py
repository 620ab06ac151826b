import pytest
from playwright.sync_api import expect

from tests.browser.editing import Editor, new_project

TABLE = """疾病分类与代码
国临版编码,医保版编码,疾病名称,别名
R51,R51.x00,头痛,头疼
G43.9,G43.900,偏头痛,
R50.9,R50.900,发热,发烧、体温升高
"""
WORDS = {
    "en-GB": ("Upload", "Code column", "Remove", "There is none yet"),
    "zh-CN": ("上传", "编码列", "删除", "尚未上传术语集"),
}


@pytest.mark.parametrize("locale", WORDS)
def test_a_terminology_is_uploaded_searched_and_removed(site, open_page, locale):
    upload, code_column, remove, none_yet = WORDS[locale]
    project = new_project(site, "头疼三天，发烧一天", "又头疼了", template="clinical")
    page = open_page(
        site, f"/projects/{project['id']}/settings?tab=layers", site.admin, locale=locale
    )
    card = page.locator(".card", has=page.locator("input[name=file]"))
    file = {"name": "icd.csv", "mimeType": "text/csv", "buffer": TABLE.encode("gbk")}
    card.locator("input[name=file]").set_input_files(file)
    card.get_by_role("button", name=upload, exact=True).click()
    expect(card.get_by_role("alert")).to_contain_text("A “国临版编码”, B “医保版编码”")
    card.get_by_label(code_column).fill("A")
    card.get_by_role("button", name=upload, exact=True).click()
    expect(card.get_by_role("table")).to_contain_text("发烧 | 体温升高")
    card.get_by_role("combobox").fill("tt")
    expect(card.get_by_role("option")).to_have_text(["R51头痛", "G43.9偏头痛"])

    editor = Editor(
        open_page(site, f"/projects/{project['id']}/label", site.admin, locale=locale), project
    )
    options, keyboard = editor.page.locator(".code-picker [role=option]"), editor.page.keyboard
    editor.drag(0, 2)
    editor.press("symptom", ";")
    expect(options.first).to_have_text("R51头痛 = 头疼")
    # While an input method composes, its letters search for nothing and its Enter picks nothing.
    devtools = editor.page.context.new_cdp_session(editor.page)
    devtools.send("Input.imeSetComposition", {"text": "fr", "selectionStart": 2, "selectionEnd": 2})
    devtools.send(
        "Input.dispatchKeyEvent",
        {"type": "rawKeyDown", "key": "Enter", "windowsVirtualKeyCode": 229},
    )
    expect(options.first).to_have_text("R51头痛 = 头疼")
    keyboard.insert_text("偏")
    keyboard.press("Enter")  # before the list has caught up
    expect(options).to_have_count(0)
    editor.press("Enter")
    editor.shows("又头疼了")
    editor.drag(1, 3)
    editor.press("symptom")
    expect(editor.page.get_by_text("G43.9").first).to_be_visible()

    card.get_by_role("button", name=remove).click()
    page.get_by_role("dialog").get_by_role("button", name=remove).click()
    expect(card).to_contain_text(none_yet)
