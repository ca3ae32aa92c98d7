"""Kernel ridge regression, written as the pull of each training gene on each gene's score.

Ridge scores are linear in the labels. One influence matrix thus serves every class, and its
entries are the evidence for a score. A gene has no influence on itself or on its operon, so all
scores are leave-one-out (leave-operon-out) ones, exactly.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.linalg import lapack
from sklearn.utils.extmath import randomized_svd

from pucore import progress
from pucore.parallel import blocks, each
from pucore.sources.neighbours import strongest
from pucore.sources.positions import same_group
from pucore.sources.vectors import View

RIDGE = 0.1
NEIGHBOURS = 64
RANK = 64
_STEP = "Learning from the known genes"

#: Past this many genes the factorisation, whose cost grows with their cube, is left out.
MOST_EXACT = 8000


@dataclass(frozen=True, eq=False)
class Training:
    """The rows of the genes that are learned from, and every gene's operon."""

    rows: np.ndarray
    groups: np.ndarray

    @classmethod
    def of(cls, mask: np.ndarray, groups: np.ndarray | None) -> "Training":
        return cls(np.flatnonzero(mask), np.arange(len(mask)) if groups is None else groups)

    def own(self) -> sparse.csr_array:
        """Genes by training genes: 1 for the gene itself and for its operon mates."""
        return same_group(self.groups)[:, self.rows]

    def mate_shares(self, known: sparse.csr_array) -> sparse.coo_array:
        """Classes by genes: the share of a gene's operon mates in training that is known."""
        mates = self.own() - sparse.eye_array(len(self.groups), format="csc")[:, self.rows]
        return sparse.coo_array((known @ mates.T) / mates.sum(axis=1).clip(min=1))

    def widened(self, matrix: sparse.csr_array) -> sparse.csr_array:
        """Genes by training genes, as genes by all genes."""
        columns = self.rows.astype(matrix.indices.dtype)[matrix.indices]
        return sparse.csr_array((matrix.data, columns, matrix.indptr), (len(self.groups),) * 2)


class Compact(NamedTuple):
    """An influence matrix, genes by training genes, held as `near + left @ right.T`."""

    near: sparse.csr_array
    left: np.ndarray
    right: np.ndarray

    def scores(self, labels: sparse.csr_array) -> np.ndarray:
        """Classes by genes, from classes by training genes."""
        scores = (labels @ self.right) @ self.left.T
        near = sparse.csr_array(self.near.T)
        for block in blocks(len(scores)):
            scores[block] += (labels[block] @ near).toarray()
        return scores

    def pulls(self, of: np.ndarray | None = None) -> sparse.csr_array:
        """The whole matrix's entries for each gene's neighbours, or for those in the mask `of`."""
        near = self.near.copy() if of is None else sparse.csr_array(self.near * of)
        near.eliminate_zeros()
        return near + _product_at(near, self.left, self.right)


def weighted_kernel(views: Sequence[View], weights: np.ndarray, columns: np.ndarray) -> np.ndarray:
    """All genes by the genes in `columns`. The weights add up to 1, and so does the diagonal."""
    panels = [view.against(columns) for view in views]
    kernel = np.zeros((views[0].vectors.shape[0], len(columns)), np.float32)

    def fill(block: slice) -> None:
        for panel, weight in zip(panels, weights.astype(np.float32), strict=True):
            part = panel.similarity(block)
            part *= weight
            kernel[block] += part

    each(fill, blocks(len(kernel), 128), "Comparing genes")
    kernel[columns, np.arange(len(columns))] = 1
    return kernel


def exact_influence(kernel: np.ndarray, ridge: float, training: Training) -> np.ndarray:
    """Genes by training genes, from one Cholesky factorisation. `kernel` is overwritten.

    With G the inverse of the ridged kernel, leaving out the group B turns the influence a into
    a - a[B] @ inv(G[B, B]) @ G[B].
    """
    progress.report(_STEP)
    rows, groups = training.rows, training.groups
    inverse = kernel[rows]
    inverse[np.diag_indices_from(inverse)] += ridge
    inverse = invert(inverse)
    others = np.setdiff1d(np.arange(len(groups)), rows)

    def solve(block: slice) -> None:
        kernel[others[block]] = kernel[others[block]] @ inverse

    def leave_one_out(block: slice) -> None:
        kernel[rows[block]] = inverse[block] / -inverse.diagonal()[block, None]

    each(solve, blocks(len(others)), _STEP)
    each(leave_one_out, blocks(len(rows)), _STEP)
    kernel[rows, np.arange(len(rows))] = 0
    for group in np.flatnonzero(np.bincount(groups) > 1):
        genes, left_out = np.flatnonzero(groups == group), np.flatnonzero(groups[rows] == group)
        theirs, within = inverse[left_out], np.ix_(genes, left_out)
        kernel[genes] -= np.dot(kernel[within] @ np.linalg.inv(theirs[:, left_out]), theirs)
        kernel[within] = 0
    return kernel


def local_influence(kernel: np.ndarray, ridge: float, training: Training) -> sparse.csr_array:
    """Genes by training genes: each gene's own ridge regression, on its nearest genes alone."""
    nearest = strongest(kernel.__getitem__, NEIGHBOURS, training.own())
    flat, width = kernel.ravel(), kernel.shape[1]

    def solve(block: slice) -> None:
        # A gene with few neighbours is padded with unrelated ones, so that all solve at once.
        starts, counts = nearest.indptr[block, None], np.diff(nearest.indptr)[block, None]
        real = np.arange(counts.max()) < counts
        at = (starts + np.arange(counts.max())).clip(max=nearest.nnz - 1)
        columns = nearest.indices[at]
        among = flat.take((training.rows[columns] * width)[:, :, None] + columns[:, None])
        among *= real[:, :, None] & real[:, None]
        among += ridge * np.eye(counts.max(), dtype=np.float32)
        solved = np.linalg.solve(among, (nearest.data[at] * real)[:, :, None])
        pulls.data[at[real]] = solved[real, 0]

    pulls = nearest.copy()
    each(solve, blocks(len(kernel), 128), _STEP)
    return pulls


def compact_influence(kernel: np.ndarray, ridge: float, training: Training) -> Compact:
    """A ridge regression on the kernel's main components, and local ones on what it leaves over."""
    near = local_influence(kernel, ridge, training)
    axes, spreads, right = randomized_svd(kernel, RANK, n_iter=2, random_state=0)
    smooth = axes * (spreads / (spreads + spreads[-1] + ridge))
    left, right = smooth - near @ smooth[training.rows], np.ascontiguousarray(right.T)
    return Compact(near - _product_at(training.own(), left, right), left, right)


def invert(matrix: np.ndarray) -> np.ndarray:
    """The inverse of a positive definite float32 matrix, which is overwritten."""
    factor, failed = lapack.spotrf(matrix.T, overwrite_a=True)
    if failed:
        raise np.linalg.LinAlgError("The kernel is not positive definite.")
    inverse = lapack.spotri(factor, overwrite_c=True)[0].T
    for block in blocks(len(inverse)):
        inverse[: block.start, block] = inverse[block, : block.start].T
        inverse[block, block] += np.tril(inverse[block, block], -1).T
    return inverse


def _product_at(pattern: sparse.csr_array, left: np.ndarray, right: np.ndarray) -> sparse.csr_array:
    """The entries of `left @ right.T` where `pattern` has any."""
    product, rows = pattern.copy(), pattern.tocoo().row
    for block in blocks(pattern.nnz, 8192):
        product.data[block] = np.vecdot(left[rows[block]], right[pattern.indices[block]])
    return product


class Ridge(NamedTuple):
    #: Classes by genes.
    scores: np.ndarray
    #: Genes by training genes: what a known gene adds to a score. Each gene's neighbours only.
    pulls: sparse.csr_array
    #: Each gene's score if every training gene were known: how much the data say about it.
    reach: np.ndarray


def ridge_scores(
    views: Sequence[View],
    weights: np.ndarray,
    known: sparse.csr_array,
    training: Training,
    exact: bool,
) -> Ridge:
    """`known` is classes by training genes.

    With `exact` this is the mean of the exact regression and the local ones, which
    adapt to how crowded a gene's neighbourhood is.
    """
    kernel = weighted_kernel(views, weights, training.rows)
    labels = sparse.csr_array(sparse.vstack([known, np.ones((1, known.shape[1]), np.float32)]))
    if not exact:
        compact = compact_influence(kernel, RIDGE, training)
        del kernel
        scores, pulls = compact.scores(labels), compact.pulls()
    else:
        pulls = local_influence(kernel, RIDGE, training)
        influence, at = exact_influence(kernel, RIDGE, training), pulls.tocoo().coords
        influence[at] += pulls.data
        influence /= 2
        pulls.data = influence[at]
        scores = labels @ influence.T
    return Ridge(scores[:-1], pulls, scores[-1].copy())
