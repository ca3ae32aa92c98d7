"""The network widget: the drawing, the clicked node's details, expanding, and the exports."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import networkx as nx
import streamlit as st

from pucore.analysis.graph import DEFAULT_CAP, LARGEST_CAP, MOST_ADDED, links_of, with_found
from pucore.figures.network.drawing import (
    STYLE,
    drawing,
    link_in_words,
    role_in_words,
    script,
    standalone_html,
)
from pucore.formats.export import edge_table, graphml_bytes, sif_bytes, table_bytes
from pucore.tasks.parameters import Parameter
from pucore.ui.runtime import link
from pucore.ui.runtime.markdown import plain
from pucore.ui.runtime.shell import link_to, link_to_answer
from pucore.ui.widgets.display import download
from pucore.wording import count, strength_in_words

CAP = Parameter(
    "most",
    "Most nodes drawn",
    "A larger network is harder to read. You can still save all of it.",
    DEFAULT_CAP,
    10,
    LARGEST_CAP,
    5,
)
TOP = Parameter(
    "top", "Most candidates", "How many to add for each regulator, term or list.", 15, 0, 100, 5
)
_MOST_EXPANSIONS = 8
_MOST_LINKS_LISTED = 5


@dataclass(frozen=True)
class Expansions:
    """The nodes that the visitor has expanded: in the link, or out of it under `private_key`."""

    private_key: str | None = None
    #: The nodes that were found beyond the cap are kept in the same way, under another key.
    key: str = "expand"

    @property
    def nodes(self) -> list[str]:
        if self.private_key:
            return st.session_state.get(f"{self.key} {self.private_key}", [])
        linked = link.current().get(self.key, "").split("|")
        return [node for node in linked[-_MOST_EXPANSIONS:] if node]

    def toggle(self, node: str) -> None:
        others = [other for other in self.nodes if other != node]
        self.set(others if node in self.nodes else [*others, node][-_MOST_EXPANSIONS:])

    def set(self, nodes: list[str]) -> None:
        if self.private_key:
            st.session_state[f"{self.key} {self.private_key}"] = nodes
        else:
            link.write(**{self.key: nodes or None})


def show_network(
    graph: nx.Graph,
    whole: Callable[[], nx.Graph] | None = None,
    expansions: Expansions | None = None,
    opening: str | None = None,
    private_key: str | None = None,
) -> None:
    """`whole` gives the graph without its cap, for the exports. One network a page.

    The node `opening` is selected at first. With a `private_key`, no node enters the link.
    """
    state = st.session_state
    found = Expansions(expansions.private_key if expansions else private_key, "found")
    if whole and set(found.nodes) & set(graph.graph.get("left_out", ())):
        graph = with_found(graph, whole(), found.nodes)
    if state.get("network_title") != graph.graph["title"]:
        state["network_title"], state["network_node"] = graph.graph["title"], opening
    selected = state["network_node"] if state["network_node"] in graph else None

    def select() -> None:
        state["network_node"] = (state["network"].get("select") or {}).get("node")

    def expand() -> None:
        if expansions and (clicked := state["network"].get("expand")):
            expansions.toggle(clicked["node"])

    def find() -> None:
        if wanted := state["network"].get("find"):
            state["network_node"] = wanted["node"]
            found.toggle(wanted["node"])

    def reset() -> None:
        for kept in filter(None, (expansions, found)):
            kept.set([])

    picture, side = st.container(key="wrapping-network").columns([3, 1])
    with picture:
        _component()(
            key="network",
            data=drawing(graph) | {"selected": selected},
            on_select_change=select,
            on_expand_change=expand,
            on_find_change=find,
            on_reset_change=reset,
        )
    with side:
        _exports(graph, whole or (lambda: graph))
        st.caption(_size_in_words(graph))
        if expansions and (idle := _idle_expansion(graph, expansions.nodes)):
            st.info(plain(f"Expanding {idle} adds no node: those it links to are drawn already."))
        if selected is None:
            hint = " Double-click to expand it." if expansions else ""
            st.caption(f"Click a node for details.{hint} Drag to rearrange.")
        else:
            _details(graph, selected, expansions)


@cache
def _component() -> Callable[..., Any]:
    mount = Path(__file__).with_suffix(".js").read_text("utf-8")
    return st.components.v2.component(
        "network", html="<div data-network></div>", css=STYLE, js=f"{script()}\n{mount}"
    )


def _idle_expansion(graph: nx.Graph, expanded: list[str]) -> str:
    """The name of the node that was expanded last, if that brought no other."""
    if not expanded or expanded[-1] not in graph:
        return ""
    steps = {step for node, step in graph.nodes(data="step") if node != expanded[-1]}
    return "" if len(expanded) in steps else graph.nodes[expanded[-1]]["name"]


def _size_in_words(graph: nx.Graph) -> str:
    predicted = sum(status == "predicted" for *_, status in graph.edges(data="status"))
    words = f"{count(len(graph), 'node')} and {count(graph.size(), 'link')}"
    words += f", {predicted:,} of them predicted." if predicted and graph.is_directed() else "."
    if left_out := graph.graph.get("left_out"):
        words += f" To stay readable, it leaves out {len(left_out):,} more. Find draws any of them."
    return words


def _exports(graph: nx.Graph, whole: Callable[[], nx.Graph]) -> None:
    stem = graph.graph["title"]
    with st.popover("Save network", icon=":material/download:"):
        st.markdown("For Cytoscape or a spreadsheet")
        _network_files(f"As drawn: {count(len(graph), 'node')}", lambda: graph, f"{stem} as drawn")
        if left_out := graph.graph.get("left_out"):
            _network_files(f"All: {count(len(graph) + len(left_out), 'node')}", whole, stem)
        st.caption("The interactive drawing, as one file that opens offline")
        download("HTML", lambda: standalone_html(graph), stem, "html")
        st.caption("For a picture with its legend, use PNG or SVG above the drawing.")


def _network_files(title: str, graph: Callable[[], nx.Graph], stem: str) -> None:
    st.caption(title)
    with st.container(horizontal=True):
        download("GraphML", lambda: graphml_bytes(graph()), stem, "graphml")
        download("SIF", lambda: sif_bytes(graph()), stem, "sif")
        download("TSV", lambda: table_bytes(edge_table(graph()), "tsv"), stem, "tsv")


def _details(graph: nx.Graph, node: str, expansions: Expansions | None) -> None:
    about = graph.nodes[node]
    facts = [node if node != about["name"] else "", role_in_words(graph, node)]
    facts.append(strength_in_words(about))
    with st.container(border=True, gap="xsmall"):
        st.markdown(f"**{plain(about['name'])}**")
        st.caption(plain(" · ".join(filter(None, facts))))
        if expansions:
            st.button(
                "Collapse" if node in expansions.nodes else "Expand",
                on_click=expansions.toggle,
                args=(node,),
                help=f"Expanding adds this node's own links, with up to {MOST_ADDED} more nodes.",
            )
        if "gene" in about:
            link_to("gene", "Gene page", gene=about["gene"])
        if "regulator" in about:
            link_to_answer("Its targets", "regulator", about["regulator"])
        if about.get("learnable"):
            link_to_answer("Its candidates", "term", about["term"])
        if description := about.get("description"):
            st.caption(plain(description))
        links = links_of(graph, node)
        lines = [plain(link_in_words(graph, a, b)) for a, b, _ in links[:_MOST_LINKS_LISTED]]
        if len(links) > len(lines):
            lines.append(f"and {len(links) - len(lines)} more links")
        st.caption("\n".join(f"- {line}" for line in lines))
