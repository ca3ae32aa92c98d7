"""Starting the real dashboard, and acting on it as a visitor does."""

import os
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from urllib.parse import parse_qsl, urlparse
from urllib.request import urlopen

from playwright.sync_api import expect

PATIENCE_MS = 120_000
_BROWSERS = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
expect.set_options(timeout=PATIENCE_MS)


def find_chromium():
    names = (os.environ.get("PUCORE_CHROMIUM"), *_BROWSERS)
    return next(filter(None, (shutil.which(name) for name in names if name)), None)


@contextmanager
def running_server(*arguments, command=(sys.executable, "-m", "pucore"), cwd=None, **environment):
    """The address and process of a dashboard on a free loopback port."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    address = f"http://127.0.0.1:{port}"
    process = subprocess.Popen(
        [*command, "--no-browser", "--port", str(port), *arguments],
        env=os.environ | environment,
        cwd=cwd,
        stdout=subprocess.DEVNULL,
    )
    try:
        deadline = time.monotonic() + PATIENCE_MS / 1000
        while not _answers(address):
            assert process.poll() is None, "the server stopped"
            assert time.monotonic() < deadline, "the server did not start"
            time.sleep(0.05)
        yield address, process
    finally:
        process.terminate()
        try:
            process.wait(10)
        except subprocess.TimeoutExpired:
            process.kill()


def _answers(address):
    try:
        with urlopen(f"{address}/_stcore/health", timeout=2):
            return True
    except OSError:
        return False


def settle(page):
    """Wait until the page has finished drawing, and check that it did so without an error."""
    page.wait_for_timeout(400)
    expect(page.get_by_test_id("stApp")).to_have_attribute("data-test-script-state", "notRunning")
    expect(page.get_by_test_id("stSkeleton")).to_have_count(0)
    assert page.get_by_test_id("stException").count() == 0


def visit(page, address):
    page.goto(address)
    page.locator("h1").wait_for(state="attached")
    settle(page)


def choose(page, label, text):
    """Type `text` into the menu called `label`, and take the first match."""
    menu = page.get_by_role("combobox", name=label)
    menu.click()
    menu.fill(text)
    page.get_by_role("option").filter(has_text=text).first.click()
    settle(page)


def saved(page, button):
    """The path of the file that the last download button called `button` gives."""
    with page.expect_download() as download:
        page.get_by_role("button", name=button, exact=True).last.click()
    return download.value.path()


def link(page):
    return dict(parse_qsl(urlparse(page.url).query))
