"""The Networks page: which predicted links count, and the views of the regulatory network."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd
import streamlit as st

from pucore import progress
from pucore.analysis.graph import LARGEST_CAP
from pucore.analysis.regulatory_network import (
    link_table,
    regulator_ids,
    regulatory_graph,
    within_cut,
)
from pucore.analysis.regulatory_structure import completed_loops, degrees, hierarchy, loop_graph
from pucore.api.network import rank_network
from pucore.api.result import Result, rank
from pucore.cache.decorator import cached, is_ready
from pucore.datasets.dataset import Dataset
from pucore.datasets.gene_ids import gene_matcher
from pucore.datasets.labels import Labels
from pucore.errors import InputError
from pucore.figures.plots import degree_figure
from pucore.regulation.links import regulator_labels
from pucore.regulation.regulators import regulator_task, sigma_factors
from pucore.tasks.method import Settings
from pucore.tasks.task import Task
from pucore.ui.runtime.markdown import message, plain
from pucore.ui.runtime.queues import ANSWERS, LONG_JOBS, compute
from pucore.ui.widgets import url
from pucore.ui.widgets.controls import least_control, method_controls
from pucore.ui.widgets.display import chart, probability_help, save_table
from pucore.ui.widgets.network import CAP, TOP, Expansions, show_network

#: Enough to fill the largest `TOP` after operon mates are hidden.
_CANDIDATES_KEPT = 300

_OPENING_REGULATORS = ("fur", "oxyr", "iscr", "srebf1", "srebf2", "nr1h3")
_LOOPS_DRAWN = 6


def _chosen_links(dataset: Dataset, whole: bool, only: Sequence[str] = ()) -> pd.DataFrame:
    """Return the links that pass the controls. Views of the `whole` network may drop sigma factors.

    Where `only` some regulators' predictions are drawn, the others need not be waited for.
    """
    labels = regulator_labels(dataset)
    cut_controls = st.sidebar.container()
    settings = method_controls(
        dataset,
        "regulator",
        also_reset=("cut", "top", "above", "new_operons", "sigma_factors"),
        curves=False,
    )
    queue = ANSWERS if settings.method.fits_all_classes else LONG_JOBS
    ready = is_ready(_all_links, dataset, labels, settings)
    predict = partial(_all_links, dataset, labels, settings)
    # A method that stands in for a regulator with few targets is scaled to all the others.
    by_auto = settings.method.fits_all_classes and len(only) and not ready
    if by_auto and labels.sizes[list(only)].min() >= settings.method.fewest_targets:
        predict = partial(_links_of, dataset, labels, settings, tuple(only))
    links = compute("Predicting all regulators' targets", predict, queue, ready)
    if settings.method.supervised and not dataset.has("regulations"):
        st.caption(
            f"There are no known links for {settings.method.title} to learn from, so these are "
            "CLR's predictions from expression alone. They have not been tested."
        )
    least: float | None
    with cut_controls:
        if links["match"].notna().any():
            least = least_control("cut", links["probability"].notna().any(), 0.1, 0.2, lowest=0)
        else:
            least = None if url.toggle("Only above the method's cut", "above", True) else 0
        top = url.parameter(TOP)
        hide_mates = dataset.has("operons") and url.toggle(
            "Hide operon mates",
            "new_operons",
            help="Leave out a candidate that lies in an operon with a known target.",
        )
        sigma = sigma_factors(dataset) if whole else frozenset()
        about = "They have so many targets that they hide the rest of the network."
        if sigma and not url.toggle("Include sigma factors", "sigma_factors", help=about):
            links = links[~links["regulator"].isin(sigma)]
    return within_cut(links, top, least, operon_mates=not hide_mates)


@cached(keep=4)
def _all_links(dataset: Dataset, labels: Labels, settings: Settings) -> pd.DataFrame:
    network = rank_network(dataset, labels, settings)

    def listed() -> Iterator[tuple[Result, np.ndarray]]:
        for done, result in enumerate(network.each_result()):
            progress.report("Ranking each regulator's genes", done, len(network.results))
            yield result, result.candidates[:_CANDIDATES_KEPT].copy()

    return link_table(dataset, labels, listed())


@cached(keep=16)
def _links_of(
    dataset: Dataset, labels: Labels, settings: Settings, regulators: tuple[str, ...]
) -> pd.DataFrame:
    keys = labels.classes.index[labels.classes.index.isin(regulators)]
    results = (rank(Task(dataset, labels, key), settings) for key in keys)
    return link_table(dataset, labels, ((r, r.candidates[:_CANDIDATES_KEPT]) for r in results))


def show_regulators(dataset: Dataset) -> None:
    menu, search, size = st.columns([4, 2, 2])
    with menu:
        regulators = _pick_regulators(dataset)
    with search:
        query = url.bound(st.text_input, "Add genes", "gene", "", str, placeholder="Names or ids")
    with size:
        cap = url.parameter(CAP)
    genes, matcher = [], gene_matcher(dataset)
    # One alias may hold spaces.
    texts = [query] if matcher.match(query).gene else re.findall(r"[^\s,;|]+", query)
    for text in texts[:LARGEST_CAP]:
        try:
            genes.append(matcher.gene(text))
        except InputError as error:
            st.warning(message(error))
    expansions = Expansions()
    links = _chosen_links(dataset, False, () if genes or expansions.nodes else regulators)
    if not regulators and not genes:
        st.info("Choose a regulator, or add genes to see what regulates them.")
        return
    build = partial(regulatory_graph, dataset, links, regulators, genes=list(dict.fromkeys(genes)))
    expanded, opening = expansions.nodes, genes[0] if len(genes) == 1 else None
    show_network(build(cap, expanded), lambda: build(None, expanded), expansions, opening)
    predicting = set(links.loc[links["known"] == 0, "regulator"])
    if silent := [name for name in regulators if name not in predicting]:
        st.caption(plain(f"No prediction for {', '.join(silent)} passes the cut in the sidebar."))


def show_hierarchy(dataset: Dataset) -> None:
    links = _chosen_links(dataset, whole=True)
    about, size = st.columns([3, 1], vertical_alignment="center")
    with size:
        cap = url.parameter(replace(CAP, default=30))
    about.caption(
        "The regulators with most targets, each below those known to control it. Where control "
        "goes round in a circle, the one with more targets is higher."
    )
    if graph := hierarchy(dataset, links, cap):
        show_network(graph, lambda: hierarchy(dataset, links))
    else:
        st.info("None of these regulators controls another, so there is no hierarchy to draw.")


def show_degrees(dataset: Dataset) -> None:
    links = _chosen_links(dataset, whole=True)
    sides = (("regulator", "targets", "regulators"), ("target", "regulators", "genes"))
    for column, (end, counted, nodes) in zip(st.columns(2, gap="large"), sides, strict=True):
        counts = degrees(links, end)
        table = pd.DataFrame(counts).fillna(0).astype(int).sort_values("Known", ascending=False)
        with column:
            st.markdown(f"**{counted.capitalize()} of each {nodes[:-1]}**")
            chart(degree_figure(counts, counted, nodes), f"{counted}-of-{nodes}")
            top = table.rename(index=dataset.genes["name"] if end == "target" else {})
            st.dataframe(top.rename_axis(nodes[:-1].capitalize()), height=212)


def show_loops(dataset: Dataset) -> None:
    links = _chosen_links(dataset, whole=True)
    loops = completed_loops(dataset, links)
    st.caption(
        "In a feed-forward loop one regulator controls a second, and both control a target. "
        f"Here two links are known and a prediction adds the third: {len(loops):,} such loops."
    )
    if loops.empty:
        st.info("No prediction completes a loop. Lower the cut in the sidebar to see more.")
        return
    regulators = {node: name for name, node in regulator_ids(dataset).items()}
    named = loops.assign(
        x=loops["x"].map(regulators),
        y=loops["y"].map(regulators),
        z=loops["z"].map(dataset.genes["name"]),
    )
    measure = next(
        (name for name in ("probability", "match") if loops[name].notna().any()), "score"
    )
    table = pd.DataFrame(
        {
            "First regulator": named["x"],
            "Second regulator": named["y"],
            "Target": named["z"],
            "Predicted link": [
                " → ".join(getattr(loop, end) for end in loop.missing)
                for loop in named.itertuples()
            ],
            measure.capitalize(): loops[measure],
            "Type": loops["coherence"],
        }
    )
    drawn = st.container()
    st.caption(f"The {_LOOPS_DRAWN} most likely loops are drawn. Tick rows to draw those instead.")
    number = st.column_config.NumberColumn(format="%.2f")
    about = probability_help(links["horizon"].max())
    probability = st.column_config.NumberColumn(format="%.2f", help=about)
    kind = st.column_config.TextColumn(help="Coherent if both paths have the same effect.")
    ticked = st.dataframe(
        table,
        column_config={"Probability": probability, "Match": number, "Score": number, "Type": kind},
        hide_index=True,
        lazy=False,
        on_select="rerun",
        key=f"loops {hash(tuple(loops.index))}",
    ).selection.rows
    save_table(table, "feed-forward loops")
    shown = loops.iloc[ticked[: int(CAP.maximum) // 3]] if ticked else loops.head(_LOOPS_DRAWN)
    with drawn:
        show_network(loop_graph(dataset, links, shown))


def _pick_regulators(dataset: Dataset) -> list[str]:
    labels = regulator_labels(dataset)
    sizes = labels.sizes
    opening = [name for name in sizes.index if name.casefold() in _OPENING_REGULATORS]

    def parse(text: str) -> list[str]:
        tasks = (regulator_task(dataset, labels, name) for name in text.split("|") if name)
        return list(dict.fromkeys(task.key for task in tasks))

    return url.bound(
        st.multiselect,
        "Regulators",
        "regulators",
        opening or sizes.nlargest(2).index.tolist(),
        parse,
        options=sizes.index.tolist(),
        format_func=lambda name: f"{name} ({sizes[name]:,})",
        help="Each with its number of known targets.",
    )
