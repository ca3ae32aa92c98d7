"""Regulators and their known and predicted targets, as one table of links and as a network."""

from collections import Counter
from collections.abc import Container, Iterable, Sequence
from typing import Any

import networkx as nx
import numpy as np
import pandas as pd

from pucore.analysis.graph import MOST_ADDED, Role, gene_attributes, new_graph, present
from pucore.datasets.dataset import Dataset
from pucore.datasets.labels import Labels
from pucore.regulation.links import known_signs
from pucore.regulation.predict import likely_signs
from pucore.regulation.regulators import regulator_rows
from pucore.sources.positions import operon_names
from pucore.tasks.method import SHARES, strength_of
from pucore.tasks.ranking import Ranking
from pucore.wording import examples

_ROLES: dict[Role, str] = {
    "focus": "Chosen",
    "regulator": "Other regulator",
    "known": "Known target",
    "predicted": "Predicted target",
}
_KINDS = {1: "activates", -1: "represses", 0: "regulates"}


def regulator_ids(dataset: Dataset) -> dict[str, str]:
    """Each regulator's node. It is its gene, where the two stand only for each other."""
    ids = dataset.genes.index
    own = {name: ids[rows[0]] for name, rows in regulator_rows(dataset).items() if len(rows) == 1}
    claims = Counter([*own.values(), *(n for n in regulator_rows(dataset) if own.get(n) != n)])
    sole = {name: gene for name, gene in own.items() if claims[gene] == 1}
    return {name: sole.get(name, name) for name in regulator_rows(dataset)}


def link_table(
    dataset: Dataset, labels: Labels, candidates: Iterable[tuple[Ranking, np.ndarray]]
) -> pd.DataFrame:
    """All links known to `labels`, then for each result those to the genes in the rows given.

    A row has `regulator`, its node `source`, the gene `target`, its `operon`, `known` and `sign`. A
    predicted link also has `rank`, `score`, the `SHARES` (NaN where there are none), the
    probability's `horizon`, `predicted` (above the method's own cut) and `shares_operon`.
    """
    rows, columns = labels.positive.nonzero()
    known = {
        "regulator": labels.classes.index[columns],
        "row": rows,
        "known": 1,
        "sign": known_signs(dataset, labels).toarray()[rows, columns],
        **{"rank": 0, "predicted": 0, "shares_operon": 0},
        **dict.fromkeys(("score", *SHARES), np.nan),
        "horizon": "",
    }
    predicted = (_predicted(result, rows) for result, rows in candidates)
    links = pd.concat([pd.DataFrame(known), *predicted], ignore_index=True)
    rows = links.pop("row").to_numpy()
    return links.assign(
        source=links["regulator"].map(regulator_ids(dataset)),
        target=dataset.genes.index[rows],
        operon=operon_names(dataset)[rows],
    )


def within_cut(
    links: pd.DataFrame, top: int, least: float | None, operon_mates: bool = True
) -> pd.DataFrame:
    """The known links, and each regulator's `top` candidates that reach `least`.

    That is in probability, or else in match. If `least` is None, those above the method's own cut.
    """
    known, guesses = links[links["known"] == 1], links[links["known"] == 0]
    if least is None:
        guesses = guesses[guesses["predicted"] == 1]
    elif least > 0:
        guesses = guesses[strength_of(guesses) >= least]
    if not operon_mates:
        guesses = guesses[guesses["shares_operon"] == 0]
    return pd.concat([known, guesses.groupby("regulator").head(top)])


def _predicted(result: Ranking, rows: np.ndarray) -> pd.DataFrame:
    task, scores = result.task, result.scores
    return pd.DataFrame(
        {
            "regulator": task.key,
            "row": rows,
            "known": 0,
            "sign": likely_signs(task, rows),
            "rank": result.ranks[rows],
            "score": scores.score[rows],
            **{name: values[rows] for name, values in scores.shares().items()},
            "horizon": scores.horizon,
            "predicted": scores.predicted[rows].astype(int),
            "shares_operon": task.operon_mates[rows].astype(int),
        }
    )


def regulatory_graph(
    dataset: Dataset,
    links: pd.DataFrame,
    regulators: Sequence[str],
    cap: int | None = None,
    expanded: Sequence[str] = (),
    genes: Sequence[str] = (),
) -> nx.DiGraph:
    """The `regulators` with their targets, and `genes` with their links, in `cap` nodes at most.

    `links` is a `link_table`. Each `expanded` node adds to the cap some
    of its regulators and targets. Without a cap it adds them all.
    """
    nodes = regulator_ids(dataset)
    focus = list(dict.fromkeys([*(nodes[name] for name in regulators), *genes]))
    near = links["source"].isin(focus) | links["target"].isin(genes)
    nearest = _most_telling(links[near], focus, set(nodes.values()))

    def reached(cap: int | None, left_out: Container[str] = ()) -> tuple[dict[str, int], pd.Series]:
        """Each node with the expansion that added it, and a mask of the links followed."""
        steps, chosen = dict.fromkeys([*focus, *nearest][: cap and max(cap, len(focus))], 0), near
        for step, node in enumerate(expanded, 1):
            if node in steps or node in left_out:
                steps.setdefault(node, step)
                own = (links["source"] == node) | (links["target"] == node)
                added = _most_telling(links[own], list(steps), set(nodes.values()))
                steps |= dict.fromkeys(added[: cap and MOST_ADDED], step)
                chosen = chosen | own
        return steps, chosen

    whole = reached(None)[0]
    steps, chosen = reached(cap, whole)
    shown = links[chosen & links["source"].isin(steps) & links["target"].isin(steps)]
    names = [*regulators, *dataset.genes["name"][list(genes)]]
    graph = graph_of_links(dataset, shown, f"Regulation around {examples(names, 8)}", focus)
    nx.set_node_attributes(graph, steps, "step")
    left_out = [node for node in whole if node not in steps]
    called = dataset.genes["name"].reindex(left_out).to_dict()
    graph.graph["left_out"] = called | {n: name for name, n in nodes.items() if n in called}
    return graph


def graph_of_links(
    dataset: Dataset, links: pd.DataFrame, title: str, focus: Iterable[str] = ()
) -> nx.DiGraph:
    """All of `links`, and the `focus` nodes even if they have none."""
    graph = new_graph(dataset, title, _ROLES)
    focus = list(focus)
    regulators = {node: name for name, node in regulator_ids(dataset).items()}
    predicted = set(links.loc[links["known"] == 0, "target"])
    above_cut = set(links.loc[links["predicted"] == 1, "target"])
    operons = dict(dataset.table("operons")[["gene", "operon"]].to_numpy())
    for node in dict.fromkeys([*focus, *links["source"], *links["target"]]):
        about = gene_attributes(dataset, node) if node in dataset.genes.index else {}
        role = "predicted" if node in predicted else "regulator" if node in regulators else "known"
        graph.add_node(node, **about, **present(operon=operons.get(node)))
        graph.nodes[node]["role"] = "focus" if node in focus else role
        if node in predicted:
            graph.nodes[node]["above_cut"] = node in above_cut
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
        **{name: getattr(link, name) for name in SHARES},
        horizon=link.horizon,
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
