"""Real and synthetic points, known only through their inner products."""

import warnings
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from pucore.cache.keys import digest
from pucore.errors import InputError
from pucore.parallel import on_idle_cores, row_blocks

#: An SVM holds the square of its training set in memory.
MOST_SYNTHETIC = 6000
_CELLS_AT_ONCE = 250_000


@dataclass(frozen=True, eq=False)
class Synthetic:
    """Point i is `share[i] * x[first[i]] + (1 - share[i]) * x[second[i]]` (Chen et al. 2010)."""

    first: np.ndarray
    second: np.ndarray
    share: np.ndarray

    def __len__(self) -> int:
        return len(self.share)

    def mix(self, values: np.ndarray) -> np.ndarray:
        """The synthetic points' rows of anything linear in x: coordinates, or kernel rows."""
        precision = np.result_type(values, np.float32)
        share = self.share.astype(precision).reshape(-1, *[1] * (values.ndim - 1))
        return share * values[self.first] + (1 - share) * values[self.second]


NO_SYNTHETIC = Synthetic(np.zeros(0, int), np.zeros(0, int), np.zeros(0))


def enlarging_times(positive_count: int) -> int:
    """Table 7 of the paper: the fewer the positives, the more they are enlarged."""
    if positive_count < 60:
        return 4
    if positive_count <= 100:
        return 2
    return 1 if positive_count <= 300 else 0


def enlarge(
    gram: np.ndarray, positives: np.ndarray, times: int, k: int, rng: np.random.Generator
) -> Synthetic:
    """For each positive, `times` random points towards some of its `k` nearest positives.

    `k` is capped at the number of other positives. Neighbours repeat only when `times` > `k`.
    """
    k = min(k, len(positives) - 1)
    if times == 0 or k < 1:
        return NO_SYNTHETIC
    if times * len(positives) > MOST_SYNTHETIC:
        raise InputError(
            f"Enlarging {len(positives):,} positives {times} times would pass the limit of "
            f"{MOST_SYNTHETIC:,} synthetic points, so enlarge fewer times."
        )
    inner = gram[np.ix_(positives, positives)].astype(np.float64)
    distances = inner.diagonal()[:, None] + inner.diagonal()[None, :] - 2 * inner
    np.fill_diagonal(distances, np.inf)
    # Sorting is quick once all but the nearest tie.
    distances[distances > np.partition(distances, k - 1)[:, [k - 1]]] = np.inf
    nearest = np.argsort(distances, axis=1, kind="stable")[:, :k]
    chosen = rng.permuted(nearest, axis=1)[:, np.arange(times) % k]
    return Synthetic(
        np.repeat(positives, times), positives[chosen.ravel()], rng.random(chosen.size)
    )


class Space:
    """Points 0 to n - 1 are the rows of `gram`; the synthetic ones are numbered after them.

    Methods take ascending point numbers. No enlarged copy of `gram` is ever made. Work stays in
    its precision: libsvm rounds a kernel to float32 anyway, where exp is several times faster.
    """

    def __init__(self, gram: np.ndarray, synthetic: Synthetic = NO_SYNTHETIC) -> None:
        self.gram = gram
        self.synthetic = synthetic
        self.real_count = len(gram)
        self.synthetic_points = self.real_count + np.arange(len(synthetic))
        self.key = digest(synthetic.first, synthetic.second, synthetic.share)
        self.synthetic_to_real = synthetic.mix(gram)
        self._to_synthetic = synthetic.mix(self.synthetic_to_real.T)
        self.squared_lengths = np.concatenate([gram.diagonal(), self._to_synthetic.diagonal()])

    def inner(self, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
        real_rows, made_rows = self._split(rows)
        real_columns, made_columns = self._split(columns)
        top, left = len(real_rows), len(real_columns)
        block = np.empty((len(rows), len(columns)), self.gram.dtype)
        # In strips, which stay in the processor's cache: twice as fast as one fancy index.
        for start in range(0, top, 32):
            strip = self.gram[real_rows[start : start + 32]].take(real_columns, axis=1)
            block[start : start + len(strip), :left] = strip
        block[:top, left:] = self.synthetic_to_real[np.ix_(made_columns, real_rows)].T
        block[top:, :left] = self.synthetic_to_real[np.ix_(made_rows, real_columns)]
        block[top:, left:] = self._to_synthetic[np.ix_(made_rows, made_columns)]
        return block

    def squared_distances(self, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
        block = self.inner(rows, columns)
        block *= -2
        block += self.squared_lengths[rows, None]
        block += self.squared_lengths[columns]
        return block

    def kernel(self, rows: np.ndarray, columns: np.ndarray, gamma: float | None) -> np.ndarray:
        """For libsvm: inner products, or with a `gamma` exp(-gamma * squared distance)."""
        kernel = np.empty((len(rows), len(columns)))

        def fill(part: slice) -> None:
            if gamma is None:
                kernel[part] = self.inner(rows[part], columns)
            else:
                block = self.squared_distances(rows[part], columns)
                block *= -gamma
                kernel[part] = np.exp(block, out=block)

        on_idle_cores(fill, row_blocks(len(rows), len(columns), _CELLS_AT_ONCE))
        return kernel

    def as_mixtures(self, points: np.ndarray) -> sparse.csr_array:
        """Each point as a row of weights on the real points."""
        real, made = self._split(points)
        synthetic, made_at = self.synthetic, len(real) + np.arange(len(made))
        weights = [np.ones(len(real)), synthetic.share[made], 1 - synthetic.share[made]]
        rows = [np.arange(len(real)), made_at, made_at]
        columns = [real, synthetic.first[made], synthetic.second[made]]
        entries = np.concatenate(weights), (np.concatenate(rows), np.concatenate(columns))
        return sparse.csr_array(entries, shape=(len(points), self.real_count))

    def _split(self, points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        boundary = np.searchsorted(points, self.real_count)
        return points[:boundary], points[boundary:] - self.real_count


class LengthEstimate:
    """A new point's squared length, from its inner products k with the rows of `gram` alone.

    Its projection on their span gives k' K^+ k, which is all of it if the kernel has low rank.
    Otherwise some of it lies outside the span. That part is a guess, with a warning: it is read
    off a line fitted to how each row divides in and outside the span of the other rows.
    """

    def __init__(self, gram: np.ndarray) -> None:
        self._gram = gram

    def of(self, products: np.ndarray) -> np.ndarray:
        """An estimate for each row of `products`."""
        whitening, line = self._span
        projected = ((products @ whitening) ** 2).sum(axis=1)
        # A point that projects onto one of the rows is that row, with nothing outside.
        to_nearest = projected + (self._gram.diagonal() - 2 * products).min(axis=1)
        outside = np.polyval(line, projected).clip(min=0) * (to_nearest > 1e-4 * projected)
        if outside.any():
            warnings.warn(
                "This kernel has a high rank and a diagonal that varies, so scores of new rows are "
                "approximate. Scale it to a constant diagonal, or pass `diagonal`.",
                stacklevel=2,
            )
        return projected + outside

    @cached_property
    def _span(self) -> tuple[np.ndarray, np.ndarray]:
        """W with W W' = K^+, and the line. Cubic in the number of rows, so not done in `fit`."""
        values, vectors = np.linalg.eigh(self._gram.astype(np.float64, copy=False))
        above_rounding = values > 10 * np.finfo(self._gram.dtype).eps * values[-1]
        vectors = vectors[:, above_rounding]
        whitening = vectors / np.sqrt(values[above_rounding])
        # A row that the others cannot make has a leverage of 1, or 1 - 1/n in a centred kernel.
        # Its squared distance from them is 1 / K^+[i, i].
        slack = 1 - (vectors**2).sum(axis=1)
        independent = np.minimum(slack, abs(slack - 1 / len(vectors))) < 1e-6
        if independent.mean() < 0.5:
            return whitening, np.zeros(2)
        outside = 1 / (whitening[independent] ** 2).sum(axis=1)
        inside = self._gram.diagonal()[independent] - outside
        return whitening, np.linalg.lstsq(np.vander(inside, 2), outside, rcond=None)[0]
