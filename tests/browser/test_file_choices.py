"""What a manager is asked when a file could be read in several ways."""

from playwright.sync_api import expect

from tests.browser.editing import new_project
from tests.browser.test_exchange import give


def import_page(site, open_page, files):
    page = open_page(site, f"/projects/{new_project(site)['id']}/import", site.admin)
    give(page, {name: text.encode() for name, text in files.items()})
    return page


def test_two_tables_have_their_own_columns_and_a_title_stays_first(site, open_page):
    files = {"a.csv": "ask,title\n怎么办？,头痛\n", "b.csv": "no,said\n1,发热两天。\n"}
    page = import_page(site, open_page, files)
    samples = page.locator(".file-samples")
    page.get_by_role("group", name="b.csv: Columns with the question").get_by_label("said").check()
    expect(samples).to_contain_text("发热两天")
    title = page.get_by_role("group", name="a.csv: Columns with the question").get_by_label("title")
    title.uncheck()
    expect(samples).not_to_contain_text("头痛")
    page.get_by_role("heading", name="How to import").click()  # or the next is a double click
    title.check()
    expect(samples).to_contain_text("头痛 怎么办？")
    expect(samples).to_contain_text("发热两天")


def test_a_file_that_looks_labelled_enters_only_on_request(site, open_page):
    page = import_page(site, open_page, {"a.txt": "{{症状:头痛}}三天\n"})
    expect(page.get_by_role("alert")).to_contain_text("This looks labelled")
    page.get_by_label("Import as plain text").check()
    expect(page.locator(".file-samples")).to_contain_text("{{症状:头痛}}三天")


def test_one_of_two_columns_of_tags_is_chosen(site, open_page):
    page = import_page(site, open_page, {"a.txt": "痛\tB-symptom\tO\n药\tO\tB-treatment\n"})
    expect(page.get_by_role("alert")).to_contain_text("hold different tags")
    page.get_by_label("Column of tags").select_option("2")
    expect(page.locator(".file-samples mark")).to_have_text("痛")


def test_a_term_list_is_viewed_and_searched(site, open_page):
    page = open_page(site, f"/projects/{new_project(site)['id']}/models?tab=terms", site.admin)
    content = "".join(f"白介素 {n}\tdisease\n" for n in range(1, 26)).encode()
    file = {"name": "terms.txt", "mimeType": "text/plain", "buffer": content}
    page.locator("input[name=file]").set_input_files(file)
    page.get_by_role("button", name="Upload").click()
    page.get_by_role("button", name="View").click()
    dialog = page.get_by_role("dialog")
    dialog.get_by_role("button", name="Next").click()
    expect(dialog.get_by_role("row", name="白介素 11 Disease")).to_be_visible()
    dialog.get_by_label("Find a term").fill("25")
    expect(dialog.get_by_role("cell")).to_have_text(["白介素 25", "Disease"])
