"""The regulatory network as a whole: its hierarchy, its degrees and its feed-forward loops."""

from itertools import combinations

import networkx as nx
import numpy as np
import pandas as pd

from pucore.analysis.regulatory_network import graph_of_links, regulator_ids
from pucore.datasets.dataset import Dataset
from pucore.regulation.regulators import regulator_rows

_LOOP_LINKS = ("xy", "xz", "yz")


def hierarchy(dataset: Dataset, links: pd.DataFrame, cap: int | None = None) -> nx.DiGraph:
    """The regulators that control each other, or the `cap` of them with most known targets.

    A regulator's `layer` is one below the lowest that is known to control it. Where regulators
    control each other in a circle, those with more targets come higher. Predicted links are
    drawn, but move no regulator.
    """
    graph = graph_of_links(dataset, _between_regulators(dataset, links), "Regulator hierarchy")
    sizes = links.groupby("source")["known"].sum()
    largest = sorted(graph, key=lambda node: (-sizes.get(node, 0), node))
    names = dict(graph.nodes(data="name"))
    graph.remove_nodes_from(largest[len(largest) if cap is None else cap :])
    graph.remove_nodes_from(list(nx.isolates(graph)))
    known = nx.DiGraph([(a, b) for a, b, status in graph.edges(data="status") if status == "known"])
    known.add_nodes_from(graph)
    for circle in list(nx.strongly_connected_components(known)):
        inside = known.subgraph(circle).edges
        known.remove_edges_from([(a, b) for a, b in inside if largest.index(a) > largest.index(b)])
    for layer, generation in enumerate(nx.topological_generations(known), 1):
        for node in generation:
            graph.nodes[node].update(layer=layer, role="regulator")
    left_out = {node: name for node, name in names.items() if node not in graph}
    graph.graph.update(roles={"regulator": "Regulator"}, left_out=left_out)
    return graph


def degrees(links: pd.DataFrame, end: str) -> dict[str, pd.Series]:
    """The number of links at each "regulator" or "target" that has any, most first."""
    return {
        "Known": links.loc[links["known"] == 1, end].value_counts(),
        "Known and predicted": links[end].value_counts(),
    }


def completed_loops(dataset: Dataset, links: pd.DataFrame) -> pd.DataFrame:
    """Feed-forward loops with two known links and one predicted, the most likely first.

    The regulator `x` controls the regulator `y`, and both control the gene `z`. `missing` says
    which link is predicted, as "xz". A loop is coherent if its two paths have the same effect.
    """
    columns = ["source", "target", "known", "sign", "score", "probability", "match"]
    xy = _between_regulators(dataset, links)[columns].add_suffix("_xy")
    loops = xy.merge(links[columns].add_suffix("_yz"), left_on="target_xy", right_on="source_yz")
    loops = loops.merge(
        links[columns].add_suffix("_xz"),
        left_on=["source_xy", "target_yz"],
        right_on=["source_xz", "target_xz"],
    ).rename(columns={"source_xy": "x", "target_xy": "y", "target_yz": "z"})

    def of_links(column: str) -> pd.DataFrame:
        return loops[[f"{column}_{link}" for link in _LOOP_LINKS]]

    own = set(_encoded(dataset).itertuples(index=False, name=None))
    pairs = zip(loops["x"], loops["y"], loops["z"], strict=True)
    third = np.array([own.isdisjoint({(x, z), (y, z)}) for x, y, z in pairs], bool)
    loops = loops[third & (of_links("known").sum(axis=1) == 2)]
    kinds = {1: "coherent", -1: "incoherent", 0: "unknown"}
    table = loops[["x", "y", "z"]].assign(
        missing=np.array(_LOOP_LINKS)[of_links("known").to_numpy().argmin(axis=1)],
        score=of_links("score").max(axis=1),
        probability=of_links("probability").max(axis=1),
        match=of_links("match").max(axis=1),
        coherence=of_links("sign").prod(axis=1).map(kinds),
    )
    return table.sort_values(["score", "x", "y", "z"], ascending=[False, True, True, True])


def loop_graph(dataset: Dataset, links: pd.DataFrame, loops: pd.DataFrame) -> nx.DiGraph:
    """The three links of each of `loops`, some rows of `completed_loops`."""
    wanted = [pair for loop in loops[["x", "y", "z"]].to_numpy() for pair in combinations(loop, 2)]
    both = pd.concat([links, _between_regulators(dataset, links)])
    chosen = both[pd.MultiIndex.from_frame(both[["source", "target"]]).isin(wanted)]
    graph = graph_of_links(dataset, chosen, "Feed-forward loops that a prediction completes")
    graph.graph["roles"]["regulator"] = "Regulator"
    return graph


def _encoded(dataset: Dataset) -> pd.DataFrame:
    """Each regulator's `node` beside each gene that encodes it, as `target`."""
    nodes = regulator_ids(dataset)
    pairs = [
        (nodes[name], gene)
        for name, rows in regulator_rows(dataset).items()
        for gene in dataset.genes.index[rows]
    ]
    return pd.DataFrame(pairs, columns=["node", "target"], dtype="str")


def _between_regulators(dataset: Dataset, links: pd.DataFrame) -> pd.DataFrame:
    """Links to a regulator's gene, led to that regulator. A complex is reached by any subunit."""
    between = links.merge(_encoded(dataset), on="target")
    between = between.assign(target=between.pop("node"))
    between = between[between["source"] != between["target"]]
    return between.sort_values("rank", kind="stable").drop_duplicates(["source", "target"])
