"""Proteins that are near-identical copies of one another."""

import numpy as np
from scipy import sparse

from pucore.cache.decorator import cached
from pucore.datasets.dataset import Dataset
from pucore.sources.sequence import SequenceHits

#: An alignment's score as a share of the shorter protein's with itself, and of the longer's.
_OF_SHORTER, _OF_LONGER = 0.88, 0.1


def copy_groups(dataset: Dataset) -> np.ndarray:
    """A number for each gene, shared with its copies. A fragment counts as a copy."""
    return _groups(dataset.only("hits")) if dataset.has("hits") else np.arange(len(dataset))


@cached(keep=6, on_disk=True)
def _groups(dataset: Dataset) -> np.ndarray:
    hits = SequenceHits(dataset, SequenceHits.kind).strengths.tocoo()
    shorter, longer = np.sort(hits.diagonal()[np.array(hits.coords)], axis=0)
    close = (shorter > 0) & (hits.data >= np.maximum(_OF_SHORTER * shorter, _OF_LONGER * longer))
    pairs = sparse.coo_array((hits.data[close], (hits.row[close], hits.col[close])), hits.shape)
    return sparse.csgraph.connected_components(pairs, directed=False)[1]
