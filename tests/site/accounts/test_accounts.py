import logging
from datetime import timedelta

import pytest
from django.utils import timezone

from annotator.accounts.models import Link, Token, User
from annotator.accounts.secrets import create_link
from annotator.logs import PrivateFormatter
from tests.site.accounts.signing import PASSWORD, join, sign_in, with_password
from tests.site.conftest import Person


@pytest.fixture
def member(annotator):
    return with_password(annotator)


def test_the_first_link_creates_the_admin_once(stranger, project):
    assert stranger.get("/api/session").json() == {"user": None, "needs_admin": True}
    _, link = create_link(Link.Kind.ADMIN)
    assert join(stranger, link, username="主任", password=PASSWORD).json()["user"]["is_admin"]
    assert stranger.get("/api/users").status_code == 200
    again = join(Person(project), link, username="other", password=PASSWORD)
    assert "used or has expired" in again.json()["detail"]


def test_a_weak_password_or_taken_name_leaves_the_link_usable(manager, stranger):
    link = manager.post("invitations", {"role": "reviewer"}).json()["url"]
    assert "password" in join(stranger, link, username="new", password="123").json()["fields"]
    assert "taken" in join(stranger, link, username="MANAGER", password=PASSWORD).json()["detail"]
    assert join(stranger, link, username="new", password=PASSWORD).status_code == 200
    assert stranger.get("").json()["role"] == "reviewer"


def test_an_invitation_adds_a_signed_in_person_and_never_demotes(manager, outsider):
    for client, role in ((outsider, "annotator"), (manager, "manager")):
        join(client, manager.post("invitations", {"role": "annotator"}).json()["url"])
        assert client.get("").json()["role"] == role


def test_an_invitation_expires_and_can_be_withdrawn(manager, outsider):
    withdrawn, old = (manager.post("invitations", {"role": "annotator"}).json() for _ in range(2))
    manager.delete(f"invitations/{withdrawn['id']}")
    assert join(outsider, withdrawn["url"]).status_code == 400
    Link.objects.update(expires_at=timezone.now() - timedelta(seconds=1))
    assert join(outsider, old["url"]).status_code == 400


def test_a_name_signs_in_in_any_case_and_width(member, stranger):
    assert sign_in(stranger, "Ａnnotator").json()["user"]["username"] == "annotator"


def test_wrong_passwords_lock_one_name_at_one_address(member, stranger):
    for name in ("annotator", "Annotator", "ANNOTATOR", "annotatoR"):
        assert sign_in(stranger, name, "wrong").status_code == 400
    sign_in(stranger, password="wrong")
    assert sign_in(stranger).status_code == 429
    assert sign_in(stranger, "colleague", "wrong").status_code == 400
    assert sign_in(stranger, REMOTE_ADDR="127.0.0.2").status_code == 200


def test_changes_and_sign_in_need_the_csrf_token(member, stranger):
    member.handler.enforce_csrf_checks = stranger.handler.enforce_csrf_checks = True
    assert member.post("queue", {}).status_code == sign_in(stranger).status_code == 403
    token = stranger.get("/api/session").cookies["zhupi_csrf"].value
    assert sign_in(stranger, HTTP_X_CSRFTOKEN=token).status_code == 200


def test_a_token_is_stored_hashed_and_can_be_revoked(annotator, stranger):
    made = annotator.post("/api/tokens", {"name": "script"}).json()
    assert made["token"] not in str(Token.objects.values())
    stranger.credentials(HTTP_AUTHORIZATION=f"Bearer {made['token']}")
    assert stranger.get("").json()["role"] == "annotator"
    annotator.delete(f"/api/tokens/{made['id']}")
    assert stranger.get("").status_code == 401


def test_changing_a_password_needs_the_old_one(member):
    body = {"old_password": "wrong", "password": "another 密码 here"}
    assert member.post("/api/password", body).status_code == 400
    assert member.post("/api/password", {**body, "old_password": PASSWORD}).status_code == 204
    assert member.get("").status_code == 200


def test_a_disabled_account_is_shut_out_and_that_is_audited(admin, annotator):
    admin.patch(f"/api/users/{annotator.user.pk}", {"is_active": False})
    assert annotator.get("").status_code == 401
    assert admin.get("/api/audit").json()[0]["summary"] == "annotator is now disabled"


def test_an_admin_cannot_shut_themselves_out(admin):
    assert admin.patch(f"/api/users/{admin.user.pk}", {"is_admin": False}).status_code == 400
    assert User.objects.get().is_admin


def test_errors_come_in_the_callers_language(stranger):
    assert sign_in(stranger, HTTP_ACCEPT_LANGUAGE="zh-CN").json()["detail"] == "用户名或密码错误。"


def test_a_logged_exception_leaves_its_message_out():
    words = "患者" + "头痛"
    try:
        raise ValueError(words)
    except ValueError as error:
        info = (ValueError, error, error.__traceback__)
    line = PrivateFormatter().format(logging.makeLogRecord({"msg": "failed", "exc_info": info}))
    assert "ValueError" in line
    assert words not in line
