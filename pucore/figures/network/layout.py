"""Where each node goes. The same graph always gets the same places, and no two labels overlap."""

import textwrap
from collections import defaultdict
from itertools import pairwise

import networkx as nx
import numpy as np
import scipy

Places = dict[str, tuple[float, float]]

#: In pixels, for the font of the figure.
_LETTER, _PADDING, _LINE = 8, 16, 17
_LONGEST_NAME = 12
_GOLDEN_ANGLE = np.pi * (3 - np.sqrt(5))
#: Spare seats leave gaps between clusters, and room around hubs.
_SEATS_A_NODE = 1.5
_SEAT_SPACING = 29
_CENTRE = 0
_ROW_WIDTH = 1000


def label(node: dict) -> str:
    """A node's name as drawn: a term's is wrapped, and any other is cut short."""
    name = node["name"]
    if "term" in node:
        return textwrap.fill(name, 19, max_lines=4, break_long_words=False, placeholder="…")
    name = " ".join(name.split())
    return name if len(name) <= _LONGEST_NAME else f"{name[: _LONGEST_NAME - 1]}…"


def places(graph: nx.Graph) -> Places:
    """In rows if the nodes have a `layer`, else with linked nodes near each other."""
    if not graph:
        return {}
    return _in_layers(graph) if nx.get_node_attributes(graph, "layer") else _seated(graph)


def _seated(graph: nx.Graph) -> Places:
    """Each node takes the free seat nearest to where forces would put it.

    The seats follow a sunflower's spiral: evenly spaced, hardly ever three in a line, and with
    more always to be had at the rim, so expanding a node moves none that is already there.
    """
    steps = defaultdict(list)
    for node, step in sorted(graph.nodes(data="step", default=0)):
        steps[step].append(node)
    seat_of: dict[str, int] = {}
    for _, nodes in sorted(steps.items()):
        number = np.arange(int((len(seat_of) + len(nodes)) * _SEATS_A_NODE) + 12)
        turn = number * _GOLDEN_ANGLE
        seats = np.sqrt(number + 0.5)[:, None] * np.column_stack([np.cos(turn), np.sin(turn)])
        if seat_of:
            wishes = [_beside(graph, node, seat_of, seats) for node in nodes]
        else:
            wishes = list(_relaxed(graph.subgraph(nodes), nodes) * np.sqrt(len(seats)))
        free = np.setdiff1d(number, list(seat_of.values()))
        _, chosen = scipy.optimize.linear_sum_assignment(
            scipy.spatial.distance.cdist(wishes, seats[free], "sqeuclidean")
        )
        seat_of |= dict(zip(nodes, free[chosen], strict=True))
    widest = max(_size(graph.nodes[node])[0] for node in steps[min(steps)])
    scale = _SEAT_SPACING * np.array([max(1.45, widest / 42), 1])
    return {node: tuple((seats[seat] * scale).round().tolist()) for node, seat in seat_of.items()}


def _beside(graph: nx.Graph, node: str, seat_of: dict[str, int], seats: np.ndarray) -> np.ndarray:
    """Just outside the seated nodes that it is linked to."""
    anchors = [seat_of[other] for other in nx.all_neighbors(graph, node) if other in seat_of]
    return 1.4 * seats[anchors or [0]].mean(axis=0)


def _relaxed(graph: nx.Graph, nodes: list[str]) -> np.ndarray:
    """A force-directed layout, spread over the unit disc with its long axis across."""
    if len(nodes) < 3:
        return np.array([[-0.4, 0], [0.4, 0]])[: len(nodes)]
    directed = graph.is_directed()
    springs = nx.empty_graph(nodes)
    for a, b in sorted(graph.edges):
        # Shared targets pull weakly, or they would draw their regulators into one knot.
        springs.add_edge(a, b, weight=min(graph.degree[a], graph.degree[b]) ** (-2.0 * directed))

    def likeness(node: str) -> tuple:
        return sorted(graph.pred[node]) if directed else [], graph.nodes[node]["role"]

    # A hub's leaves start sorted, and weak springs keep like beside like.
    ordered = sorted(nodes, key=lambda node: (likeness(node), graph.nodes[node].get("operon", "")))
    alike = [(a, b) for a, b in pairwise(ordered) if directed and likeness(a) == likeness(b)]
    springs.add_edges_from([pair for pair in alike if not springs.has_edge(*pair)], weight=0.15)
    # More of them, to an unseen centre, keep unlinked parts from drifting off.
    springs.add_edges_from(((_CENTRE, node) for node in nodes), weight=0.04)
    start = nx.circular_layout(ordered) | {_CENTRE: np.zeros(2)}
    found = nx.spring_layout(springs, pos=start, iterations=200, seed=0)
    points = np.array([found[node] for node in nodes])
    axes, spreads, _ = np.linalg.svd(points - points.mean(axis=0), full_matrices=False)
    points = axes * np.sqrt(spreads / spreads[0])
    return points * 0.75 / np.sqrt((points**2).sum(axis=1).mean())


def _in_layers(graph: nx.DiGraph) -> Places:
    """Layer 1 on top. A node goes near the mean of its neighbours, and long layers are folded."""
    layers = defaultdict(list)
    for node, layer in sorted(graph.nodes(data="layer"), key=lambda pair: pair[::-1]):
        layers[layer].append(node)
    width, height = np.max([_size(about) for _, about in graph.nodes(data=True)], axis=0) + 14
    across = dict.fromkeys(graph, 0.0)
    found: Places = {}
    for _ in range(4):
        top = 0.0
        for layer, nodes in layers.items():
            nodes.sort(key=lambda n: np.mean([across[m] for m in (n, *nx.all_neighbors(graph, n))]))
            rows = int(np.ceil(len(nodes) * width / _ROW_WIDTH))
            pitch = min(_ROW_WIDTH / len(nodes), width + 110)
            # Nodes in one column would hide the links that pass through them.
            shift = layer**2 % 7 * 12
            for at, node in enumerate(nodes):
                across[node] = (at - (len(nodes) - 1) / 2) * pitch + shift
                found[node] = (round(across[node]), round(top + at % rows * height))
            top += rows * height + 24
    return found


def _size(node: dict) -> tuple[int, int]:
    lines = label(node).split("\n")
    letter = _LETTER - ("term" in node)  # Terms are in lower case.
    return letter * max(map(len, lines)) + _PADDING, _LINE * len(lines) + 8
