"""On a shared server, what a visitor brings is theirs alone and goes when they do."""

import os
import signal
import time
from contextlib import nullcontext

import pytest
from playwright.sync_api import expect

from pucore.datasets.archive import export_zip
from tests.browser.driving import running_server, settle, visit
from tests.simulated import GENES


def test_a_list_is_unseen_by_others_and_dropped_on_leaving(new_page, saved_toy, tmp_path):
    scratch = tmp_path / "scratch"
    scratch.mkdir()
    environment = {"TMPDIR": str(scratch), "STREAMLIT_SERVER_DISCONNECTED_SESSION_TTL": "1"}
    with running_server(PUCORE_SHARED="1", **environment) as (address, _):
        owner, other = new_page(), new_page()
        visit(owner, f"{address}/gene_list?dataset=toy")
        owner.get_by_role("textbox", name="Your genes").fill(" ".join(GENES[100:107]))
        owner.get_by_role("textbox", name="Your genes").press("Control+Enter")
        expect(owner.get_by_text("7 known genes", exact=True)).to_be_visible()
        settle(owner)
        assert GENES[100] not in owner.url
        assert list(scratch.glob("pucore-*"))

        visit(other, owner.url)
        expect(other.get_by_role("textbox", name="Your genes")).to_have_value("")
        expect(other.get_by_text("Showing an example")).to_be_visible()

        owner.close()
        other.close()
        deadline = time.monotonic() + 60
        while list(scratch.glob("pucore-*")) and time.monotonic() < deadline:
            time.sleep(0.2)
        assert not list(scratch.glob("pucore-*"))


@pytest.mark.skipif(os.name == "nt", reason="Windows has no such signals")
@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP", "SIGKILL"])
def test_a_killed_server_leaves_no_visitors_dataset(page, toy, tmp_path, name):
    (scratch := tmp_path / "scratch").mkdir()
    (packed := tmp_path / "secret.zip").write_bytes(export_zip(toy))
    environment = {"PUCORE_SHARED": "1", "TMPDIR": str(scratch)}
    with running_server(**environment) as (address, process):
        visit(page, f"{address}/data?view=zip")
        page.locator("input[type=file]").set_input_files(packed)
        page.get_by_role("button", name="Open the dataset").click()
        expect(page.get_by_text("secret is ready")).to_be_visible()
        page.close()
        if name == "SIGKILL":
            with running_server(**environment):
                pass
        assert list(scratch.rglob("dataset.toml"))
        process.send_signal(getattr(signal, name))
        process.wait(60)
    # No process can act on SIGKILL, so the next one clears up.
    with running_server(**environment) if name == "SIGKILL" else nullcontext():
        assert not list(scratch.iterdir())
