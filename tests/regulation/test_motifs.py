from itertools import combinations, permutations

import networkx as nx
import numpy as np
import pytest

from pucore import InputError
from pucore.regulation.links import regulator_labels
from pucore.regulation.motifs import census_against_rewired, known_graph, motif_negatives, rewired
from pucore.regulation.triads import TRIADS, absent_links, triad_census
from pucore.tasks.parameters import TRIAD_CODES


def random_graph(seed, size=13):
    """From sparse to dense with the seed, self-links included."""
    return np.random.default_rng(seed).random((size, size)) < 0.1 * seed


def without_loops(graph):
    return graph & ~np.eye(len(graph), dtype=bool)


@pytest.mark.parametrize("seed", range(7))
def test_census_equals_that_of_networkx(seed):
    graph = random_graph(seed, 25)
    expected = nx.triadic_census(nx.DiGraph(without_loops(graph)))
    assert triad_census(graph).to_dict() == {n: expected[code] for n, code in TRIAD_CODES.items()}


@pytest.mark.parametrize("seed", [1, 3, 5])
def test_absent_links_equal_a_visit_of_every_three_nodes(seed):
    graph = random_graph(seed)
    network = nx.DiGraph(without_loops(graph))
    expected = {code: np.zeros_like(graph) for code in nx.triadic_census(network)}
    for nodes in combinations(network, 3):
        for link in permutations(nodes, 2):
            expected[nx.triad_type(network.subgraph(nodes))][link] |= not graph[link]
    for name, code in TRIAD_CODES.items():
        assert (absent_links(graph, [name]) == expected[code]).all(), name
    both = absent_links(graph, ["chain", "feed-forward"], np.array([4, 2]))
    assert (both == (expected["021C"] | expected["030T"])[[4, 2]]).all()


def test_each_triad_is_drawn_as_what_it_is_called():
    for name, links in TRIADS.items():
        assert nx.triad_type(nx.DiGraph(links)) == TRIAD_CODES[name]
    assert sorted(dict(nx.DiGraph(TRIADS["fan-out"]).out_degree).values()) == [0, 0, 2]


def test_an_unknown_motif_suggests_a_near_one():
    with pytest.raises(InputError, match="'feed-forward'"):
        absent_links(random_graph(1), ["feedforward"])


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_rewiring_keeps_each_nodes_links_in_out_and_mutual(seed):
    graph = without_loops(random_graph(seed, 30))
    shuffled = rewired(graph, np.random.default_rng(0)).toarray()
    assert not shuffled.diagonal().any()
    for axis in (0, 1):
        assert (shuffled.sum(axis) == graph.sum(axis)).all()
    assert ((shuffled & shuffled.T).sum(0) == (graph & graph.T).sum(0)).all()
    assert (shuffled & graph).sum() < 0.65 * graph.sum()


def test_planted_feed_forward_loops_are_the_only_motif():
    graph = np.kron(np.eye(12), np.triu(np.ones((3, 3)), 1)).astype(bool)
    census = census_against_rewired(graph, networks=20)
    assert census.index[census["motif"]].tolist() == ["feed-forward"]
    assert census.at["feed-forward", "count"] == 12


def test_motif_negatives_are_absent_links_and_never_held_out_genes(toy):
    labels = regulator_labels(toy)
    positive = labels.positive.toarray()
    first, second = labels.classes.index.get_indexer(["Reg0", "Reg1"])
    positive[[25, 26], first] = True  # Reg0 now regulates Reg1's gene and one of its targets.
    labels = labels.with_positive(positive)
    assert triad_census(known_graph(toy, labels))["feed-forward"] == 1
    chosen = motif_negatives(toy, labels, ["feed-forward"])
    assert np.argwhere(chosen).tolist() == [[0, second]]
    assert not motif_negatives(toy, labels.hide_genes(np.arange(300) == 0), ["feed-forward"]).any()
