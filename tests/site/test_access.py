"""Every address is tried by every kind of person, so a new endpoint cannot go unchecked."""

import re

import pytest

from annotator.api.views import Access
from annotator.projects.access import ProjectView
from tests.endpoints import ENDPOINTS


def short(method, route):
    return f"{method} " + re.sub(r"<[^>]+>", "*", route).removeprefix("api/").replace(
        "projects/*", "~"
    )


# What anyone below a reviewer may call is listed here as well, so that it is opened on purpose.
OPEN_TO = {
    Access.ANYONE: "get session, post session, delete session, get join/*, post join/*, get health",
    Access.USER: "post password, get tokens, post tokens, delete tokens/*, get templates,"
    " get projects",
    Access.ANNOTATOR: "get ~/review/feedback, get ~/review/feedback/flags,"
    " get ~, post ~/queue, delete ~/queue/skipped, get ~/progress, get ~/my-work,"
    " get ~/sentences/*/annotation, put ~/sentences/*/annotation, post ~/sentences/*/skip,"
    " post ~/sentences/*/comments, get ~/codes, post ~/codes/names,"
    " post ~/sentences/*/earlier-codes, get ~/sentences/*/term-history",
}


@pytest.mark.parametrize("level", OPEN_TO)
def test_only_the_listed_endpoints_are_open_to_less_than_a_reviewer(level):
    found = {short(m, route) for m, route, view in ENDPOINTS if getattr(view, m).access == level}
    assert found == set(OPEN_TO[level].split(", "))


def test_each_endpoint_refuses_all_who_are_below_its_level(
    project, stranger, outsider, annotator, reviewer, manager, admin
):
    cast = dict(zip(Access, [stranger, outsider, annotator, reviewer, manager, admin], strict=True))
    wrong = []
    for method, route, view in ENDPOINTS:
        needed = getattr(view, method).access
        in_project = "<int:project_id>" in route
        assert in_project == issubclass(view, ProjectView), route
        assert not in_project or needed >= Access.ANNOTATOR, route
        address = re.sub(r"<[^>]+>", "987654", route.replace("<int:project_id>", str(project.pk)))
        for level, client in cast.items():
            if (method, route) == ("delete", "api/session") and level:
                continue
            status = getattr(client, method)(f"/{address}").status_code
            if level >= needed:
                right = status not in {401, 403} and status < 500
            elif level == Access.ANYONE:
                right = status == 401
            else:
                right = status == (404 if in_project and level == Access.USER else 403)
            if not right:
                wrong.append((short(method, route), level.name, status))
    assert wrong == []


def test_an_id_too_large_for_the_database_is_not_found(project, admin):
    for method, route, _ in ENDPOINTS:
        route = route.replace("<int:project_id>", str(project.pk))
        if "<int:" in route:
            address = re.sub(r"<[^>]+>", "9" * 30, route)
            assert getattr(admin, method)(f"/{address}").status_code == 404, route
