"""Similarity of expression profiles."""

from functools import cached_property

import numpy as np

from pucore.cache.decorator import cached
from pucore.datasets.dataset import Dataset
from pucore.formats.matrix import NEGLIGIBLE, varying_rows
from pucore.sources.base import DataSource
from pucore.sources.imputation import knn_impute
from pucore.sources.vectors import gaussian, whitened

GAMMA = 2.0
_COMPONENTS = 150


class Expression(DataSource):
    kind = "expression"
    tables = ("expression",)
    shapes = ((2.5, 0.1),)
    legend, colour = "Co-expression", "#E69F00"
    citation = "Expression gaps: Troyanskaya et al. 2001, Bioinformatics 17:520"
    when_flat = "every expression profile is flat, or has the same shape"
    order, directness = 1, 2

    @cached_property
    def profiles(self) -> np.ndarray:
        """Genes by samples: imputed, centred on each gene's mean and scaled to length 1.

        The product of two rows is their Pearson correlation. A gene with no profile, or a constant
        one, is a row of zeros.
        """
        return _unit_profiles(self.dataset)

    def vectors(self) -> list[np.ndarray]:
        return [whitened(self.profiles, _COMPONENTS, 0.75)]

    def similarity(self) -> tuple[np.ndarray, np.ndarray]:
        rows = np.flatnonzero(self.profiles.any(axis=1))
        return rows, gaussian(self.profiles[rows], GAMMA)

    def describe(self, row: int, other: int) -> str:
        return f"co-expression r = {self.cosine(row, other):.2f}"


@cached(keep=3, on_disk=True)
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
