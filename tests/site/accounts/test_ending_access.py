"""What a reset, disabling, removal or demotion ends, at once and for good."""

from importlib import import_module

import pytest
from django.apps import apps
from rest_framework.exceptions import NotAuthenticated

from annotator.accounts import people
from annotator.accounts.models import Link, Token, User
from annotator.projects import members
from annotator.projects.actions import create_project
from annotator.projects.models import Membership
from tests.site.accounts.signing import PASSWORD, join, sign_in, with_password
from tests.site.conftest import Person

NEW_PASSWORD = "another 密码 here"


def reset(admin, user):
    return admin.post(f"/api/users/{user.pk}/reset").json()["url"]


def disable_and_enable(admin, user):
    for is_active in (False, True):
        assert admin.patch(f"/api/users/{user.pk}", {"is_active": is_active}).status_code == 200


def invitation(client):
    return client.post("invitations", {"role": "manager"}).json()["url"]


def works(client, link):
    return client.get("/api/join/" + link.rsplit("/", 1)[1]).status_code == 200


@pytest.mark.parametrize("end", [reset, disable_and_enable])
def test_the_old_password_logins_tokens_and_links_end(project, admin, manager, stranger, end):
    browser, script = with_password(manager), Person(project)
    token = browser.post("/api/tokens", {"name": "script"}).json()["token"]
    script.credentials(HTTP_AUTHORIZATION=f"Bearer {token}")
    link = invitation(browser)
    end(admin, manager.user)
    assert browser.get("").status_code == script.get("").status_code == 401
    assert sign_in(stranger, "manager").status_code == 400
    assert not works(stranger, link)

    assert join(stranger, reset(admin, manager.user), password=PASSWORD).status_code == 200
    assert stranger.get("").json()["role"] == "manager"
    assert script.get("").status_code == 401


def test_a_login_stays_ended_when_the_same_password_is_chosen_again(admin, annotator, stranger):
    idle_browser = with_password(annotator)
    join(stranger, reset(admin, annotator.user), password=PASSWORD)
    assert idle_browser.get("").status_code == 401


def test_a_link_to_an_account_ends_when_it_is_disabled(admin, annotator, stranger):
    link = reset(admin, annotator.user)
    disable_and_enable(admin, annotator.user)
    assert join(stranger, link, password=NEW_PASSWORD).status_code == 400


def test_a_disabled_person_is_told_only_with_the_right_password(admin, annotator, stranger):
    with_password(annotator)
    admin.patch(f"/api/users/{annotator.user.pk}", {"is_active": False})
    assert "is disabled" in sign_in(stranger).json()["detail"]
    assert stranger.get("/api/session").json()["user"] is None
    assert sign_in(stranger, password="wrong").json()["detail"] == "Wrong name or password."
    assert [member["is_active"] for member in admin.get("members").json()] == [False]
    assert "Enable" in admin.post(f"/api/users/{annotator.user.pk}/reset").json()["detail"]


def test_enabling_an_account_that_is_enabled_ends_nothing(admin, annotator):
    admin.patch(f"/api/users/{annotator.user.pk}", {"is_active": True})
    assert annotator.get("").status_code == 200


@pytest.mark.parametrize(
    "end",
    [
        lambda admin, user: admin.patch(f"/api/users/{user.pk}", {"is_active": False}),
        lambda admin, user: admin.put(f"members/{user.pk}", {"role": "reviewer"}),
        lambda admin, user: admin.delete(f"members/{user.pk}"),
    ],
    ids=["disabled", "demoted", "removed"],
)
def test_an_invitation_ends_with_its_makers_rights(admin, manager, stranger, end):
    link, _ = invitation(manager), invitation(admin)
    assert [row["created_by"] for row in admin.get("invitations").json()] == ["manager", "admin"]
    end(admin, manager.user)
    assert join(stranger, link, username="again", password=PASSWORD).status_code == 400
    assert [row["created_by"] for row in admin.get("invitations").json()] == ["admin"]


def test_leaving_one_project_keeps_the_invitations_to_another(admin, manager, stranger):
    link = invitation(Person(create_project("另一个", by=manager.user), manager.user))
    admin.delete(f"members/{manager.user.pk}")
    assert works(stranger, link)


def test_an_admins_links_end_when_they_stop_being_one(admin, person, annotator, stranger):
    former = person("former", is_admin=True)
    links = [invitation(former), reset(former, annotator.user)]
    admin.patch(f"/api/users/{former.user.pk}", {"is_admin": False})
    assert [works(stranger, link) for link in links] == [False, False]


def test_a_request_that_began_before_a_reset_makes_nothing(project, admin, manager):
    as_the_request_read_it = User.objects.get(pk=with_password(manager).user.pk)
    reset(admin, manager.user)
    for act in (
        lambda user: people.issue_token(user, "late"),
        lambda user: people.change_password(user, PASSWORD, NEW_PASSWORD),
        lambda user: members.invite(project, "manager", by=user),
    ):
        with pytest.raises(NotAuthenticated):
            act(as_the_request_read_it)
    assert not Token.objects.exists()


def test_an_upgrade_names_the_makers_of_open_links(admin, manager, person, stranger):
    former = person("former", "manager")
    links = [invitation(client) for client in (admin, manager, former)]
    Link.objects.update(created_by=None)
    Membership.objects.filter(user=former.user).delete()
    import_module("annotator.accounts.migrations.0003_name_link_makers").name_makers(apps, None)
    assert [works(stranger, link) for link in links] == [True, True, False]
    assert [row["created_by"] for row in admin.get("invitations").json()] == ["admin", "manager"]


def test_a_role_that_someone_has_just_changed_is_not_overwritten(admin, manager, annotator):
    address, base = f"members/{annotator.user.pk}", {"role": "annotator"}
    admin.put(address, {"role": "manager", "base": base})
    assert manager.put(address, {"role": "reviewer", "base": base}).status_code == 409
    assert manager.put(address, {"role": "reviewer"}).json()["role"] == "reviewer"


def test_a_page_that_shows_another_person_is_refused(annotator, teammate):
    for shown, status in ((annotator, 200), (teammate, 401)):
        header = {"HTTP_X_ZHUPI_USER": str(shown.user.pk)}
        assert annotator.get("my-work", **header).status_code == status
        assert annotator.post("queue", {}, **header).status_code == status
