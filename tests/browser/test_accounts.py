"""The account and project pages."""

from playwright.sync_api import expect

from tests.browser.editing import new_project
from tests.livesite import PASSWORD, Api


def click(page, name, role="button"):
    page.get_by_role(role, name=name, exact=True).last.click()


def test_an_admin_makes_a_project_with_their_own_label_and_invites_a_person(site, open_page):
    page = open_page(site, "/projects/new", site.admin)
    page.get_by_label("Project name").fill("针灸 <b>")
    page.get_by_label("My own labels").check()
    click(page, "Create project")
    click(page, "Add label")
    page.get_by_label("Name in files").fill("acupoint")
    page.get_by_label("Chinese name").fill("穴位")
    page.get_by_label("Examples").fill("足三里\n合谷")
    page.get_by_label("Key").fill("q")
    click(page, "Save")
    expect(page.get_by_role("alert")).to_contain_text("other than q and y")
    page.get_by_label("Key").fill("X")
    click(page, "Save")
    expect(page.get_by_role("row").last).to_contain_text("足三里、合谷")
    click(page, "Guidelines", "tab")
    page.get_by_label("Guidelines").fill("不标经络。")
    click(page, "Save")
    expect(page.get_by_text("Saved")).to_be_visible()
    click(page, "Members", "tab")
    click(page, "Create link")
    link = page.get_by_label("Invitation link").input_value()

    guest = open_page(site, link, locale="zh-CN")
    guest.get_by_label("用户名").fill("受邀者")
    guest.get_by_label("密码").fill(PASSWORD)
    click(guest, "创建账号")
    expect(guest.get_by_text("还没有可标注的文本")).to_be_visible()
    expect(guest.locator(".labelling-guidelines")).to_contain_text("穴位 x足三里、合谷不标经络。")
    expect(guest.get_by_role("navigation")).to_contain_text("针灸 <b>")
    expect(guest.get_by_role("link", name="设置")).to_have_count(0)
    click(guest, "English")
    expect(guest.get_by_text("There is no text to label yet")).to_be_visible()
    guest.goto(link)
    expect(guest.get_by_role("alert")).to_be_visible()


def test_workflow_settings_are_stored(site, open_page):
    project = new_project(site)
    page = open_page(site, f"/projects/{project['id']}/settings?tab=general", site.admin)
    page.get_by_label("Shared sentences").fill("25")
    page.get_by_label("People for each").fill("")
    page.get_by_label("Review every annotation").check()
    click(page, "Save")
    expect(page.get_by_text("Saved", exact=True)).to_be_visible()
    changes = {"overlap_share": 0.25, "overlap_people": None, "require_review": True}
    assert site.admin.call("GET", f"projects/{project['id']}") == project | changes


def test_a_person_resets_their_password_then_makes_and_revokes_a_token(site, open_page):
    site.invite(new_project(site)["id"], "forgetful")
    admin = open_page(site, "/people", site.admin)
    admin.get_by_role("row", name="forgetful").get_by_text("Reset password").click()
    admin.get_by_role("dialog").get_by_role("button", name="Reset password").click()
    page = open_page(site, admin.get_by_label("Link", exact=True).input_value())
    page.get_by_label("Password").fill(PASSWORD[::-1])
    click(page, "Set password")
    click(page, "forgetful", "link")
    page.get_by_label("What is it for?").fill("script")
    click(page, "Create token")
    bearer = {"Authorization": f"Bearer {page.get_by_label('Token', exact=True).input_value()}"}
    with Api(site.url) as script:
        assert script.get("projects", headers=bearer).status_code == 200
        click(page, "Revoke")
        click(page, "Revoke")
        expect(page.get_by_role("table")).to_be_hidden()
        assert script.get("projects", headers=bearer).status_code == 401
