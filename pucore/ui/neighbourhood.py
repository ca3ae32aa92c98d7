"""A result's known genes and best candidates as a network."""

from functools import partial

import networkx as nx
import streamlit as st

from pucore.networks.links import link_table
from pucore.networks.regulatory import regulatory_graph
from pucore.networks.similarity import LINKS_A_GENE, class_graph
from pucore.ranking.result import Result
from pucore.ui import url
from pucore.ui.network import CAP, TOP, Expansions, show_network
from pucore.ui.shell import link_to


def show_neighbourhood(result: Result) -> None:
    task = result.task
    drawn, controls = st.container(), st.columns(3, vertical_alignment="center")
    with controls[0]:
        top = url.parameter(TOP)
    with controls[1]:
        cap = url.parameter(CAP)
    rows = result.candidates[:top]
    expansions = Expansions(f"expanded {task.digest}" if task.kind == "list" else None)
    if task.kind == "regulator":
        links = link_table(task.dataset, task.labels, {result: rows})
        build = partial(regulatory_graph, task.dataset, links, [task.key])
        with controls[2]:
            link_to("networks", "Add other regulators", regulators=task.key)
    else:
        build = partial(class_graph, result, rows)
        controls[2].caption(f"To stay readable, each gene adds its {LINKS_A_GENE} strongest links.")
    expanded = expansions.nodes
    graph = build(cap, expanded)
    with drawn:
        # A gene's strongest links among all genes need not be those among the drawn ones.
        show_network(graph, lambda: nx.compose(graph, build(None, expanded)), expansions)
