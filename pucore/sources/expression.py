"""Similarity of expression profiles, with gaps filled from the nearest genes."""

from functools import cached_property

import numpy as np

from pucore.cache.decorator import cached
from pucore.datasets.dataset import Dataset
from pucore.formats.matrix import NEGLIGIBLE, varying_rows
from pucore.parallel import blocks, each, serial_blas
from pucore.sources.base import DataSource
from pucore.sources.vectors import gaussian, whitened

GAMMA = 2.0
_COMPONENTS = 150

NEIGHBOURS = 10
#: Filled values are rounded to this share of a typical gene's range, to be small to store.
_FILL_STEP = 2**-9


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
        """This matrix of genes by samples is imputed, and each row is centred and of length 1.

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
    values = scaled.clip(-1 / NEGLIGIBLE, 1 / NEGLIGIBLE).astype(np.float32)
    if (gaps := np.isnan(values)).any():
        values[gaps] = _fills(values)
    values -= values.mean(axis=1, keepdims=True)
    lengths = np.linalg.norm(values, axis=1, keepdims=True)
    profiles[dataset.rows(table.index)] = values / np.where(lengths > 0, lengths, 1)
    return profiles


@cached(keep=1, on_disk=True, shipped=True)
def _fills(values: np.ndarray) -> np.ndarray:
    return (knn_impute(values)[np.isnan(values)] / _FILL_STEP).round() * _FILL_STEP


def knn_impute(values: np.ndarray, neighbours: int = NEIGHBOURS) -> np.ndarray:
    """Replace each NaN by the column's mean over the nearest rows that have the column.

    Gives what scikit-learn's KNNImputer does. That one searches again for every column, which
    takes a minute when whole series are missing; this one searches once for each series.
    """
    measured = ~np.isnan(values)
    gappy = np.flatnonzero(~measured.all(axis=1))
    if not len(gappy):
        return values.copy()
    means = np.nanmean(values, axis=0)
    centred = np.where(measured, values - means, 0)
    present = measured.astype(values.dtype)
    squares = centred**2
    expanded = np.hstack([present, squares, -2 * centred])
    all_series = [
        (part, np.flatnonzero(measured[:, part].any(axis=1))) for part in _series(measured)
    ]
    imputed = values.copy()

    def fill(block: slice) -> None:
        rows = gappy[block]
        shared = present[rows] @ present.T
        distances = np.hstack([squares[rows], present[rows], centred[rows]]) @ expanded.T
        distances /= shared.clip(min=1)
        distances[shared == 0] = np.inf
        for part, donors in all_series:
            gaps = ~measured[rows, part]
            fills = _nearest_means(
                distances, donors, centred[:, part], measured[:, part], gaps, neighbours
            )
            imputed[rows, part] = np.where(gaps, fills + means[part], values[rows, part])

    with serial_blas():
        each(fill, blocks(len(gappy)), "Filling gaps in the expression data")
    return imputed


def _series(measured: np.ndarray) -> list[slice]:
    """Return runs of columns, in each of which every column has at least half of the run's rows."""
    starts, union, fewest = [0], measured[:, 0], measured[:, 0].sum()
    for at, column in enumerate(measured.T):
        union, fewest = union | column, min(fewest, column.sum())
        if 2 * fewest < union.sum():
            starts.append(at)
            union, fewest = column, column.sum()
    return [slice(*ends) for ends in zip(starts, [*starts[1:], None], strict=True)]


def _nearest_means(
    distances: np.ndarray,
    donors: np.ndarray,
    values: np.ndarray,
    measured: np.ndarray,
    gaps: np.ndarray,
    wanted: int,
) -> np.ndarray:
    """Look ever deeper among each row's nearest donors, until every gap has `wanted` values."""
    means = np.zeros(gaps.shape, values.dtype)
    short, depth = gaps.copy(), 2 * wanted
    while len(rows := np.flatnonzero(short.any(axis=1))):
        depth = min(depth, len(donors))
        to_donors = distances[rows].take(donors, axis=1)
        nearest = np.argpartition(to_donors, depth - 1, axis=1)[:, :depth]
        reach = np.take_along_axis(to_donors, nearest, axis=1)
        order = np.argsort(reach, axis=1)
        nearest = donors[np.take_along_axis(nearest, order, axis=1)]
        comparable = np.isfinite(np.take_along_axis(reach, order, axis=1))

        row, column = np.nonzero(short[rows])
        cells = nearest[row], column[:, None]
        used = measured[cells] & comparable[row]
        used &= used.cumsum(axis=1, dtype=np.int32) <= wanted
        counts = used.sum(axis=1)
        means[rows[row], column] = (values[cells] * used).sum(axis=1) / counts.clip(min=1)
        short[rows[row], column] = (counts < wanted) & (depth < len(donors))
        depth *= 3
    return means
