import re

import pytest
from playwright.sync_api import sync_playwright

from tests.browser.driving import PATIENCE_MS, find_chromium, running_server

#: A page lives for seconds, too short for optimised code to repay its compiling.
_QUICK_START = "--js-flags=--min-semi-space-size=64 --no-turbofan --no-maglev"


@pytest.fixture(scope="session")
def browser(tmp_path_factory):
    """With a profile on disk, where Chromium keeps the scripts that it has compiled."""
    if not (chromium := find_chromium()):
        pytest.skip("Chromium was not found: put it on PATH or in PUCORE_CHROMIUM")
    with sync_playwright() as playwright:
        context = playwright.chromium.launch_persistent_context(
            tmp_path_factory.mktemp("profile"),
            executable_path=chromium,
            args=[_QUICK_START],
            viewport={"width": 1366, "height": 768},
            reduced_motion="reduce",
        )
        context.set_default_timeout(PATIENCE_MS)
        yield context


@pytest.fixture(scope="session")
def server(browser, user_folders):
    """The address of a dashboard that the browser tests share."""
    with running_server() as (address, _):
        yield address


@pytest.fixture
def new_page(browser):
    """Each call is a new visitor. A console error or a request to another host fails the test."""
    pages, requested, errors = [], [], []

    def heard(message):
        # Below the home page, Streamlit finds its own address by trying the wrong one first.
        probe = re.search(r"/\w+/_stcore/(health|host-config)$", message.location["url"])
        if message.type == "error" and not probe:
            errors.append(f"{message.text} ({message.location['url']})")

    def visitor():
        pages.append(page := browser.new_page())
        page.on("request", lambda request: requested.append(request.url))
        page.on("console", heard)
        page.on("pageerror", lambda error: errors.append(error.stack or str(error)))
        return page

    yield visitor
    for page in pages:
        page.close()
    browser.set_offline(False)
    local = ("http://127.0.0.1:", "blob:", "data:", "file:")
    assert [address for address in requested if not address.startswith(local)] == []
    assert errors == []


@pytest.fixture
def page(new_page):
    return new_page()
