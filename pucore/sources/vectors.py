"""Genes as vectors of length 1, or of zeros where data is missing, and kernels made from them."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import TypeAlias

import numpy as np
from scipy import sparse

from pucore.installation import imported

Vectors: TypeAlias = np.ndarray | sparse.csr_array

#: Up to this many columns, their covariance is quicker to decompose than the table itself.
_NARROW = 1500
#: Few enough to stay in the processor's cache.
_TERMS_AT_ONCE = 250_000
#: A gene this close to the mean of all genes has no direction to normalise.
_NO_DIRECTION = 1e-6


@dataclass(frozen=True, eq=False)
class View:
    """A view is the kernel (exp(sharpness * cosine) - 1) / (exp(sharpness) - 1).

    That is a Gaussian kernel shifted so that unrelated genes, and missing ones, have similarity 0.
    At a sharpness of 0 it is the plain cosine.
    """

    source: str
    vectors: Vectors
    sharpness: float
    prior: float
    of_operons: bool = False

    def similarity(self, cosines: np.ndarray, weight: float = 1) -> np.ndarray:
        """Turn `cosines` into similarities in place, multiply them by `weight`, and return them."""
        if self.sharpness:
            cosines *= self.sharpness
            np.exp(cosines, out=cosines)
            cosines -= 1
        cosines *= np.float32(weight / np.expm1(self.sharpness) if self.sharpness else weight)
        return cosines

    def paired(self, rows: np.ndarray, others: np.ndarray) -> np.ndarray:
        """Return the similarity of each of `rows` to the gene at the same place in `others`."""
        return self.similarity((self.vectors[rows] * self.vectors[others]).sum(axis=1))

    def against(self, columns: np.ndarray) -> "Panel":
        chosen = self.vectors[columns].T
        return Panel(self, compressed(chosen) if sparse.issparse(chosen) else chosen)


@dataclass(frozen=True, eq=False)
class Panel:
    """A panel compares any genes of a view with a fixed set of them."""

    view: View
    columns: Vectors

    def cosines(self, rows: np.ndarray | slice) -> np.ndarray:
        return product(self.view.vectors[rows], self.columns)

    def similarity(self, rows: np.ndarray | slice) -> np.ndarray:
        return self.view.similarity(self.cosines(rows))


def prior_weights(views: Sequence[View]) -> np.ndarray:
    """Return each view's share of a kernel whose weights are not learned."""
    priors = np.array([view.prior for view in views])
    return priors / priors.sum()


def dense(values: Vectors) -> np.ndarray:
    return values if isinstance(values, np.ndarray) else values.toarray()


def compressed(matrix: sparse.sparray) -> sparse.csr_array:
    """Return a matrix stored by rows with 32-bit indices, as `product` likes its right side."""
    rows = sparse.csr_array(matrix)
    return sparse.csr_array((rows.data, *sparse.safely_cast_index_arrays(rows)), rows.shape)


def product(left: Vectors, right: Vectors) -> np.ndarray:
    """Return `left @ right` as a dense array.

    For sparse sides it lists the terms of a few rows and lets `toarray` add them up, which is four
    times as fast as a sparse product that turns out nearly full.
    """
    if isinstance(left, np.ndarray) or isinstance(right, np.ndarray):
        return left @ right
    left, right = left.tocsr(), right.tocsr()
    found = np.empty((left.shape[0], right.shape[1]), np.float32)
    work = np.append(0, np.diff(right.indptr)[left.indices].cumsum())[left.indptr[:-1]]
    starts = np.flatnonzero(np.diff(work // _TERMS_AT_ONCE, prepend=-1))
    for start, stop in pairwise([*starts, len(found)]):
        ends = left.indptr[start : stop + 1]
        terms = right[left.indices[ends[0] : ends[-1]]]
        weights = left.data[ends[0] : ends[-1]].astype(np.float32).repeat(np.diff(terms.indptr))
        weights *= terms.data
        rows = weights, terms.indices, terms.indptr[ends - ends[0]]
        sparse.csr_array(rows, found[start:stop].shape).toarray(out=found[start:stop])
    return found


def unit(vectors: Vectors) -> Vectors:
    vectors = vectors.astype(np.float32)
    lengths = np.sqrt((vectors**2).sum(axis=1))
    scaled = vectors / np.where(lengths > 1e-6, lengths, 1)[:, None]
    return sparse.csr_array(scaled, dtype=np.float32) if sparse.issparse(scaled) else scaled


def whitened(features: np.ndarray, components: int, degree: float) -> np.ndarray:
    """Return principal components, evened out by a `degree` from 0 (not at all) to 1 (all alike).

    A few strong trends, such as the stress response, would otherwise drown the specific ones.
    """
    present = features.any(axis=1, keepdims=True)
    centred = (features - features.sum(axis=0) / max(present.sum(), 1)) * present
    return principal_components(centred, components, degree)


def principal_components(features: Vectors, count: int, whitening: float) -> np.ndarray:
    if not features.shape[1]:
        return np.zeros((len(features), 1), np.float32)
    if sparse.issparse(features) or features.shape[1] > _NARROW:
        directions = (
            imported("sklearn.utils.extmath")
            .randomized_svd(features, count, n_iter=3, random_state=0)[2]
            .T
        )
    else:
        directions = np.linalg.eigh(features.T @ features)[1][:, -count:]
    components = features @ directions
    spreads = np.linalg.norm(components, axis=0)
    return unit(components / (spreads + 1e-4 * spreads.max() + 1e-12) ** whitening)


def gaussian(features: np.ndarray, gamma: float) -> np.ndarray:
    """Return exp(-gamma * squared distance) between all rows, in float32 and with no copies."""
    features = features.astype(np.float32)
    kernel = features @ features.T
    halves = kernel.diagonal() / 2
    kernel -= halves[:, None]
    kernel -= halves[None, :]
    kernel *= 2 * gamma
    return np.exp(kernel, out=kernel)


def standardise(similarity: np.ndarray, rows: np.ndarray, gene_count: int) -> np.ndarray:
    """Centre and normalise the kernel of the genes in `rows`, and widen it to all genes.

    A gene outside `rows` becomes a unit vector at right angles to every other. A zero vector
    would put all missing genes at distance 0 from each other. `similarity` is overwritten.
    """
    scale = float(similarity.diagonal().mean())
    means = similarity.mean(axis=1, dtype=np.float64)
    shift = (means - means.mean() / 2).astype(similarity.dtype)
    similarity -= shift[:, None]
    similarity -= shift[None, :]
    squared_lengths = similarity.diagonal().copy()
    squared_lengths[squared_lengths <= _NO_DIRECTION * scale] = np.inf
    similarity *= squared_lengths[:, None] ** -0.5
    similarity *= squared_lengths[None, :] ** -0.5

    kernel = np.zeros((gene_count, gene_count), np.float32)
    kernel[np.ix_(rows, rows)] = similarity
    np.fill_diagonal(kernel, 1)
    return kernel
