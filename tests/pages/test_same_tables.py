"""Datasets with the same tables share their computations, and nothing else."""

import time
from dataclasses import replace

import pytest

import pucore
from pucore.datasets.folder import write_dataset
from pucore.datasets.manifest import Manifest
from pucore.ui.runtime import background
from tests.apps import downloads, open_page, words
from tests.simulated import simulated_tables

SECRET = Manifest("secret", simulated=True, releases=("old", "new"), gene_url="https://secret/{id}")
OTHER = replace(SECRET, name="other", simulated=False, gene_url="https://other/{id}")


@pytest.fixture(params=["another folder", "built again in place"])
def twins(request, tmp_path, monkeypatch):
    """Writes the first dataset and then the second, and gives each one's name in links."""
    monkeypatch.setenv("PUCORE_DATA", str(tmp_path))
    apart = request.param == "another folder"

    def write(manifest):
        folder = tmp_path / (manifest.name if apart else "same")
        write_dataset(folder, manifest, simulated_tables())
        return folder.name

    return map(write, (SECRET, OTHER))


def test_a_result_and_its_report_speak_of_their_own_dataset(twins, monkeypatch):
    open_page("gene_function", dataset=next(twins))
    offered = downloads(monkeypatch)
    app = open_page("gene_function", dataset=(second := next(twins)))
    assert app.get("page_link")[-1].proto.page.startswith("https://other/")
    report = next(make for name, make in offered.items() if name.endswith(".html"))()
    report = report.partition("<body>")[2]
    assert f"pucore function {second} " in report
    assert "secret" not in report
    assert "simulated data" not in report


def test_a_network_belongs_to_its_own_dataset(twins):
    names = [pucore.predict_network(name).results["Reg1"].task.dataset.name for name in twins]
    assert names == ["secret", "other"]


def test_an_evaluation_speaks_of_its_own_dataset(twins, monkeypatch):
    for name in twins:
        link = {"dataset": name, "function.methods": "twoclassbal", "function.sample": 2}
        app = open_page("evaluate", **link)
        next(button for button in app.button if button.label == "Run").click().run()
        while background.is_running():
            time.sleep(0.05)
        offered = downloads(monkeypatch)
        app = open_page("evaluate", **link)
    assert "on other (digest" in words(app.caption)
    assert "secret" not in words([*app.caption, *app.markdown])
    assert "other-function.csv" in offered
