"""The Playground's controls. Each starts from a `Setup`, and the link holds what differs."""

from collections.abc import Iterable
from dataclasses import fields, replace
from functools import partial
from typing import Any

import streamlit as st

from pucore.errors import InputError
from pucore.methods.table import METHODS
from pucore.playground.leaks import LEAKS
from pucore.playground.motifs import MOTIFS
from pucore.playground.points import relabelled
from pucore.playground.setup import CONTROLS, LEARNERS, MOST_POINTS, Setup
from pucore.playground.shapes import SHAPES
from pucore.ui.runtime import link
from pucore.ui.widgets import url
from pucore.wording import count

#: Every key of the link that the controls own.
KEYS = (*(field.name for field in fields(Setup)), "step", "lasso")

_SWITCH = partial(st.segmented_control, required=True)
_LEARNER_TITLES = {name: METHODS[name].title for name in LEARNERS}
#: Label, options and widget of each choice. Any other setting is a slider.
_CHOICES: dict[str, tuple[str, dict[str, str], Any]] = {
    "shape": ("Shape", {name: shape.title for name, shape in SHAPES.items()}, st.selectbox),
    "labelling": ("Labelling", {"random": "Random", "biased": "Biased"}, _SWITCH),
    "kernel": ("Kernel", {"linear": "Linear", "rbf": "RBF"}, _SWITCH),
    "left": ("Left", _LEARNER_TITLES, st.selectbox),
    "right": ("Right", _LEARNER_TITLES, st.selectbox),
    "leak": ("Leak", LEAKS, st.selectbox),
}
_WIDTHS = {"left": 215, "right": 215, "leak": 240, "labelled": 200, "labelling": 165}
_USUAL_WIDTH = 140


def with_controls(setup: Setup, names: Iterable[str]) -> Setup:
    """The setup after drawing a control for each of `names`."""
    return replace(setup, **{name: _control(name, getattr(setup, name)) for name in names})


def with_method_controls(setup: Setup, names: Iterable[str]) -> Setup:
    """The same, at fixed widths. A control without effect here is greyed out."""
    for name in names:
        with st.container(width=_WIDTHS.get(name, _USUAL_WIDTH)):
            value = _control(name, getattr(setup, name), disabled=_is_idle(name, setup))
        setup = replace(setup, **{name: value})
    return setup


def with_linked_labels(setup: Setup) -> Setup:
    none: frozenset[int] = frozenset()
    return replace(
        setup, label=url.read("label", none, _rows), unlabel=url.read("unlabel", none, _rows)
    )


def lasso_control() -> bool:
    """Whether circling points labels them, or else removes their labels."""
    effects = {"label": "Labels", "unlabel": "Unlabels"}
    explanation = "Drag a loop around points in the picture. A click switches a single point."
    return (
        url.choice("Circling points", "lasso", effects, None, _SWITCH, help=explanation) == "label"
    )


def relabel(setup: Setup, lasso_labels: bool, rows: list[int], clicked: bool) -> None:
    # The link may hold an edit that came after `setup` was drawn.
    edited = relabelled(with_linked_labels(setup), rows, None if clicked else lasso_labels)
    link.write(label=_as_text(edited.label), unlabel=_as_text(edited.unlabel))


def undo_buttons(setup: Setup) -> None:
    with st.container(horizontal=True):
        st.button(
            "Reset",
            on_click=link.write,
            kwargs={key: None for key in KEYS if key != "view"},
            icon=":material/restart_alt:",
        )
        if edits := len(setup.label | setup.unlabel):
            label = f"Undo {count(edits, 'label')}"
            st.button(label, on_click=link.write, kwargs={"label": None, "unlabel": None})


def _is_idle(name: str, setup: Setup) -> bool:
    if name in ("enlarge", "k") and setup.in_operons:
        return True
    if name == "gamma" and setup.kernel == "linear":
        with_spe_rne = setup.view == "compare" and "spe-rne" in (setup.left, setup.right)
        return setup.view in ("compare", "posonly", "precisions") and not with_spe_rne
    return name == "k" and not setup.enlarge


def _control(name: str, default: Any, disabled: bool = False) -> Any:
    if name == "reveal":
        return url.toggle("Reveal hidden positives", name, default)
    if name == "motifs":
        titles = {motif: motif for motif in MOTIFS}
        return tuple(url.choices("Motifs", name, titles, default, st.pills, selection_mode="multi"))
    if name in _CHOICES:
        label, titles, widget = _CHOICES[name]
        explanation = CONTROLS[name].help if name in CONTROLS else None
        return url.choice(label, name, titles, default, widget, help=explanation)
    spec = replace(CONTROLS[name], default=default)
    if name == "seed":
        return url.parameter(spec, st.number_input)
    if name in ("labelled", "known_links"):
        return url.parameter(spec, format="%d%%")
    return url.parameter(spec, disabled=disabled)


def _rows(text: str) -> frozenset[int]:
    parts = text.split("-")
    if not all(part.isdecimal() and len(part) < 5 and int(part) < MOST_POINTS for part in parts):
        raise InputError(
            f"Edited labels must be point numbers under {MOST_POINTS} joined by hyphens."
        )
    return frozenset(map(int, parts))


def _as_text(rows: frozenset[int]) -> str | None:
    return "-".join(map(str, sorted(rows))) or None
