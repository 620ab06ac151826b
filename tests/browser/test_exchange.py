import zipfile

from playwright.sync_api import expect

from tests.browser.editing import new_project


def give(page, files):
    payload = [{"name": n, "mimeType": "text/plain", "buffer": b} for n, b in files.items()]
    page.locator("input[name=files]").set_input_files(payload)


def downloaded(page, name):
    with page.expect_download() as event:
        page.get_by_role("link", name=name, exact=True).click()
    return event.value.path()


def test_a_yedda_file_is_previewed_mapped_imported_exported_and_released(site, open_page):
    page = open_page(site, f"/projects/{new_project(site)['id']}/import", site.admin)
    give(
        page,
        {"notes.ann": "[@左[@肺#B*]#部位*]不舒服，<img onerror=x>\r\n还没有标注\r\n".encode("gbk")},
    )
    expect(page.get_by_text("YEDDA, GBK / GB18030")).to_be_visible()
    page.get_by_label("Nesting 1").uncheck()
    expect(page.get_by_text("Nested or overlapping spans left out")).to_be_visible()
    expect(page.locator(".file-samples li").first).to_contain_text("左肺不舒服，<img onerror=x>")
    page.get_by_label("What 部位 becomes").select_option("body_part")
    expect(page.locator(".file-samples mark")).to_have_attribute("data-name", "Body part")
    page.get_by_role("button", name="Import", exact=True).click()
    expect(page.get_by_role("link", name="Start labelling")).to_be_visible()

    page.get_by_role("link", name="Export", exact=True).click()
    expect(page.get_by_text("and 1 not labelled")).to_be_visible()
    bio = downloaded(page, "Download").read_text(encoding="utf-8")
    assert bio.startswith("左\tB-body_part\n肺\tI-body_part\n不\tO\n")

    page.get_by_role("button", name="Make a release").click()
    page.get_by_label("Name", exact=True).fill("v1")
    page.get_by_role("button", name="Release", exact=True).click()
    with zipfile.ZipFile(downloaded(page, "Download zip")) as release:
        assert release.read("corpus.bio").decode() == bio


def test_a_table_with_unknown_headers_is_put_right_then_undone(site, open_page):
    path = f"/projects/{new_project(site)['id']}/import"
    page = open_page(site, path, site.admin, locale="zh-CN")
    give(page, {"a.csv": "甲列,乙列\n头痛三天。怎么办？,多休息。\n".encode()})
    expect(page.get_by_role("alert")).to_contain_text("请从中选择：甲列, 乙列")
    page.get_by_role("group", name="问题（或正文）所在的列").get_by_label("甲列").check()
    page.get_by_role("group", name="回答所在的列").get_by_label("乙列").check()
    expect(page.get_by_text("其中 3 句待标注")).to_be_visible()
    page.get_by_role("button", name="确认导入").click()
    page.get_by_role("button", name="撤销").click()
    expect(page.get_by_role("dialog")).to_contain_text("1 篇文档将移出项目")
    page.get_by_role("dialog").get_by_role("button", name="撤销").click()
    expect(page.get_by_text("已撤销")).to_be_visible()


def test_the_preview_shows_keys_and_differences_and_the_export_its_parts(site, open_page):
    page = open_page(site, f"/projects/{new_project(site)['id']}/import", site.admin)
    agreed = "".join(f"[@咳#Sign*]{n}天\n" for n in range(10))
    files = {
        "a.config": '{"b": "Sign", "y": "Dose"}',
        "甲.ann": agreed + "[@头痛#Sign*]",
        "乙.ann": agreed + "[@头#Sign*]痛",
    }
    give(page, {name: content.encode() for name, content in files.items()})
    expect(page.get_by_text("Need a reviewer")).to_be_visible()
    expect(page.get_by_role("row", name="Body part o Its key b goes to Sign.")).to_be_visible()
    expect(page.get_by_text("Not y, which confirms a suggestion.")).to_be_visible()
    page.get_by_role("button", name="Import", exact=True).dblclick()
    expect(page.get_by_role("link", name="Start labelling")).to_be_visible()
    expect(page.get_by_role("alert")).to_have_count(0)

    page.get_by_role("link", name="Export", exact=True).click()
    page.get_by_label("Split").select_option("7:2:1")
    expect(page.get_by_role("row")).to_have_text(["PartSentences", "Train7", "Dev1", "Test2"])
