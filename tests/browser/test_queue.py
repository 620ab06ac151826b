"""Moving through the queue, and the suggestions that come with it."""

from playwright.sync_api import expect

from tests.browser.editing import add_file, add_records, new_project, open_editor, predicted, saved

TEXTS = [f"第{number}天仍有头痛。" for number in "一二三四五六七八"]


def test_two_people_get_different_sentences_and_the_last_is_told_why_not(site, open_page):
    project = new_project(site, *TEXTS[:6])
    people = [site.invite(project["id"], name) for name in ("first", "second", "third")]
    first = open_editor(open_page, site, project, people[0])
    first.shows(TEXTS[0])
    second = open_editor(open_page, site, project, people[1])
    assert second.text.inner_text() in TEXTS[1:]
    third = open_editor(open_page, site, project, people[2])
    expect(third.page.get_by_text("reserved by others")).to_be_visible()


def test_people_who_share_a_sentence_do_not_see_each_others_answer(site, open_page):
    project = new_project(site, TEXTS[0], overlap_people=2, overlap_share=1)
    other = site.invite(project["id"], "sharer")
    first = open_editor(open_page, site, project)
    first.label(5, 7, "symptom")
    first.press("Enter")
    first.wait_until_saved()
    second = open_editor(open_page, site, project, other)
    second.drag(5, 7)
    expect(second.page.get_by_text("never labelled")).to_be_visible()
    assert second.painted() == []


def test_skip_flag_and_revise(site, open_page):
    project = new_project(site, *TEXTS[:2])
    editor = open_editor(open_page, site, project)
    editor.shows(TEXTS[0])
    editor.press("!")
    with editor.page.expect_response("**/comments") as flag:
        editor.page.keyboard.type("is it a symptom?\n")
    assert flag.value.ok
    assert flag.value.request.post_data_json["text"] == "is it a symptom?"
    editor.press("PageDown", "Enter")
    editor.click("Show skipped sentences")
    editor.shows(TEXTS[0])
    editor.press("PageUp")
    editor.shows(TEXTS[1])
    editor.label(5, 7, "symptom")
    editor.press("Enter")
    editor.shows(TEXTS[0])
    editor.press("Enter")
    expect(editor.page.get_by_text("You have finished")).to_be_visible()
    assert saved(site.admin, project) == {TEXTS[0]: [], TEXTS[1]: [(5, 7, "symptom")]}

    editor.page.get_by_role("link", name="My work").click()
    editor.page.get_by_role("row").filter(has_text=TEXTS[1]).get_by_text("Revise").click()
    editor.shows(TEXTS[1])
    editor.press("Tab", "disease", "Enter")
    editor.wait_until_saved()
    assert saved(site.admin, project)[TEXTS[1]] == [(5, 7, "disease")]


def test_a_removed_suggestion_stays_removed_and_none_is_doubled(site, open_page):
    record = predicted("头痛伴发热。", ("头痛", "symptom", 0.9), ("发热", "symptom", 0.9))
    editor = open_editor(open_page, site, new_project(site, record, "下一句。"))
    expect(editor.suggestions).to_have_count(2)
    editor.press("Tab", "q")
    editor.page.reload()
    editor.shows(record["text"])
    assert editor.painted() == [("发热", "Symptom")]
    editor.press("Enter")
    editor.wait_until_saved()
    editor.page.reload()
    editor.click("Go back")
    editor.shows(record["text"])
    assert editor.painted() == [("发热", "Symptom")]


def test_the_second_sentence_learns_from_the_first_unless_it_is_held_out(site, open_page):
    project = new_project(site, *TEXTS[:2])
    add_records(site, project, ["头痛伴发热。"], split="test")
    add_records(site, project, ["发热三天。"])
    editor = open_editor(open_page, site, project)
    editor.label(5, 7, "symptom")
    editor.press("Enter")
    editor.shows(TEXTS[1])
    assert editor.painted() == [("头痛", "Symptom")]
    editor.wait_until_saved()
    editor.press("Tab")
    expect(editor.page.locator(".labelling-history")).to_contain_text("Symptom ×1")

    editor.press("Enter")
    expect(editor.page.get_by_text("On your own")).to_be_visible()
    assert editor.painted() == []
    editor.label(3, 5, "symptom")
    editor.press("Enter")
    editor.shows("发热三天。")
    assert editor.painted() == []


def test_new_suggestions_come_with_no_reload_and_leave_the_open_sentence_alone(site, open_page):
    project = new_project(site, "咳嗽又头痛。", "仍有头痛。")
    editor = open_editor(open_page, site, project)
    editor.label(0, 2, "symptom")
    accepted = {"text": "今天头痛。", "spans": [{"start": 2, "end": 4, "label": "symptom"}]}

    def suggests(response):
        return (
            response.url.endswith(("/queue", "/annotation")) and '"confidence"' in response.text()
        )

    with editor.page.expect_response(suggests):
        add_records(site, project, [accepted])
    assert editor.painted() == [("咳嗽", "Symptom")]
    editor.press("Enter")
    expect(editor.suggestions).to_have_attribute("data-text", "头痛")


def test_the_question_is_in_view_while_its_answer_is_labelled(site, open_page):
    project = new_project(site)
    editor = open_editor(open_page, site, project)
    expect(editor.page.get_by_text("no text to label yet")).to_be_visible()
    add_file(site, project, "qa.csv", "question,answer\n头痛三天怎么办？,建议先测量血压。\n")
    editor.shows("头痛三天怎么办？")
    editor.press("Enter")
    expect(editor.page.locator(".labelling-turn mark")).to_have_text("建议先测量血压。")
    expect(editor.page.locator(".labelling-turn[data-role=Q]")).to_have_text("头痛三天怎么办？")
