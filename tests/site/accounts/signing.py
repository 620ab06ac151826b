"""Signing in and following links."""

from tests.site.conftest import Person

PASSWORD = "青山 green hills"


def with_password(client):
    """Give a client's user `PASSWORD`, and return a client that is signed in with it."""
    client.user.set_password(PASSWORD)
    client.user.save()
    return Person(client.project, client.user)


def sign_in(client, name="annotator", password=PASSWORD, **extra):
    return client.post("/api/session", {"username": name, "password": password}, **extra)


def join(client, link, **body):
    return client.post("/api/join/" + link.rsplit("/", 1)[1], body)
