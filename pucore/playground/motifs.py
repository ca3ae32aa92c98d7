"""A small simulated regulatory network, and the negatives that its motifs suggest."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import networkx as nx
import numpy as np

from pucore.learners.contamination import contamination
from pucore.playground.setup import Setup
from pucore.regulation.triads import absent_links
from pucore.tasks.parameters import TRIAD_CODES
from pucore.wording import count

GENES = "ABCDEFGHI"
#: The triads without a two-way link, which are the ones that this network can hold.
MOTIFS = ("feed-forward", "chain", "fan-out", "fan-in")
_LOOPS_A_GENE = 2


@dataclass(frozen=True, eq=False)
class Network:
    """Square masks, with a row for each regulating gene and a column for each target."""

    truth: np.ndarray
    known: np.ndarray

    @property
    def hidden(self) -> np.ndarray:
        return self.truth & ~self.known

    @property
    def unlabeled(self) -> np.ndarray:
        return ~self.known & ~np.eye(len(GENES), dtype=bool)

    def negatives(self, motifs: Sequence[str]) -> np.ndarray:
        return absent_links(self.known, motifs)


@dataclass(frozen=True, eq=False)
class NetworkScene:
    network: Network
    step: str
    label: str
    title: str
    sentence: str
    #: The negatives so far, and those of them to draw as arrows.
    negatives: np.ndarray
    drawn: np.ndarray
    triad: tuple[int, ...] = ()


def simulate_network(setup: Setup) -> Network:
    """Feed-forward loops planted down the alphabet, with some of their links then hidden."""
    rng, truth = np.random.default_rng(setup.seed), np.zeros((len(GENES),) * 2, bool)
    deals = [rng.permutation(len(GENES)) for _ in range(_LOOPS_A_GENE)]
    for top, middle, bottom in np.sort(np.reshape(deals, (-1, 3))):
        truth[[top, top, middle], [middle, bottom, bottom]] = True
    links = rng.permutation(np.flatnonzero(truth))
    known = np.zeros_like(truth)
    known.flat[links[: round(len(links) * setup.known_links / 100)]] = True
    return Network(truth, known)


def motif_steps(setup: Setup) -> list[NetworkScene]:
    """The known links, each subnetwork that matches a motif, and then all the negatives."""
    network = simulate_network(setup)
    so_far = np.zeros_like(network.known)
    opening = (
        f"Here an example is a pair of genes. {network.known.sum()} links are known, and the other "
        f"{network.unlabeled.sum()} pairs are unlabeled. They hide "
        f"{count(network.hidden.sum(), 'real link')}."
    )
    scenes = [NetworkScene(network, "links", "Links", "The known links", opening, so_far, so_far)]
    for number, (triad, motif) in enumerate(_matches(network.known, setup.motifs), 1):
        inside = np.isin(np.arange(len(GENES)), triad)
        absent = network.unlabeled & np.outer(inside, inside)
        so_far = so_far | absent
        names = "{}, {} and {}".format(*(GENES[gene] for gene in triad))
        sentence = (
            f"{names} form a {motif} motif, so the {absent.sum()} links that it lacks are taken as "
            f"negatives. {_mistakes(network, absent)}"
        )
        title = _scored(f"{names}: {motif}", network, so_far)
        step = str(number)
        scenes.append(NetworkScene(network, step, step, title, sentence, so_far, absent, triad))

    chosen = network.negatives(setup.motifs)
    closing = (
        f"{count(len(scenes) - 1, 'matching subnetwork')} in all, with {chosen.sum()} of the "
        f"{network.unlabeled.sum()} unlabeled pairs taken as negatives. "
        f"{_mistakes(network, chosen)}"
    )
    title = _scored("All motif negatives", network, chosen)
    return [*scenes, NetworkScene(network, "all", "All", title, closing, chosen, chosen)]


def _matches(known: np.ndarray, motifs: Sequence[str]) -> list[tuple[tuple[int, ...], str]]:
    graph, named = nx.DiGraph(known), {TRIAD_CODES[motif]: motif for motif in motifs}
    triads = combinations(range(len(GENES)), 3)
    codes = {triad: nx.triad_type(nx.DiGraph(graph.subgraph(triad))) for triad in triads}
    return [(triad, named[code]) for triad, code in codes.items() if code in named]


def _mistakes(network: Network, negatives: np.ndarray) -> str:
    wrong = [f"{GENES[a]} → {GENES[b]}" for a, b in np.argwhere(negatives & network.hidden)]
    return f"That is wrong for {', '.join(wrong)}." if wrong else "None of them is a hidden link."


def _scored(name: str, network: Network, negatives: np.ndarray) -> str:
    if not network.hidden.any():
        return name
    return f"{name} · contamination {contamination(negatives, network.hidden):.0%}"
