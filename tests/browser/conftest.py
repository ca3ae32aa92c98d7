import re

import pytest
from playwright.sync_api import sync_playwright

from tests.browser.driving import PATIENCE_MS, find_chromium, running_server


@pytest.fixture(scope="session")
def browser():
    if not (chromium := find_chromium()):
        pytest.skip("Chromium was not found: put it on PATH or in PUCORE_CHROMIUM")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture(scope="session")
def server(browser, user_folders):
    """The address of a dashboard that the browser tests share."""
    with running_server() as (address, _):
        yield address


@pytest.fixture
def new_page(browser):
    """Each call is a new visitor. A console error or a request to another host fails the test."""
    contexts, requested, errors = [], [], []

    def heard(message):
        # Below the home page, Streamlit finds its own address by trying the wrong one first.
        probe = re.search(r"/\w+/_stcore/(health|host-config)$", message.location["url"])
        if message.type == "error" and not probe:
            errors.append(f"{message.text} ({message.location['url']})")

    def visitor():
        contexts.append(context := browser.new_context(viewport={"width": 1366, "height": 768}))
        context.set_default_timeout(PATIENCE_MS)
        context.on("request", lambda request: requested.append(request.url))
        context.on("console", heard)
        context.on(
            "weberror", lambda thrown: errors.append(thrown.error.stack or str(thrown.error))
        )
        return context.new_page()

    yield visitor
    for context in contexts:
        context.close()
    local = ("http://127.0.0.1:", "blob:", "data:", "file:")
    assert [address for address in requested if not address.startswith(local)] == []
    assert errors == []


@pytest.fixture
def page(new_page):
    return new_page()
