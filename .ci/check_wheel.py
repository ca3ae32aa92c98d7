"""Build the wheel, install it outside the checkout, and use it from there."""

import os
import subprocess
import sys
import tempfile
import venv
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

from tests.browser.driving import choose, find_chromium, running_server, visit

CHECKOUT = Path(__file__).resolve().parent.parent
THEME_COLOUR = "rgb(0, 114, 178)"


def install(folder: Path) -> Path:
    pip = [sys.executable, "-m", "pip"]
    subprocess.run([*pip, "wheel", "--no-deps", "--wheel-dir", folder, CHECKOUT], check=True)
    venv.create(folder / "venv", with_pip=True)
    wheel = next(folder.glob("pucore-*.whl"))
    subprocess.run([folder / "venv/bin/pip", "install", "--no-compile", wheel], check=True)
    return folder / "venv/bin/pucore"


def check_prediction(command: Path, folder: Path) -> None:
    arguments = ["function", "yeast", "--term", "protein kinase activity", "--top", "5"]
    rows = subprocess.check_output([command, *arguments], cwd=folder, text=True).splitlines()
    assert [row.split("\t")[0] for row in rows] == ["term", *["GO:0004672"] * 5], rows
    (folder / "genes.txt").write_text("BBS1 BBS2 ARL6 BBS4 BBS5 MKKS BBS7 TTC8 BBS9")
    arguments = ["rank", "human", "genes.txt", "--top", "4"]
    rows = subprocess.check_output([command, *arguments], cwd=folder, text=True).splitlines()
    assert {row.split("\t")[0] for row in rows[1:]} == {"BBIP1", "BBS10", "BBS12", "LZTFL1"}, rows


def check_dashboard(command: Path, folder: Path) -> None:
    with running_server(command=[command], cwd=folder) as (address, _), sync_playwright() as driver:
        page = driver.chromium.launch(executable_path=find_chromium()).new_page()
        visit(page, f"{address}/gene_function")
        expect(page.get_by_text("When hidden, the")).to_be_visible()
        expect(page.get_by_role("tab", selected=True)).to_have_css("color", THEME_COLOUR)
        visit(page, address)
        choose(page, "Search", "glycolytic process")
        visit(page, f"{address}/networks")
        expect(page.locator("canvas").first).to_be_visible()
        visit(page, f"{address}/playground")
        expect(page.locator(".pu-plot .legend")).to_be_visible()


with tempfile.TemporaryDirectory() as name:
    os.environ.pop("PYTHONPATH", None)
    os.environ.update(PUCORE_CACHE=f"{name}/cache", PUCORE_DATA=f"{name}/saved")
    installed = install(Path(name))
    check_prediction(installed, Path(name))
    check_dashboard(installed, Path(name))
    print("The installed wheel predicts and serves the dashboard.")
