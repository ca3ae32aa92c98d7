"""What each control would do: a curve under its slider, or a grid of two, filled in over time."""

from collections.abc import Iterable
from functools import partial
from itertools import chain
from time import monotonic

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from pucore import progress
from pucore.analysis.tuning import (
    MEASURES,
    SEEDS,
    Quality,
    quality,
    tried_values,
    tunable,
    with_each_seed,
    with_values,
)
from pucore.api.result import Result
from pucore.figures.tuning import Point, curve, grid, scale_of
from pucore.parallel import one_by_one, spreading_with
from pucore.tasks.method import Settings
from pucore.tasks.parameters import Parameter, Value
from pucore.tasks.task import Task
from pucore.ui.runtime import link
from pucore.ui.runtime.background import BackgroundRun
from pucore.ui.runtime.queues import CURVES, give_way
from pucore.ui.runtime.shell import fragment
from pucore.ui.widgets import url
from pucore.ui.widgets.component import component
from pucore.ui.widgets.controls import curve_places

#: A turn is short, so that visitors share the processor, and one who has left soon stops using it.
_TURN_SECONDS = 6


class _Tests:
    """One visitor's held-out tests of one question."""

    def __init__(self, task: Task) -> None:
        self.task = task
        self.done: dict[Settings, Quality] = {}
        #: By picture, the settings that it shows. The last picture's come first.
        self.wanted: dict[str, list[Settings]] = {}
        self._run: BackgroundRun | None = None

    def point(self, settings: Settings, values: dict[Parameter, Value], measure: str) -> Point:
        tried = _tried(settings, values)
        scores = [self.done.get(one, {}).get(measure) for one in with_each_seed(tried)]
        known = [] if scores[0] is None else [score for score in scores if score is not None]
        return Point(values, known, present=tried == settings)

    def want(self, picture: str, settings: Iterable[Settings]) -> bool:
        """Whether any is still to come. All are tried with one seed before any with the next."""
        self.wanted[picture] = list(chain(*zip(*map(with_each_seed, settings), strict=True)))
        return any(one not in self.done for one in self.wanted[picture])

    def go_on(self) -> None:
        """Only when a browser asks, so not before it has drawn the answer, nor once it has left."""
        if not (self._run and self._run.active):
            self._run = BackgroundRun(
                "Testing the controls", self._take_turn, lambda: False, CURVES
            )

    def _take_turn(self) -> None:
        until = monotonic() + _TURN_SECONDS
        with spreading_with(one_by_one), progress.overheard(lambda *_: give_way()):
            while monotonic() < until and (settings := self._next()):
                give_way()
                try:
                    self.done[settings] = quality(self.task, settings)
                finally:
                    # Or settings that fail would be tried for ever.
                    self.done.setdefault(settings, {})

    def _next(self) -> Settings | None:
        wanted = chain(*reversed(list(self.wanted.values())))
        return next((one for one in wanted if one not in self.done), None)


def show_curves(result: Result) -> None:
    """Under the sliders that `method_controls` has drawn."""
    places, tests = curve_places(), _tests_of(result)
    tests.wanted = {}
    if places and result.settings == result.asked:
        fragment(partial(_curves, tests, result.settings, places))


def has_grid(result: Result) -> bool:
    return result.settings == result.asked and len(tunable(result.settings.method)) > 1


def show_grid(result: Result) -> None:
    specs = {spec.name: spec for spec in tunable(result.settings.method)}
    labels = {name: spec.label for name, spec in specs.items()}
    with st.container(horizontal=True):
        across = url.choice("Across", "across", labels, width=220)
        others = {name: label for name, label in labels.items() if name != across}
        if link.current().get("down") == across:
            link.write(down=None)
        down = url.choice("Down", "down", others, "m", width=220)
    fragment(partial(_grid, _tests_of(result), result.settings, specs[across], specs[down]))
    st.caption(
        f"{MEASURES[_measure()]} on held-out genes, with its range over {SEEDS} seeds. The "
        "cells fill in one by one; click one to set both controls. The best cell is picked on "
        "those very genes, so its own figure flatters it."
    )


def _curves(tests: _Tests, settings: Settings, places: dict[Parameter, DeltaGenerator]) -> None:
    tried = {
        spec: [{spec: value} for value in tried_values(spec, settings.parameters[spec.name])]
        for spec in places
    }
    # A later step of the method is quicker to try, since the earlier ones are reused.
    wanted = (_tried(settings, values) for values in chain(*reversed(tried.values())))
    unfinished, measure = tests.want("curves", [settings, *wanted]), _measure()
    points = {spec: [tests.point(settings, v, measure) for v in tried[spec]] for spec in places}
    scale = scale_of(list(chain(*points.values())))
    for at, (spec, place) in enumerate(places.items()):
        with place:
            markup = curve(points[spec], scale, MEASURES[measure], _default_mark(settings))
            _show(tests, f"curve-{spec.name}", markup, unfinished and at == 0)


def _grid(tests: _Tests, settings: Settings, across: Parameter, down: Parameter) -> None:
    xs, ys = (tried_values(spec, settings.parameters[spec.name]) for spec in (across, down))
    cells = [[{across: x, down: y} for x in xs] for y in ys]
    unfinished = tests.want("grid", [settings, *(_tried(settings, c) for c in chain(*cells[::-1]))])
    rows = [[tests.point(settings, cell, _measure()) for cell in row] for row in cells]
    _show(tests, "grid", grid(rows, MEASURES[_measure()], _default_mark(settings)), unfinished)


def _show(tests: _Tests, key: str, markup: str, unfinished: bool) -> None:
    data = {"markup": markup, "unfinished": unfinished}
    events = dict.fromkeys(("on_chosen_change", "on_asked_change"), lambda: None)
    heard = component("tuning", "<div data-tuning></div>", __file__)(key=key, data=data, **events)
    if heard.get("asked"):
        tests.go_on()
    if chosen := heard.get("chosen"):
        link.write(**chosen)
        st.rerun()


def _tests_of(result: Result) -> _Tests:
    task, tests = result.task.without_outcomes, st.session_state.get("tuning")
    if tests is None or tests.task.digest != task.digest:
        if tests:
            tests.wanted = {}
        tests = st.session_state["tuning"] = _Tests(task)
    return tests


def _tried(settings: Settings, values: dict[Parameter, Value]) -> Settings:
    return with_values(settings, **{spec.name: value for spec, value in values.items()})


def _measure() -> str:
    return "f1" if link.current().get("curves") == "f1" else "ap"


def _default_mark(settings: Settings) -> str:
    return "paper" if settings.method_name == "spe-rne" else "default"
