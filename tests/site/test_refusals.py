"""Every refusal under /api is JSON that gives its cause in people's words, in both languages."""

import re

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

CHINESE = {"HTTP_ACCEPT_LANGUAGE": "zh-CN"}


def upload(client, count=1, **fields):
    files = [SimpleUploadedFile(f"{n}.txt", "头痛".encode()) for n in range(count)]
    return client.post("imports", {"files": files, **fields}, format="multipart")


def test_too_many_files(manager):
    response = upload(manager, 10_001)
    assert response.status_code == 400
    assert "at most 10,000 files. Put them in a zip" in response.json()["detail"]


def test_too_many_fields(manager):
    fields = {f"f{n}": "x" for n in range(1001)}
    for response in (upload(manager, **fields), manager.get("audit", fields)):
        assert "at most 1,000 fields" in response.json()["detail"]


def test_too_large(manager):
    large = "x" * (8 * 2**20 + 1)
    for response in (upload(manager, paths=large), manager.patch("", {"guidelines": large})):
        assert response.status_code == 400
        assert "at most 8 MB" in response.json()["detail"]


@pytest.mark.parametrize("content_type", ["multipart/form-data", "multipart/form-data; boundary=x"])
def test_a_damaged_upload(manager, content_type):
    manager.handler.enforce_csrf_checks = True
    token = manager.get("/api/session").cookies["zhupi_csrf"].value
    response = manager.generic("POST", "imports", b"--x", content_type, HTTP_X_CSRFTOKEN=token)
    assert (response.status_code, bool(response.json()["detail"])) == (400, True)


@pytest.mark.parametrize("behind_proxy", [False, True])
def test_an_unknown_host(stranger, settings, behind_proxy):
    settings.SECURE_SSL_REDIRECT = behind_proxy
    host = {"HTTP_HOST": "zhupi.invalid", **CHINESE}
    assert "加入 ZHUPI_HOSTS" in stranger.get("/api/session", **host).json()["detail"]
    assert "加入 ZHUPI_HOSTS" in stranger.get("/projects", **host).text


def test_a_failed_csrf_check(manager):
    manager.handler.enforce_csrf_checks = True
    assert "reload the page" in manager.post("queue", {}).json()["detail"]
    through_a_proxy = manager.post("queue", {}, HTTP_ORIGIN="https://zhupi.invalid")
    assert through_a_proxy.status_code == 403
    assert "ZHUPI_URL" in through_a_proxy.json()["detail"]


@pytest.mark.parametrize(
    ("method", "address", "body", "english", "chinese"),
    [
        ("post", "labels", {"name": "药", "name_zh": "药" * 101}, "Chinese name: ", "中文名："),
        (
            "post",
            "labels",
            {"name": "药", "examples": ["药", "药" * 501]},
            "Examples: Item 2: ",
            "示例：第 2 项：",
        ),
        ("patch", "", {"overlap_people": 21}, "People for each shared", "每个重复标注句的人数："),
        ("patch", "", {"base": 1}, "Expected a dictionary", "期望"),
        ("post", "/api/tokens", {"name": " "}, "Name: ", "名称："),
        ("delete", "invitations/1", {}, "That does not exist", "该内容不存在"),
    ],
)
def test_a_field_is_named_as_people_see_it(manager, method, address, body, english, chinese):
    send = getattr(manager, method)
    assert send(address, body).json()["detail"].startswith(english)
    detail = send(address, body, **CHINESE).json()["detail"]
    assert detail.startswith(chinese)
    assert not re.search("[a-z]{4}", detail)


@pytest.mark.parametrize("password", ["短", "password", "83619402751"])
def test_a_weak_password_is_explained_in_chinese(manager, stranger, password):
    secret = manager.post("invitations", {"role": "annotator"}).json()["url"].rsplit("/", 1)[1]
    body = {"username": "新人", "password": password}
    refusal = stranger.post(f"/api/join/{secret}", body, **CHINESE).json()
    assert re.fullmatch("密码：[^a-z]+", refusal["detail"])
    assert list(refusal["fields"]) == ["password"]


def test_a_removed_member_is_told_why_in_words_that_reveal_no_project(
    manager, annotator, outsider, add
):
    (sentence,) = add("头痛")
    manager.delete(f"members/{annotator.user.pk}")
    refusal = annotator.save(sentence).json()
    assert "you have been removed" in refusal["detail"]
    assert outsider.get("").json() == outsider.get("/api/projects/987654").json() == refusal
