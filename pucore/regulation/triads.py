"""Three-node subnetworks of a directed graph: counting them, and the links that they lack.

A graph is a square array or sparse matrix, with `graph[source, target]` set for each link.
Self-links are ignored.
"""

from collections.abc import Iterable
from itertools import combinations_with_replacement, product
from typing import TypeAlias

import networkx as nx
import numpy as np
import pandas as pd
from scipy import sparse

from pucore.errors import check_name
from pucore.tasks.parameters import TRIAD_CODES

Graph: TypeAlias = np.ndarray | sparse.sparray

#: The links of each connected triad, on the nodes 0, 1 and 2.
TRIADS = {
    name: sorted(nx.convert_node_labels_to_integers(nx.triad_graph(code), ordering="sorted").edges)
    for name, code in TRIAD_CODES.items()
}

#: How one node stands to another, as two bits: it points there, and is pointed at from there.
_NONE, _OUT, _IN, _MUTUAL = range(4)
_LINKED = (_OUT, _IN, _MUTUAL)
_REVERSED = np.array([_NONE, _IN, _OUT, _MUTUAL])
_SOURCES_AT_ONCE = 128


def _triad_numbers() -> np.ndarray:
    """By how i stands to j, i to k and k to j: the triad's place in `TRIADS`, or -1."""
    places = {code: place for place, code in enumerate(TRIAD_CODES.values())}
    numbers = np.empty((4, 4, 4), int)
    for relations in product(range(4), repeat=3):
        triad = nx.empty_graph("ijk", nx.DiGraph)
        for pair, relation in zip(("ij", "ik", "kj"), relations, strict=True):
            if relation & _OUT:
                triad.add_edge(*pair)
            if relation & _IN:
                triad.add_edge(*reversed(pair))
        numbers[relations] = places.get(nx.triad_type(triad), -1)
    return numbers


_NUMBER = _triad_numbers()


def relations_of(graph: Graph) -> sparse.csr_array:
    """For each ordered pair: 1 for a link that way, 2 for the other way, 3 for both."""
    sources, targets = sparse.csr_array(graph).nonzero()
    apart = sources != targets
    entries = np.ones(apart.sum(), np.int8), (sources[apart], targets[apart])
    links = sparse.csr_array(entries, shape=graph.shape)
    return sparse.csr_array(_OUT * links + _IN * links.T)


def triad_census(graph: Graph) -> pd.Series:
    """How many sets of three nodes form each connected triad.

    networkx visits every triad, and one hub is in millions. Here the open ones are counted from
    the degrees, and only triangles are visited.
    """
    relations = relations_of(graph)
    counts = np.zeros(len(TRIADS), np.int64)
    degrees = {kind: (relations == kind).sum(axis=1) for kind in _LINKED}
    for one, other in combinations_with_replacement(_LINKED, 2):
        pairs = degrees[one] @ (degrees[other] - (one == other)) // (1 + (one == other))
        counts[_NUMBER[one, other, _NONE]] += pairs
    ij, ik, kj = _triangles(relations)
    np.add.at(counts, _NUMBER[ij, ik, kj], 1)
    for opened in (_NUMBER[_NONE, ik, kj], _NUMBER[ij, _NONE, kj], _NUMBER[ij, ik, _NONE]):
        np.add.at(counts, opened, -1)
    return pd.Series(counts, list(TRIADS))


def absent_links(
    graph: Graph, motifs: Iterable[str], sources: np.ndarray | None = None
) -> np.ndarray:
    """Mask of the links that some subnetwork matching one of `motifs` lacks.

    It has a row for each of `sources`, by default all nodes, and a column for each node.
    """
    wanted = np.isin(_NUMBER, [_place(name) for name in motifs])
    relations = relations_of(graph)
    nodes = np.arange(graph.shape[0]) if sources is None else sources
    starts = range(_SOURCES_AT_ONCE, len(nodes), _SOURCES_AT_ONCE)
    return np.vstack([_absent_from(relations, wanted, part) for part in np.split(nodes, starts)])


def _place(name: str) -> int:
    check_name(name, "motif", TRIADS)
    return list(TRIADS).index(name)


def _triangles(relations: sparse.csr_array) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For each triangle i, j, k: how i stands to j, i to k and k to j."""
    # With the hubs last, no node has many later neighbours.
    order = np.argsort(np.diff(relations.indptr), kind="stable")
    onward = sparse.triu(relations[order][:, order], format="coo")
    later = sparse.csr_array(onward)
    both = sparse.coo_array(later[onward.row].multiply(later[onward.col].astype(bool)))
    other = sparse.coo_array(later[onward.row].astype(bool).multiply(later[onward.col]))
    return onward.data[both.row], both.data, _REVERSED[other.data]


def _absent_from(relations: sparse.csr_array, wanted: np.ndarray, nodes: np.ndarray) -> np.ndarray:
    """For i in `nodes` and every j, counts the third nodes k by how i stands to k and k to j."""
    direct = relations[nodes].toarray()
    steps = {kind: (relations == kind).astype(np.int32) for kind in _LINKED}
    thirds = {(a, b): (steps[a][nodes] @ steps[b]).toarray() for a, b in product(_LINKED, repeat=2)}
    for kind in _LINKED:
        only_i = steps[kind][nodes].sum(axis=1)[:, None] - (direct == kind)
        only_j = steps[kind].sum(axis=0) - (direct == kind)
        thirds[kind, _NONE] = only_i - sum(thirds[kind, other] for other in _LINKED)
        thirds[_NONE, kind] = only_j - sum(thirds[other, kind] for other in _LINKED)
    matched = np.zeros(direct.shape, bool)
    for (ik, kj), count in thirds.items():
        matched |= wanted[:, ik, kj][direct] & (count > 0)
    matched[np.arange(len(nodes)), nodes] = False
    return matched & (direct & _OUT == 0)
