"""What every network holds.

A network is a networkx graph with a `title` and `roles`, which says in words what each role means
in it. A node has a `name`, a `description` and a `role`, and names the `gene`, `regulator` or
`term` that it stands for. Its `step` counts the expansions it took to appear. A link has a `kind`
and a `status`, "known" or "predicted". A candidate says whether it is `above_cut`. A capped graph
has the names of the further nodes that it would have with no cap, by id, in `left_out`.
"""

from collections.abc import Iterable, Mapping
from typing import Any, Literal

import networkx as nx
import pandas as pd

from pucore.datasets.dataset import Dataset

Role = Literal["focus", "regulator", "known", "predicted", "other"]

DEFAULT_CAP = 50
LARGEST_CAP = 200
#: The most genes that expanding one node adds.
MOST_ADDED = 15
#: After any expansion.
_FOUND_STEP = 100


def new_graph(
    dataset: Dataset, title: str, roles: Mapping[Role, str], directed: bool = True
) -> nx.Graph:
    origin = f"{dataset.name}{', simulated data' if dataset.manifest.simulated else ''}"
    return (nx.DiGraph if directed else nx.Graph)(title=f"{title} ({origin})", roles=dict(roles))


def gene_attributes(dataset: Dataset, gene: str) -> dict[str, Any]:
    genes = dataset.genes
    return {
        "gene": gene,
        "name": genes.at[gene, "name"],
        "description": genes.at[gene, "description"],
    }


def present(**attributes: Any) -> dict[str, Any]:
    """Without the missing values, which GraphML and JSON cannot hold."""
    return {name: value for name, value in attributes.items() if pd.notna(value) and value != ""}


def with_found(graph: nx.Graph, whole: nx.Graph, nodes: Iterable[str]) -> nx.Graph:
    """Also these of its `left_out` nodes, with the links that they have to it in the `whole`."""
    graph = graph.copy()
    graph.graph["left_out"] = left_out = dict(graph.graph["left_out"])
    for at, node in enumerate(nodes):
        if left_out.pop(node, None) is not None and node in whole:
            graph.add_node(node, **whole.nodes[node] | {"step": _FOUND_STEP + at})
            links = links_of(whole, node)
            graph.add_edges_from([(a, b, link) for a, b, link in links if {a, b} <= set(graph)])
    return graph


def links_of(graph: nx.Graph, node: str) -> list[tuple[str, str, dict[str, Any]]]:
    incoming = graph.in_edges(node, data=True) if graph.is_directed() else []
    return [*(link for link in incoming if link[0] != node), *graph.edges(node, data=True)]
