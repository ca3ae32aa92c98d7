"""Refusing data that tells no gene from another. A method would still give an order."""

from collections.abc import Collection
from functools import partial

import numpy as np
from scipy import sparse

from pucore.datasets.dataset import Dataset
from pucore.errors import InputError
from pucore.kernels.embedding import standardised_embeddings
from pucore.kernels.expression import unit_profiles
from pucore.kernels.network import adjacency
from pucore.kernels.sequence import hit_strengths
from pucore.kernels.sources import available_sources, network_name, source_kind
from pucore.memo import Memo

#: Unit profiles that differ by less are one profile, rounded in two ways.
_ROUNDING = 1e-4
_WHY = {
    "expression": "every expression profile is flat, or has the same shape",
    "embeddings": "every feature has one value throughout",
    "interactions": "all genes are linked alike",
    "sequence": "all proteins align alike, or not at all",
}

_verdicts = Memo(32)


def check_variation(dataset: Dataset, sources: Collection[str]) -> None:
    """One source that varies is enough. One that the dataset lacks is named where it is used."""
    if not set(sources) <= set(available_sources(dataset)):
        return
    # Expression first: its profiles are cached, and nearly always settle the matter.
    for source in sorted(sources, key=lambda source: source != "expression"):
        if _verdicts.get((dataset.digest, source), partial(_varies, dataset, source)):
            return
    why = "; ".join(dict.fromkeys(_WHY[source_kind(source)] for source in sources))
    raise InputError(f"The data of {dataset.name} has no variation to rank genes by: {why}.")


def _varies(dataset: Dataset, source: str) -> bool:
    match source_kind(source):
        case "expression":
            profiles = unit_profiles(dataset)
            profiles = profiles[profiles.any(axis=1)]
            return bool((abs(profiles - profiles[:1]) > _ROUNDING).any())
        case "embeddings":
            return bool(standardised_embeddings(dataset, source)[1].any())
        case "sequence":
            return _links_vary(hit_strengths(dataset))
        case _:
            return _links_vary(adjacency(dataset, network_name(dataset, source)))


def _links_vary(links: sparse.csr_array) -> bool:
    weights, genes = sparse.triu(links, 1).data, links.shape[0]
    weights = weights[weights > 0]
    return bool(len(weights) and (len(weights) < genes * (genes - 1) // 2 or np.ptp(weights)))
