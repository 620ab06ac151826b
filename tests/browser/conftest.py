"""One real site and one Chromium for all browser tests. Each test makes its own project."""

import os

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.livesite import LiveSite
from tests.services import find_program

expect.set_options(timeout=30_000)


@pytest.fixture(scope="package")
def browser():
    names = os.environ.get("CHROMIUM", "chromium"), "chromium-browser", "google-chrome", "chrome"
    program = find_program(*names)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program)
        yield browser
        browser.close()


@pytest.fixture(scope="package")
def site(browser, tmp_path_factory):
    """`site.admin` is a signed-in API client, and `site.invite` makes more."""
    with LiveSite(tmp_path_factory.mktemp("site")) as site:
        site.create_admin()
        yield site


@pytest.fixture
def open_page(browser):
    """Open a tab in a new browser profile, signed in as an API client's user if one is given."""
    contexts, errors = [], []

    def open_(site, path="/", person=None, *, locale="en-GB"):
        context = browser.new_context(
            base_url=site.url, locale=locale, viewport={"width": 1366, "height": 768}
        )
        contexts.append(context)
        context.on("weberror", lambda error: errors.append(error.error))
        if person:
            cookies = person.cookies.items()
            context.add_cookies([{"name": n, "value": v, "url": site.url} for n, v in cookies])
        page = context.new_page()
        page.goto(path)
        return page

    yield open_
    for context in contexts:
        context.close()
    assert errors == []
