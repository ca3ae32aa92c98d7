"""Network motifs: the triads that rewiring makes rarer, and the negatives that they suggest.

The negatives follow Cerulo et al. 2010.
"""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy import sparse

from pucore import progress
from pucore.cache.decorator import cached
from pucore.datasets.catalogue import DatasetLike, load
from pucore.datasets.dataset import Dataset
from pucore.datasets.labels import Labels
from pucore.regulation.links import unlabeled_pairs
from pucore.regulation.regulators import regulator_nodes
from pucore.regulation.triads import Graph, absent_links, relations_of, triad_census

NETWORKS = 50
#: A motif lies this many standard deviations above the rewired networks, and occurs this often.
LEAST_Z, LEAST_COUNT = 2.0, 3
_SWEEPS = 20


def known_graph(dataset: Dataset, labels: Labels) -> sparse.csr_array:
    """The links in `labels`, between the nodes of `regulator_nodes`."""
    nodes = regulator_nodes(dataset)
    genes, regulators = labels.positive.nonzero()
    size = max(len(dataset), nodes.max() + 1)
    entries = np.ones(len(genes), bool), (nodes[regulators], genes)
    return sparse.csr_array(entries, shape=(size, size))


@cached(keep=16)
def motif_census(dataset: Dataset, labels: Labels, seed: int = 0) -> pd.DataFrame:
    """`census_against_rewired` of the links in `labels`."""
    return census_against_rewired(known_graph(dataset, labels), seed)


def over_represented(dataset: Dataset, labels: Labels, seed: int = 0) -> list[str]:
    census = motif_census(dataset, labels, seed)
    return census.index[census["motif"]].tolist()


def motif_negatives(
    dataset: DatasetLike,
    labels: Labels,
    motifs: Sequence[str] | None = None,
    seed: int = 0,
) -> np.ndarray:
    """Genes by regulators: the links that some subnetwork matching one of `motifs` lacks.

    By default the motifs are the over-represented triads. Held-out genes are never chosen.
    """
    dataset = load(dataset)
    chosen = over_represented(dataset, labels, seed) if motifs is None else motifs
    absent = absent_links(known_graph(dataset, labels), chosen, regulator_nodes(dataset))
    return absent.T[: len(dataset)] & unlabeled_pairs(labels)


def census_against_rewired(graph: Graph, seed: int = 0, networks: int = NETWORKS) -> pd.DataFrame:
    """By triad: its `count`, the `expected` count and `spread` by chance, `z`, and `motif`."""
    rng = np.random.default_rng(seed)
    by_chance = []
    for done in range(networks):
        progress.report("Counting triads in rewired networks", done, networks)
        by_chance.append(triad_census(rewired(graph, rng)))
    count, chance = triad_census(graph), pd.DataFrame(by_chance)
    expected, spread = chance.mean(), chance.std()
    # A triad that no rewired network has would otherwise be infinitely surprising.
    z = (count - expected) / spread.clip(lower=networks**-0.5)
    motif = (z >= LEAST_Z) & (count >= LEAST_COUNT)
    return pd.DataFrame(
        {"count": count, "expected": expected, "spread": spread, "z": z, "motif": motif}
    )


def rewired(graph: Graph, rng: np.random.Generator) -> sparse.csr_array:
    """A random graph in which each node keeps its incoming, outgoing and mutual link counts.

    Milo et al. 2002. Pairs of links swap their targets, half of all links at a time.
    """
    relations = sparse.triu(relations_of(graph), format="coo")
    ends = np.column_stack([relations.row, relations.col]).astype(np.int64)
    ends[relations.data == 2] = ends[relations.data == 2, ::-1]
    mutual = relations.data == 3
    for _ in range(_SWEEPS):
        ends[mutual] = rng.permuted(ends[mutual], axis=1)
        for kind in (mutual, ~mutual):
            _swap_targets(ends, rng.permutation(np.flatnonzero(kind)), graph.shape[0])
    sources, targets = np.vstack([ends, ends[mutual, ::-1]]).T
    return sparse.csr_array((np.ones(len(sources), bool), (sources, targets)), shape=graph.shape)


def _swap_targets(ends: np.ndarray, links: np.ndarray, node_count: int) -> None:
    """Swap within each pair of `links`, unless that would join two nodes twice or one to itself."""
    pairs = links[: len(links) // 2 * 2].reshape(-1, 2)
    sources, targets = ends[pairs, 0], ends[pairs[:, ::-1], 1]
    one, other = np.r_[sources.ravel(), ends[:, 0]], np.r_[targets.ravel(), ends[:, 1]]
    joined = pd.Index(np.minimum(one, other) * node_count + np.maximum(one, other))
    clash = joined.duplicated(keep=False)[: pairs.size].reshape(-1, 2) | (sources == targets)
    allowed = ~clash.any(axis=1)
    ends[pairs[allowed], 1] = targets[allowed]
