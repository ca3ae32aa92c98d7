"""Related proteins: paralogues, close ones, and near-identical copies."""

import numpy as np
from scipy import sparse

from pucore.cache.decorator import cached
from pucore.datasets.dataset import Dataset
from pucore.sources.sequence import SequenceHits

#: An alignment's score as a share of the shorter protein's with itself, and of the longer's.
_OF_SHORTER, _OF_LONGER = 0.88, 0.1
#: The share of the longer's at which one paralogue may well stand in for the other.
_CLOSE = 0.35
PARALOGUE_EVALUE = 1e-10


def copy_groups(dataset: Dataset) -> np.ndarray:
    """Return a number for each gene, which its copies share. A fragment counts as a copy."""
    return _groups(dataset.only("hits")) if dataset.has("hits") else np.arange(len(dataset))


@cached(keep=4)
def paralogues(dataset: Dataset, least_share: float = 0) -> sparse.csr_array:
    """Return genes by genes, with 1 for two that align surely. Without proteins there are none."""
    if not dataset.has("hits"):
        return sparse.csr_array((len(dataset), len(dataset)), dtype=np.float32)
    source = SequenceHits(dataset, SequenceHits.kind)
    hits, own = source.hits_within(PARALOGUE_EVALUE).tocoo(), source.strengths.diagonal()
    hits.data = hits.data >= least_share * np.maximum(own[hits.row], own[hits.col])
    return sparse.csr_array(hits > 0, dtype=np.float32)


def close_paralogues(dataset: Dataset) -> sparse.csr_array:
    return paralogues(dataset, _CLOSE)


@cached(keep=6, on_disk=True)
def _groups(dataset: Dataset) -> np.ndarray:
    hits = SequenceHits(dataset, SequenceHits.kind).strengths.tocoo()
    shorter, longer = np.sort(hits.diagonal()[np.array(hits.coords)], axis=0)
    close = (shorter > 0) & (hits.data >= np.maximum(_OF_SHORTER * shorter, _OF_LONGER * longer))
    pairs = sparse.coo_array((hits.data[close], (hits.row[close], hits.col[close])), hits.shape)
    return sparse.csgraph.connected_components(pairs, directed=False)[1]
