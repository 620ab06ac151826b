import json

from playwright.sync_api import expect

from tests.browser.editing import new_project
from tests.browser.test_exchange import downloaded, give
from tests.site.exchange.rows import LAYERED_ROW, jsonl


def test_layers_are_previewed_mapped_imported_and_exported(site, open_page):
    page = open_page(site, f"/projects/{new_project(site)['id']}/import", site.admin)
    give(page, {"a.jsonl": jsonl(LAYERED_ROW).encode()})
    expect(page.get_by_text("Will be turned on")).to_have_count(5)
    expect(page.locator(".file-samples")).to_contain_text("treats")
    page.get_by_label("Codes 1").uncheck()
    page.get_by_label("What the category therapy becomes").select_option("")
    expect(page.get_by_text("Will be turned on")).to_have_count(3)
    page.get_by_role("button", name="Import", exact=True).click()
    expect(page.get_by_role("link", name="Start labelling")).to_be_visible()

    page.get_by_role("link", name="Export", exact=True).click()
    row = json.loads(downloaded(page, "Download").read_bytes())
    assert (row["relations"], "categories" in row) == (LAYERED_ROW["relations"], False)
    page.get_by_label("Format").select_option("bio")
    expect(page.get_by_text("Relations that this format cannot hold")).to_be_visible()
