"""Regulators and their known and predicted targets as a network."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

import networkx as nx
import numpy as np
import pandas as pd

from pucore.datasets.dataset import Dataset
from pucore.networks.graph import MOST_ADDED, Role, gene_attributes, new_graph, present
from pucore.networks.links import regulator_nodes

_ROLES: dict[Role, str] = {
    "focus": "Chosen",
    "regulator": "Other regulator",
    "known": "Known target",
    "predicted": "Predicted target",
}
_KINDS = {1: "activates", -1: "represses", 0: "regulates"}


def regulatory_graph(
    dataset: Dataset,
    links: pd.DataFrame,
    regulators: Sequence[str],
    cap: int | None = None,
    expanded: Sequence[str] = (),
    gene: str | None = None,
) -> nx.DiGraph:
    """The `regulators` with their targets, and `gene` with its own links, in `cap` nodes at most.

    `links` is a table from `pucore.networks.links`. Each `expanded` node adds to the cap some
    of its regulators and targets. Without a cap it adds them all.
    """
    nodes = regulator_nodes(dataset)
    focus = list(dict.fromkeys([*(nodes[name] for name in regulators), *filter(None, [gene])]))
    near = links["source"].isin(focus) | (links["target"] == gene)
    nearest = _most_telling(links[near], focus, set(nodes.values()))

    def reached(cap: int | None) -> tuple[dict[str, int], pd.Series]:
        """Each node with the expansion that added it, and a mask of the links followed."""
        steps, chosen = dict.fromkeys([*focus, *nearest][: cap and max(cap, len(focus))], 0), near
        for step, node in enumerate(expanded, 1):
            if node in steps:
                own = (links["source"] == node) | (links["target"] == node)
                added = _most_telling(links[own], list(steps), set(nodes.values()))
                steps |= dict.fromkeys(added[: cap and MOST_ADDED], step)
                chosen = chosen | own
        return steps, chosen

    steps, chosen = reached(cap)
    shown = links[chosen & links["source"].isin(steps) & links["target"].isin(steps)]
    names = [*regulators, *([dataset.genes.at[gene, "name"]] if gene else [])]
    graph = graph_of_links(dataset, shown, f"Regulation around {', '.join(names)}", focus)
    nx.set_node_attributes(graph, steps, "step")
    graph.graph["left_out"] = len(reached(None)[0]) - len(steps)
    return graph


def graph_of_links(
    dataset: Dataset, links: pd.DataFrame, title: str, focus: Iterable[str] = ()
) -> nx.DiGraph:
    """All of `links`, and the `focus` nodes even if they have none."""
    graph = new_graph(dataset, title, _ROLES)
    focus = list(focus)
    regulators = {node: name for name, node in regulator_nodes(dataset).items()}
    predicted = set(links.loc[links["known"] == 0, "target"])
    operons = dict(dataset.table("operons")[["gene", "operon"]].to_numpy())
    for node in dict.fromkeys([*focus, *links["source"], *links["target"]]):
        about = gene_attributes(dataset, node) if node in dataset.genes.index else {}
        role = "predicted" if node in predicted else "regulator" if node in regulators else "known"
        graph.add_node(node, **about, **present(operon=operons.get(node)))
        graph.nodes[node]["role"] = "focus" if node in focus else role
        if node in regulators:
            graph.nodes[node].update(name=regulators[node], regulator=regulators[node])
    for link in links.itertuples():
        graph.add_edge(link.source, link.target, **_link_attributes(link))
    return graph


def _link_attributes(link: Any) -> dict[str, Any]:
    if link.known:
        return {"kind": _KINDS[link.sign], "status": "known"}
    return present(
        kind=_KINDS[link.sign],
        status="predicted",
        rank=int(link.rank),
        score=link.score,
        probability=link.probability,
        shares_operon=bool(link.shares_operon),
    )


def _most_telling(links: pd.DataFrame, placed: Sequence[str], regulators: set[str]) -> list[str]:
    """The nodes that `links` reach beyond those `placed`, in the order in which to show them.

    Each regulator's candidates and known targets take turns. Of the known targets, those that
    join parts of the network come first, and a second gene of an operon comes last.
    """
    upstream = links.loc[links["target"].isin(placed)].sort_values("rank", kind="stable")["source"]
    times_reached = Counter(links["target"])
    known = links[links["known"] == 1]
    known = known.assign(
        repeated=known.duplicated(["source", "operon"]) & (known["operon"] != ""),
        reached=-np.array([times_reached[target] for target in known["target"]], int),
        plain=~known["target"].isin(regulators),
    ).sort_values(["repeated", "reached", "plain"], kind="stable")
    both = pd.concat([links[links["known"] == 0].sort_values("rank", kind="stable"), known])
    turn = both.groupby(["source", "known"]).cumcount().to_numpy()
    ordered = [*upstream, *both["target"].iloc[np.argsort(turn, kind="stable")]]
    taken = set(placed)
    return [node for node in dict.fromkeys(ordered) if node not in taken]
