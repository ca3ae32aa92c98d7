"""Real and synthetic points, known only through their inner products."""

import numpy as np
from scipy import sparse

from pucore.cache.keys import digest
from pucore.learners.synthetic import NO_SYNTHETIC, Synthetic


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
        self._to_real = synthetic.mix(gram)
        self._to_synthetic = synthetic.mix(self._to_real.T)
        self.squared_lengths = np.concatenate([gram.diagonal(), self._to_synthetic.diagonal()])

    def inner(self, rows: np.ndarray, columns: np.ndarray, dtype: type | None = None) -> np.ndarray:
        real_rows, made_rows = self._split(rows)
        real_columns, made_columns = self._split(columns)
        top, left = len(real_rows), len(real_columns)
        block = np.empty((len(rows), len(columns)), dtype or self.gram.dtype)
        # In strips, which stay in the processor's cache: twice as fast as one fancy index.
        for start in range(0, top, 32):
            strip = self.gram[real_rows[start : start + 32]].take(real_columns, axis=1)
            block[start : start + len(strip), :left] = strip
        block[:top, left:] = self._to_real[np.ix_(made_columns, real_rows)].T
        block[top:, :left] = self._to_real[np.ix_(made_rows, real_columns)]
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
        if gamma is None:
            return self.inner(rows, columns, np.float64)
        block = self.squared_distances(rows, columns)
        block *= -gamma
        return np.exp(block, out=block)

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
