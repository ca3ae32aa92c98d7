"""The Playground put together: a lesson or the tabs, the controls, and the picture."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

import streamlit as st

from pucore.errors import InputError
from pucore.playground.lessons import LESSONS, Part
from pucore.playground.points import simulate
from pucore.playground.setup import Setup
from pucore.playground.steps import bare_points
from pucore.ui.playground import controls
from pucore.ui.playground.controls import KEYS
from pucore.ui.playground.views import TABS, VIEWS, Drawing, side_by_side
from pucore.ui.runtime import link
from pucore.ui.runtime.queues import compute
from pucore.ui.widgets import url
from pucore.ui.widgets.stage import stage


def show_board(place: tuple[str, int] | None) -> None:
    """`place` is a lesson's number and the index of its part, or None for free play."""
    st.html(Path(__file__).with_suffix(".css"))
    if place:
        part, show_finding = lesson_card(*place)
        setup, name = part.setup, f"lesson-{place[0]}-part-{place[1] + 1}"
    else:
        name, _ = url.open_tab(TABS)
        part, setup = None, Setup(view=name)

    # board.css lays these containers out by their keys.
    row = st.container(horizontal=True, key="pu-wide" if VIEWS[setup.view].wide else "pu-beside")
    with row.container(horizontal=True, key="pu-controls"):
        setup = _method_controls(setup)
    with st.sidebar:
        setup, on_select = _data_controls(setup)
    with row.container(key="pu-picture"):
        with st.container(key="pu-progress"):
            drawing, finding = compute("Learning", partial(_worked_out, setup, part))
        if place:
            show_finding(finding)
        stage(*drawing, f"playground-{name}", on_select)


def _method_controls(setup: Setup) -> Setup:
    view = VIEWS[setup.view]
    setup = controls.with_method_controls(setup, view.method_controls)
    if not view.more_controls:
        return setup
    with st.popover("SPE-RNE's rounds", help="PSoL shares the stride and the stopping ratio."):
        return controls.with_controls(setup, view.more_controls)


def _data_controls(setup: Setup) -> tuple[Setup, Callable[[list[int], bool], None] | None]:
    """Also what selecting points does, where the picture shows points that can be relabelled."""
    st.subheader("Simulated data")
    setup, on_select = controls.with_controls(setup, VIEWS[setup.view].data_controls), None
    if setup.view != "motifs" and not setup.in_operons:
        setup = controls.with_linked_labels(setup)
        on_select = partial(controls.relabel, setup, controls.lasso_control())
    controls.undo_buttons(setup)
    return setup, on_select


def _worked_out(setup: Setup, part: Part | None) -> tuple[Drawing, str]:
    """The picture, and the lesson's finding."""
    draw = VIEWS[setup.view].draw
    try:
        if part is None:
            return draw(setup, "chosen"), ""
        return draw(setup, part.step), part.finding(setup)
    except InputError as error:
        # The points stay on show, so that their labels can be put right.
        scene = replace(bare_points(simulate(setup)), sentence=str(error))
        return side_by_side([scene], setup), "There are too few labels of one kind to go on."


def pick_lesson() -> tuple[str, int] | None:
    """The lesson's number and the index of its part, or None in free play."""
    number = url.read("lesson", "", url.one_of("the lesson", list(LESSONS)))
    titles = {key: f"Lesson {key}: {lesson.title}" for key, lesson in LESSONS.items()}
    url.control(
        st.selectbox,
        "Guided lesson",
        "lesson",
        number,
        _go,
        options=["", *titles],
        format_func=lambda key: titles.get(key, "Free play" if number else "Take a guided lesson…"),
        label_visibility="collapsed",
        width=330,
    )
    if not number:
        return None
    parts = [str(at + 1) for at in range(len(LESSONS[number].parts))]
    return number, int(url.read("part", "1", url.one_of("the lesson's part", parts))) - 1


def lesson_card(number: str, at: int) -> tuple[Part, Callable[[str], object]]:
    """The part, and a function that writes its finding once the run is in."""
    parts = LESSONS[number].parts
    with st.container(border=True, horizontal=True, vertical_alignment="center"):
        text = st.container(gap=None, key="prose")
        text.markdown(parts[at].text)
        with st.container(horizontal=True, width="content", vertical_alignment="center"):
            places = [(key, i) for key, one in LESSONS.items() for i in range(len(one.parts))]
            before = places.index((number, at)) - 1
            st.button("Back", on_click=_go, args=places[before], disabled=before < 0)
            st.caption(f"{at + 1} of {len(parts)}", width="content")
            following = str(int(number) + 1)
            if at + 1 < len(parts):
                st.button("Next", on_click=_go, args=(number, at + 1), type="primary")
            elif following in LESSONS:
                st.button("Next lesson", on_click=_go, args=(following,), type="primary")
            else:
                st.button("Free play", on_click=_go, args=("",), type="primary")
    return parts[at], lambda finding: text.markdown(f":primary[**{finding}**]")


def _go(number: str, at: int = 0) -> None:
    """Every part starts from its own settings. Only the seed is carried along."""
    link.write(**{key: None for key in KEYS if key != "seed"})
    link.write(lesson=number or None, part=at + 1 if at else None)
