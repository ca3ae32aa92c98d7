import json
import re
from contextlib import suppress

import numpy as np
import pytest
import streamlit as st

from pucore.errors import InputError
from pucore.playground.lessons import LESSONS
from pucore.playground.points import simulate
from pucore.playground.runs import run
from pucore.playground.setup import CONTROLS, LEARNERS, Setup
from pucore.ui.playground.controls import relabel
from pucore.ui.playground.views import TABS, VIEWS
from pucore.ui.runtime import link
from tests.apps import open_page, words


def picture(app):
    return json.loads(json.loads(app.get("bidi_component")[0].proto.json)["picture"])


def press(app, label):
    next(button for button in app.button if button.label == label).click().run()


@pytest.mark.parametrize("view", TABS)
def test_every_tab_opens_on_a_picture_of_simulated_data(view):
    app = open_page("playground", view=view)
    assert not app.warning
    assert all(picture(app)["sentences"])
    assert "Simulated" in str(picture(app)["figure"]["layout"]["annotations"])


def test_a_control_goes_into_the_link_and_the_link_gives_the_same_picture():
    app = open_page("playground", shape="moons", label="1-2-3", step="final")
    app.slider(key="url_enlarge").set_value(4).run()
    shown = picture(app)
    expected = run(Setup(shape="moons", label=frozenset({1, 2, 3}), enlarge=4)).tally
    assert str(expected) in shown["sentences"][shown["figure"]["layout"]["sliders"][0]["active"]]
    assert picture(open_page("playground", **app.query_params)) == shown
    press(app, "Reset")
    assert not app.query_params


def test_next_leads_through_every_lesson_and_each_part_starts_afresh():
    app = open_page("playground", lesson=1)
    for lesson in LESSONS.values():
        for part in lesson.parts:
            assert not app.exception
            assert part.finding(part.setup) in words(app.markdown)
            for slider in app.sidebar.slider[:1]:
                slider.set_value(slider.max).run()
            next(one for one in app.button if one.proto.type == "primary").click().run()
    assert not app.query_params


def test_nonsense_in_the_link_is_named_and_the_rest_still_works():
    nonsense = {
        "lesson": 9,
        "shape": "cube",
        "size": "1e9",
        "label": "1-²",
        "step": "x",
        "m": "nan",
    }
    app = open_page("playground", kernel="rbf", **nonsense)
    assert len(app.warning) == 5
    assert "'cube' is not a choice for Shape" in words(app.warning)
    assert picture(app) == picture(open_page("playground", kernel="rbf"))


def test_with_no_label_left_the_points_stay_selectable():
    shown = picture(open_page("playground", unlabel="-".join(map(str, range(300)))))
    assert "Learning needs two labelled points" in shown["sentences"][0]
    assert shown["selectable"]


@pytest.mark.parametrize("seed", range(6))
def test_any_settings_give_a_picture_in_plain_json_or_a_message(seed):
    rng = np.random.default_rng(seed)
    settings = {
        name: rng.choice(spec.choices or spec.suggested or (spec.minimum, spec.maximum)).item()
        for name, spec in CONTROLS.items()
    }
    whole = {name: int(settings[name]) for name in settings if CONTROLS[name].whole}
    left, right = rng.choice(list(LEARNERS), 2).tolist()
    chosen = {"size": 160, "left": left, "right": right, "leak": ("enlarging", "operons")[seed % 2]}
    setup, drawn = Setup(**settings | whole | chosen), 0
    for view in VIEWS.values():
        with suppress(InputError):
            figure, sentences = view.draw(setup, "last")
            text = json.dumps([figure, sentences], default=np.ndarray.tolist, allow_nan=False)
            assert not re.search(r"\bnan\b", text)
            drawn += 1
    assert drawn >= len(VIEWS) - 1


def test_a_second_label_before_the_redraw_keeps_the_first(monkeypatch):
    monkeypatch.setattr(st, "session_state", {})
    rows = np.flatnonzero(~simulate(Setup()).labelled)[:2].tolist()
    for row in rows:
        relabel(Setup(), True, [row], clicked=True)
    assert link.current() == {"label": f"{rows[0]}-{rows[1]}"}
