import pytest
from playwright.sync_api import expect

TABLE = "问题,姓名\n腰疼怎么办？,欧阳锋\n我是欧阳锋，头痛三天了。,某人\n孩子咳嗽怎么办？,某人\n"
WORDS = {
    "en-GB": ("Find a string everywhere", "Documents", "Purge for good", "Purged.", "is nowhere"),
    "zh-CN": ("在整个项目中查找", "文档", "彻底清除", "已彻底清除", "本项目中没有"),
}


@pytest.mark.parametrize("locale", WORDS)
def test_a_name_is_found_purged_and_never_in_an_address(site, open_page, locale):
    link, documents, purge, purged, nowhere = WORDS[locale]
    project = site.admin.call("POST", "projects", {"name": f"purge {locale}"})["id"]
    site.admin.load(project, TABLE.encode(), "欧阳锋等.csv")
    page = open_page(site, f"/projects/{project}/corpus", site.admin, locale=locale)
    addresses = []
    page.on("request", lambda request: addresses.append(request.url))
    page.get_by_role("link", name=link).click()
    field = page.get_by_role("tabpanel").get_by_role("textbox")
    field.fill("欧阳锋")
    field.press("Enter")
    found = page.get_by_role("region", name=documents, exact=True)
    expect(found).to_contain_text("我是欧阳锋，头痛三天了。")
    page.get_by_role("button", name=purge).click()
    page.get_by_role("dialog").get_by_role("button", name=purge).click()
    expect(page.get_by_text(purged)).to_be_visible()
    field.click()
    field.press("Enter")
    expect(page.get_by_text(nowhere)).to_be_visible()
    assert site.admin.call("GET", f"projects/{project}/sentences")["count"] == 2
    assert [address for address in [*addresses, page.url] if "%" in address] == []
    assert "欧阳锋" not in site.output
