"""Similarity of protein embeddings, or of any other table of features."""

import numpy as np

from pucore.datasets.dataset import Dataset
from pucore.kernels.gaussian import gaussian


def standardised_embeddings(dataset: Dataset, source: str) -> tuple[np.ndarray, np.ndarray]:
    """The rows of the genes with features, and those features with mean 0 and variance 1."""
    table = dataset.features[source]
    table = table.loc[:, table.max() > table.min()]
    # Single precision must hold their squares, in whatever unit. A power of two rounds nothing.
    table = np.ldexp(table, -np.frexp(table.abs().max().to_numpy())[1])
    standardised = ((table - table.mean()) / table.std(ddof=0)).fillna(0)
    return dataset.rows(table.index), standardised.to_numpy(np.float32)


def embedding_similarity(dataset: Dataset, source: str) -> tuple[np.ndarray, np.ndarray]:
    """A Gaussian kernel as wide as the expression kernel is for unrelated genes."""
    rows, features = standardised_embeddings(dataset, source)
    return rows, gaussian(features, 1 / max(features.shape[1], 1))
