"""Which genes are plainly alike in the data themselves, whatever a method makes of them."""

from collections.abc import Callable

import numpy as np

from pucore.datasets.dataset import Dataset
from pucore.kernels.embedding import standardised_embeddings
from pucore.kernels.expression import unit_profiles
from pucore.kernels.network import adjacency
from pucore.kernels.sequence import hit_strengths
from pucore.kernels.sources import network_name, source_kind
from pucore.memo import Memo

LARGEST_EVALUE = 1e-3
#: Of expression profiles, and of embeddings.
LEAST_CORRELATION = 0.6

_measures = Memo(12)


def closeness(dataset: Dataset, source: str, rows: np.ndarray) -> np.ndarray:
    """The genes in `rows` by all genes. Higher is closer, and 0 is no link worth showing."""
    values = _measures.get((dataset.digest, source), lambda: _measure(dataset, source))(rows)
    values[np.arange(len(rows)), rows] = 0
    return values


def nearest(values: np.ndarray, count: int) -> np.ndarray:
    """The places of the `count` highest values above 0, highest first."""
    linked = np.flatnonzero(values > 0)
    return linked[np.argsort(-values[linked], kind="stable")[:count]]


def _measure(dataset: Dataset, source: str) -> Callable[[np.ndarray], np.ndarray]:
    kind = source_kind(source)
    if kind == "interactions":
        links = adjacency(dataset, network_name(dataset, source))
        # Among equal links, one to a hub says least.
        specific = (1 + 0.01 / (1 + links.sum(axis=0))).astype(np.float32)
        return lambda rows: links[rows].toarray() * specific
    if kind == "sequence":
        strengths = hit_strengths(dataset)
        return lambda rows: _from(strengths[rows].toarray(), np.log(10 / LARGEST_EVALUE))
    unit = unit_profiles(dataset) if kind == "expression" else unit_embeddings(dataset, source)
    return lambda rows: _from(unit[rows] @ unit.T, LEAST_CORRELATION)


def _from(values: np.ndarray, least: float) -> np.ndarray:
    return np.where(values >= least, values, 0)


def unit_embeddings(dataset: Dataset, source: str) -> np.ndarray:
    """Standardised and of length 1, with zeros for a gene that has none."""
    rows, features = standardised_embeddings(dataset, source)
    unit = np.zeros((len(dataset), features.shape[1]), np.float32)
    unit[rows] = features / np.linalg.norm(features, axis=1, keepdims=True).clip(min=1e-9)
    return unit
