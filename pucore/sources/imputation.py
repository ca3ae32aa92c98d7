"""Filling gaps in expression profiles from the nearest genes (Troyanskaya et al. 2001)."""

import numpy as np

from pucore import progress

NEIGHBOURS = 10
_BLOCK = 256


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
    for start in range(0, len(gappy), _BLOCK):
        progress.report("Filling gaps in the expression data", start, len(gappy))
        rows = gappy[start : start + _BLOCK]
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
    return imputed


def _series(measured: np.ndarray) -> list[slice]:
    """Runs of columns, in each of which every column has at least half of the run's rows."""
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
