"""What a gene list is scored by: a ridge regression on all sources, and a vote in each.

They need no labels and are cached, so a list only has to choose how to mix them.
"""

from typing import Any

import numpy as np
from scipy import sparse

from pucore.auto.ridge import Compact, Training, compact_influence, weighted_kernel
from pucore.auto.weights import prior_weights
from pucore.cache.decorator import cached
from pucore.datasets.dataset import Dataset
from pucore.parallel import serial_blas
from pucore.sources.neighbours import nearest_genes
from pucore.sources.registry import available_sources, sources_of, views_of

#: Far more than for terms: a list names only some of its kind, so its labels are noisy.
_RIDGE = 1.0
#: How much a mix leans to the regression on all sources, and to a single vote.
FOR_ALL, FOR_ONE = 1.5, 0.3


def everyone(dataset: Dataset) -> Training:
    return Training.of(np.ones(len(dataset), bool), dataset.operon_groups)


def prepare(dataset: Dataset) -> None:
    """Do now what the first gene list would wait for, if that would be long."""
    if dataset.is_large:
        scorers(dataset, tuple(sorted(available_sources(dataset))), everyone(dataset))


@cached(keep=6)
def scorers(
    dataset: Dataset, sources: tuple[str, ...], training: Training
) -> list[tuple[tuple[str, ...], Compact]]:
    """Each with its sources: the regression on all, and if there are several, the vote of each."""
    whole = Compact(**_list_regression(dataset, sources, training))
    votes = (((source,), vote(dataset, source, training)) for source in sources)
    return [(sources, whole), *(votes if len(sources) > 1 else ())]


def vote(dataset: Dataset, source: str, training: Training) -> Compact:
    """Among each gene's nearest, on the scale of a ridge regression on them."""
    near = nearest_genes(dataset, sources_of(dataset)[source])[:, training.rows]
    views_of(dataset, [source])[0].similarity(near.data)
    shares = sparse.csr_array(near / (_RIDGE + near.sum(axis=1))[:, None], dtype=np.float32)
    return Compact(shares, *(np.zeros((size, 1), np.float32) for size in shares.shape))


@cached(keep=1, on_disk=True)
@serial_blas()
def _list_regression(
    dataset: Dataset, sources: tuple[str, ...], training: Training
) -> dict[str, Any]:
    views = views_of(dataset, sources)
    kernel = weighted_kernel(views, prior_weights(views), training.rows)
    return compact_influence(kernel, _RIDGE, training).arrays()
