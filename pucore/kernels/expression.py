"""Similarity of expression profiles."""

import numpy as np

from pucore.cache.keys import digest
from pucore.datasets.cache import cached_array
from pucore.datasets.dataset import Dataset
from pucore.formats.variation import NEGLIGIBLE, varying_rows
from pucore.kernels.gaussian import gaussian
from pucore.kernels.imputation import NEIGHBOURS, knn_impute

GAMMA = 2.0


def unit_profiles(dataset: Dataset) -> np.ndarray:
    """Genes by samples: imputed, centred on each gene's mean and scaled to length 1.

    The product of two rows is their Pearson correlation. A gene with no profile, or a constant
    one, is a row of zeros.
    """
    key = digest(dataset.table_digest("expression"), NEIGHBOURS)
    return cached_array("profiles", key, lambda: _unit_profiles(dataset))


def _unit_profiles(dataset: Dataset) -> np.ndarray:
    table = dataset.table("expression").dropna(axis="columns", how="all")
    profiles = np.zeros((len(dataset), table.shape[1]), np.float32)
    varying, typical = varying_rows(table.to_numpy())
    if not varying.any():
        return profiles
    table = table[varying]
    # Single precision must hold their squares, in whatever unit. A power of two rounds nothing.
    scaled = table.to_numpy(np.float64) / 2 ** np.round(np.log2(typical))
    values = knn_impute(scaled.clip(-1 / NEGLIGIBLE, 1 / NEGLIGIBLE).astype(np.float32))
    values -= values.mean(axis=1, keepdims=True)
    lengths = np.linalg.norm(values, axis=1, keepdims=True)
    profiles[dataset.rows(table.index)] = values / np.where(lengths > 0, lengths, 1)
    return profiles


def expression_similarity(dataset: Dataset) -> tuple[np.ndarray, np.ndarray]:
    """The rows of the genes with a profile, and the Gaussian kernel on those profiles."""
    profiles = unit_profiles(dataset)
    rows = np.flatnonzero(profiles.any(axis=1))
    return rows, gaussian(profiles[rows], GAMMA)
