"""The sidebar's method, parameters, sources and seed, all made from the table of methods."""

from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from pucore.analysis.tuning import MEASURES, SEEDS, tunable
from pucore.datasets.dataset import Dataset
from pucore.datasets.labels import Kind, Labels
from pucore.datasets.releases import date_of_earlier, predicted_from_sequence
from pucore.methods.table import DEFAULT_METHOD, METHODS, methods_for, settings_for
from pucore.sources.registry import known_by
from pucore.tasks.method import OF_CANDIDATES, Method, Settings
from pucore.tasks.parameters import LAPLACIAN, MOST_WEIGHT, SEED, Parameter
from pucore.ui.runtime import link
from pucore.ui.runtime.markdown import plain
from pucore.ui.runtime.shell import method_keys
from pucore.ui.widgets import url
from pucore.ui.widgets.display import LEAD_TITLES

_FIRST_CONTROLS = 4
_PLACES = "curve places"
_ELECTRONIC, _WITH_ELECTRONIC = "With electronic", "with_electronic"


def method_controls(
    dataset: Dataset,
    kind: Kind,
    also_reset: tuple[str, ...] = (),
    curves: bool = True,
    labels_from_sequence: bool = False,
    earlier_date: str | None = None,
) -> Settings:
    """`also_reset` names the page's own link keys that the reset button clears too.

    With `curves`, room is left under the sliders: see `curve_places`.
    """
    with st.sidebar:
        titles = {method.name: method.title for method in methods_for(kind)}
        linked = METHODS.get(link.current().get("method", ""), METHODS[DEFAULT_METHOD])
        about = (
            f"{linked.idea} Assumes: {linked.assumption} ({linked.citation})\n\n"
            "Auto is the most accurate. The others are published methods, there to explore."
        )
        name = url.choice("Method", "method", titles, DEFAULT_METHOD, help=about)
        method = METHODS[name]
        if len(method.parameters) < _FIRST_CONTROLS:
            st.caption(method.idea)
        idle = () if dataset.has("interactions") and not dataset.is_large else (LAPLACIAN,)
        specs = [spec for spec in method.parameters if spec not in idle]
        parameters = _parameter_controls(specs, tunable(method) if curves else [])
        sources = None
        if not method.expression_only:
            sources = _source_controls(dataset, kind, method, labels_from_sequence, earlier_date)
        seed = url.parameter(SEED, st.number_input)
        st.button(
            "Reset",
            on_click=_reset,
            args=(also_reset,),
            icon=":material/restart_alt:",
            help="Put this method's controls back to their defaults.",
        )
    return settings_for(name, seed=seed, sources=sources, **parameters)


def curve_places() -> dict[Parameter, DeltaGenerator]:
    """The room that this run of the page has left under each slider."""
    return st.session_state.pop(_PLACES, {})


def _parameter_controls(specs: list[Parameter], with_curve: list[Parameter]) -> dict[str, Any]:
    values, places = {}, {}

    def draw(some: list[Parameter], visible: bool) -> None:
        for spec in some:
            with st.container(gap=None):
                values[spec.name] = url.parameter(spec)
                if visible and spec in with_curve:
                    places[spec] = st.container(key=f"under-slider-{spec.name}")

    draw(specs[:_FIRST_CONTROLS], True)
    if places:
        url.choice(
            "The curves show held-out",
            "curves",
            MEASURES,
            None,
            st.segmented_control,
            required=True,
            help=f"What each value would give, with a band for the range over {SEEDS} seeds. The "
            "ring is the present value. Click a dot to set it.",
        )
    if further := specs[_FIRST_CONTROLS:]:
        more = st.expander("More controls", key="more controls", on_change="rerun")
        with more:
            draw(further, bool(more.open))
    st.session_state[_PLACES] = places
    return values


def auto_controls(dataset: Dataset, labels: Labels, aspect: str | None = None) -> Settings:
    """Show the sources and seed for a view that predicts one aspect, or all, with `auto`."""
    predicted = predicted_from_sequence(dataset, labels, aspect)
    day = date_of_earlier(dataset, labels, aspect or min(labels.classes["aspect"], default=""))
    with st.sidebar:
        st.caption("Predictions here come from the method Auto.")
        sources = _source_controls(dataset, labels.kind, METHODS["auto"], predicted, day)
        return settings_for("auto", sources=sources, seed=url.parameter(SEED, st.number_input))


def least_control(
    key: str, has_probability: bool, probability: float, match: float, lowest: float = 0.01
) -> float:
    """The lowest probability or, where there is none, the lowest match. Each has its default."""
    name, default = ("probability", probability) if has_probability else ("match", match)
    about = "Weaker predictions are left out."
    return url.parameter(Parameter(key, f"Lowest {name}", about, default, lowest, 1.0, 0.01))


def lead_control(width: int | str = "stretch") -> tuple[str, ...]:
    chosen = url.choices(
        "Kind of lead",
        "lead",
        LEAD_TITLES,
        placeholder="Any lead",
        label_visibility="collapsed",
        width=width,
    )
    return tuple(chosen)


def electronic_toggle(labels: Labels) -> bool:
    """Offer what genes have electronically, if the labels hold any of that."""
    about = "A term that the gene already has by electronic annotation (IEA) is no discovery."
    return bool(labels.electronic.nnz) and url.toggle(_ELECTRONIC, _WITH_ELECTRONIC, help=about)


def electronic_in_link() -> bool:
    """Return the state of `electronic_toggle`, for what is drawn before it or without it."""
    return url.read(_WITH_ELECTRONIC, False, url.flag(_ELECTRONIC))


def _source_controls(
    dataset: Dataset, kind: Kind, method: Method, labels_from_sequence: bool, day: str | None
) -> dict[str, float] | None:
    defaults = known_by(dataset, method.default_sources(dataset, kind, labels_from_sequence), day)
    chosen = url.choices(
        "Data sources",
        "sources",
        {source: plain(source) for source in method.offered_sources(dataset, kind)},
        defaults,
        st.pills,
        # The link carries these over from Auto to other methods and pages.
        passed_over=OF_CANDIDATES,
        selection_mode="multi",
        help="What genes are compared by. Embeddings come from a protein language model. "
        "Annotations, for Auto, are each candidate's other terms, or those of a list's genes. "
        "Literature, for Auto, is the papers that name a candidate with known genes.",
    )
    weights = dict.fromkeys(chosen, 1.0)
    if not method.learns_weights and len(chosen) > 1:
        with st.expander("Weights"):
            for source in chosen:
                explanation = "How much this source counts, relative to the others."
                key, label = f"weight_{source}", plain(source)
                spec = Parameter(key, label, explanation, 1.0, 0, MOST_WEIGHT, 0.1)
                weights[source] = url.parameter(spec)
    return None if weights == dict.fromkeys(defaults, 1.0) else weights


def _reset(page_keys: tuple[str, ...]) -> None:
    link.write(**dict.fromkeys([*method_keys(), "sources", "seed", *page_keys]))
