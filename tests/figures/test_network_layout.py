import os
import subprocess
import sys
from itertools import combinations

import networkx as nx
import pytest

from pucore.figures.network.layout import places


def named(graph, name="YAL{:03d}C"):
    graph = nx.relabel_nodes(graph, name.format)
    for node, about in graph.nodes(data=True):
        about.update(name=node, role="known")
    return graph


def layered():
    graph = named(nx.gn_graph(60, seed=1).reverse())
    for layer, nodes in enumerate(nx.topological_generations(graph), 1):
        nx.set_node_attributes(graph, dict.fromkeys(nodes, layer), "layer")
    return graph


@pytest.mark.parametrize(
    "graph",
    [
        *(named(nx.empty_graph(size)) for size in (1, 2, 7)),
        named(nx.star_graph(50)),
        named(nx.complete_graph(12), "a very long name {}"),
        named(nx.gnm_random_graph(40, 30, seed=0)),
        layered(),
    ],
)
def test_no_two_labels_overlap(graph):
    found = places(graph)
    width = 8 * min(12, max(map(len, graph))) + 10
    assert set(found) == set(graph)
    for (x, y), (u, v) in combinations(found.values(), 2):
        assert abs(x - u) >= width or abs(y - v) >= 22


def test_a_regulator_lies_above_what_it_controls():
    graph = layered()
    found = places(graph)
    assert all(found[a][1] < found[b][1] for a, b in graph.edges)


def test_a_hub_sits_among_its_leaves():
    graph = named(nx.relabel_nodes(nx.star_graph(40), {0: 99}))
    found = places(graph)
    assert min(found, key=lambda node: abs(complex(*found[node]))) == "YAL099C"


def test_expanding_moves_no_node():
    graph = named(nx.gnm_random_graph(25, 35, seed=2))
    before = places(graph)
    for number in range(10):
        graph.add_node(f"a newcomer {number}", name=f"a newcomer {number}", role="other", step=1)
        graph.add_edge("YAL003C", f"a newcomer {number}")
    after = places(graph)
    assert before.items() <= after.items()
    assert len(set(after.values())) == 35


def test_another_process_gives_the_same_layout():
    graph = "named(nx.gnm_random_graph(12, 14, seed=3))"
    code = (
        f"from tests.figures.test_network_layout import *; print(sorted(places({graph}).items()))"
    )
    environment = os.environ | {"PYTHONHASHSEED": "1"}
    printed = subprocess.check_output([sys.executable, "-c", code], env=environment, text=True)
    assert printed.strip() == str(sorted(places(eval(graph)).items()))
