import time

import pytest

from pucore.evaluation.experiments.table import EXPERIMENTS, explain, stored_findings
from pucore.ui.runtime import background
from tests.apps import downloads, followed, open_page, words


def script(offered):
    return next(make for name, make in offered.items() if name.endswith(".sh"))()


def button(app, label):
    return next((one for one in app.button if one.label == label), None)


@pytest.mark.parametrize("name", EXPERIMENTS)
def test_every_tab_opens_on_its_stored_result(monkeypatch, name):
    offered = downloads(monkeypatch)
    app, stored = open_page("evaluate", view=name), stored_findings(name)
    assert explain(stored).verdict in words(app.markdown)
    assert stored.stamp in words(app.caption)
    assert script(offered).startswith(f"pucore evaluate {name} {stored.dataset_name}")
    assert not app.warning
    assert button(app, "Run") is None


def test_new_settings_are_run_on_request_and_outlast_a_page_switch(saved_toy, monkeypatch):
    link = {"dataset": "toy", "function.methods": "twoclassbal", "function.sample": 2}
    app = open_page("evaluate", **link)
    assert "no result for these settings on toy" in words(app.markdown)
    button(app, "Run").click().run()
    deadline = time.monotonic() + 120
    while background.is_running() and time.monotonic() < deadline:
        time.sleep(0.05)

    elsewhere, offered = open_page("evaluate", view="chen"), downloads(monkeypatch)
    app = followed(elsewhere, "Function on toy: method twoclassbal; sample 2")
    assert "Balanced two-class SVM has a mean average precision" in words(app.markdown)
    assert "simulated data" in words(app.caption)
    assert script(offered) == "pucore evaluate function toy --method twoclassbal --sample 2\n"


def test_a_bad_sweep_value_is_named_before_any_run():
    app = open_page("evaluate", view="sweep", **{"sweep.enlarge": "1, many"})
    assert "not 'many'" in words(app.warning)


@pytest.mark.parametrize("link", [{"function.seed": 3}, {"dataset": "ecoli"}])
def test_other_settings_neither_show_nor_save_the_stored_result(monkeypatch, link):
    offered, verdict = downloads(monkeypatch), explain(stored_findings("function")).verdict
    app = open_page("evaluate", **link)
    assert button(app, "Run")
    assert not (offered or app.dataframe)
    assert verdict in words(followed(app, "See the stored result").markdown)


def test_with_no_method_chosen_the_other_controls_stay():
    app = open_page("evaluate", **{"function.methods": ""})
    assert words(app.warning) == "Choose at least one method in the sidebar."
    assert button(app, "Reset")
