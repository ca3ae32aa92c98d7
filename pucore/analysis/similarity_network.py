"""Genes joined by what makes them alike: alignments, interactions, expression and embeddings."""

from collections.abc import Iterable, Iterator, Sequence

import networkx as nx
import numpy as np
import pandas as pd

from pucore.analysis.graph import MOST_ADDED, Role, gene_attributes, new_graph, present
from pucore.analysis.modules import Modules
from pucore.auto.evidence import evidence
from pucore.datasets.dataset import Dataset
from pucore.parallel import blocks
from pucore.sources.base import DataSource, nearest
from pucore.sources.registry import available_sources, chosen_sources, sources_of
from pucore.tasks.method import OF_CANDIDATES
from pucore.tasks.ranking import Ranking

#: A family in which all align with all would be a hairball, so a gene keeps its best few links.
LINKS_A_GENE = 2


def class_graph(
    result: Ranking, candidates: np.ndarray, cap: int | None = None, expanded: Sequence[str] = ()
) -> nx.Graph:
    """A term's or list's known genes and the `candidates`, in `cap` nodes at most.

    Known links are observations. A predicted link joins a candidate to a known gene that the
    model counts among its strongest reasons. Each `expanded` gene adds its nearest neighbours.
    """
    task, dataset = result.task, result.task.dataset
    sources = _by_directness(dataset, result.settings.source_weights(task))
    known = result.order[task.positive[result.order]]
    wanted = [*candidates, *known]
    candidates = candidates[: cap and max(cap // 2, cap - len(known))]
    reasons = [
        (row, reason)
        for row in (candidates if result.has_evidence else ())
        for reason in evidence(result, row, LINKS_A_GENE).itertuples()
        if reason.row != row and reason.source not in OF_CANDIDATES
    ]
    partners = [reason.row for _, reason in reasons] or [
        other for _, other, _ in _closest(sources, candidates, known, LINKS_A_GENE)
    ]
    rows = list(dict.fromkeys([*candidates, *partners, *known]))[:cap]
    roles: dict[Role, str] = {
        "known": "Listed gene" if task.kind == "list" else "Known gene",
        "predicted": "Candidate",
        "other": "Neighbour",
    }
    graph = new_graph(dataset, f"Network of {task.title}", roles, directed=False)
    for row in rows:
        _add_gene(graph, dataset, row, "known" if task.positive[row] else "predicted")
    _link_nearest(graph, dataset, sources, np.array(rows))
    ids = dataset.genes.index
    for row, reason in reasons:
        if reason.gene in graph and not graph.has_edge(ids[row], reason.gene):
            kind = sources_of(dataset)[reason.source].kind
            graph.add_edge(
                ids[row], reason.gene, kind=kind, status="predicted", evidence=reason.detail
            )
    uncapped = nx.empty_graph(ids[wanted])
    for step, gene in enumerate(expanded, 1):
        if gene in uncapped:
            _add_gene(graph, dataset, dataset.rows([gene])[0], "predicted", step)
        _expand(graph, dataset, sources, gene, step)
        _expand(uncapped, dataset, sources, gene, step)
    _add_scores(graph, result)
    graph.graph["left_out"] = dataset.genes["name"][
        [n for n in uncapped if n not in graph]
    ].to_dict()
    return graph


def module_graph(modules: Modules, cap: int | None = None) -> nx.Graph:
    """A list's genes around their modules, with the observed links. All parts share the `cap`."""
    dataset, table = modules.task.dataset, modules.table()
    turns = table.groupby("module").cumcount().to_numpy()
    drawn = table.iloc[np.argsort(turns, kind="stable")[:cap]]
    roles: dict[Role, str] = {"focus": "Module", "known": "In a module", "other": "In none"}
    graph = new_graph(dataset, f"Modules of {modules.task.title}", roles, directed=False)
    for number, name in modules.names.items():
        hub = {"name": f"Module {number}", "description": name, "role": "focus"}
        graph.add_node(f"module {number}", **hub)
    for row, gene, number, fit in drawn[["gene", "module", "fit"]].itertuples():
        _add_gene(graph, dataset, row, "known" if number else "other")
        graph.nodes[gene]["module"] = number
        if number:
            graph.add_edge(gene, f"module {number}", kind="member", status="known", evidence=fit)
    sources = _by_directness(
        dataset, (name for name in modules.sources if name not in OF_CANDIDATES)
    )
    _link_nearest(graph, dataset, sources, drawn.index.to_numpy())
    graph.graph["left_out"] = table.drop(drawn.index).set_index("gene")["name"].to_dict()
    return graph


def gene_graph(dataset: Dataset, gene: str, expanded: Sequence[str] = ()) -> nx.Graph:
    """One gene and its nearest neighbours in each source."""
    title = f"Neighbours of {dataset.genes.at[gene, 'name']}"
    graph = new_graph(dataset, title, {"focus": "This gene", "other": "Neighbour"}, directed=False)
    sources = _by_directness(dataset, available_sources(dataset))
    _add_gene(graph, dataset, dataset.rows([gene])[0], "focus")
    _expand(graph, dataset, sources, gene, 0)
    _link_nearest(graph, dataset, sources, dataset.rows(list(graph)))
    for step, other in enumerate(expanded, 1):
        _expand(graph, dataset, sources, other, step)
    return graph


def neighbour_table(dataset: Dataset, gene: str, count: int = 10) -> pd.DataFrame:
    """The `count` nearest genes in each source, with what was observed."""
    rows = dataset.rows([gene])
    found = [
        {"source": source.name, "evidence": source.describe(rows[0], other)}
        | {"papers": source.papers(rows[0], other)}
        | gene_attributes(dataset, dataset.genes.index[other])
        for source in _by_directness(dataset, available_sources(dataset))
        for other in nearest(source.neighbours(rows)[0], count)
    ]
    return pd.DataFrame(
        found, columns=["gene", "name", "source", "evidence", "papers", "description"]
    )


def _by_directness(dataset: Dataset, names: Iterable[str]) -> list[DataSource]:
    return sorted(chosen_sources(dataset, names), key=lambda source: -source.directness)


def _add_gene(graph: nx.Graph, dataset: Dataset, row: int, role: Role, step: int = 0) -> None:
    gene = dataset.genes.index[row]
    if gene not in graph:
        graph.add_node(gene, **gene_attributes(dataset, gene), role=role, step=step)


def _add_scores(graph: nx.Graph, result: Ranking) -> None:
    scores, shares = result.scores, result.scores.shares()
    for gene, row in zip(graph, result.task.dataset.rows(list(graph)), strict=True):
        node = graph.nodes[gene]
        node["score"] = float(scores.score[row])
        if result.task.positive[row]:
            node["role"] = "known"
        else:
            node["above_cut"] = bool(scores.predicted[row])
            node.update(present(**{name: float(values[row]) for name, values in shares.items()}))
            node.update(present(horizon=scores.horizon))


def _link_nearest(
    graph: nx.Graph, dataset: Dataset, sources: list[DataSource], rows: np.ndarray
) -> None:
    for link in _closest(sources, rows, rows, LINKS_A_GENE):
        _link(graph, dataset, *link)


def _expand(
    graph: nx.Graph, dataset: Dataset, sources: list[DataSource], gene: str, step: int
) -> None:
    if gene not in graph:
        return
    everywhere = np.arange(len(dataset))
    for row, other, seen in _closest(sources, dataset.rows([gene]), everywhere, MOST_ADDED):
        _add_gene(graph, dataset, other, "other", step)
        _link(graph, dataset, row, other, seen)


def _closest(
    sources: list[DataSource], rows: np.ndarray, among: np.ndarray, count: int
) -> Iterator[tuple[int, int, list[DataSource]]]:
    """Each of `rows` with its `count` closest `among` others, and the sources that join them."""
    for block in blocks(len(rows)):
        close = {source: source.neighbours(rows[block])[:, among] for source in sources}
        for at, row in enumerate(rows[block]):
            own = {source: values[at] for source, values in close.items()}
            for other in _taking_turns(own.values(), count):
                yield row, among[other], [source for source in sources if own[source][other]]


def _taking_turns(measures: Iterable[np.ndarray], count: int) -> list[int]:
    """The best by each measure, then the second best by each, and so on."""
    ranked = [pair for values in measures for pair in enumerate(nearest(values, count))]
    ranked.sort(key=lambda pair: pair[0])
    return list(dict.fromkeys(place for _, place in ranked))[:count]


def _link(
    graph: nx.Graph, dataset: Dataset, row: int, other: int, sources: list[DataSource]
) -> None:
    seen = "; ".join(source.describe(row, other) for source in sources)
    ends = dataset.genes.index[row], dataset.genes.index[other]
    graph.add_edge(*ends, kind=sources[0].kind, status="known", evidence=seen)
