"""Kernel ridge regression, written as the pull of each training gene on each gene's score.

Ridge scores are linear in the labels. One influence matrix thus serves every class, and its
entries are the evidence for a score. A gene has no influence on itself or on its operon, so all
scores are leave-one-out (leave-operon-out) ones, exactly.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import scipy
from scipy import sparse

from pucore import progress
from pucore.datasets.dataset import MOST_COMPARED
from pucore.parallel import blocks, each
from pucore.sources.kernel_rows import ROWS_AT_ONCE, KernelRows
from pucore.sources.neighbours import strongest
from pucore.sources.positions import same_group
from pucore.sources.vectors import View, compressed, product

RIDGE = 0.1
NEIGHBOURS = 64
RANK = 64
#: Components that are sought beyond `RANK`, so that its last ones come out right.
_SPARE = 32
#: A class with more than this share of the genes says little about what else a gene could be.
_SPECIFIC = 0.05
_STEP = "Learning from the known genes"

Kernel = np.ndarray | KernelRows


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


@dataclass(frozen=True, eq=False)
class Compact:
    """An influence matrix, genes by training genes, held as `near + left @ right.T`."""

    near: sparse.csr_array
    left: np.ndarray
    right: np.ndarray

    def arrays(self) -> dict[str, Any]:
        return {"near": self.near, "left": self.left, "right": self.right}

    def scores(self, labels: sparse.csr_array) -> np.ndarray:
        """Classes by genes, from classes by training genes."""
        scores = (labels @ self.right) @ self.left.T
        scores += product(labels, self._pulled)
        return scores

    @cached_property
    def _pulled(self) -> sparse.csr_array:
        return compressed(self.near.T)

    def pulls(self, of: np.ndarray | None = None) -> sparse.csr_array:
        """The whole matrix's entries for each gene's neighbours, or for those in the mask `of`."""
        near = self.near.copy() if of is None else sparse.csr_array(self.near * of)
        near.eliminate_zeros()
        return near + _product_at(near, self.left, self.right)


def weighted_kernel(views: Sequence[View], weights: np.ndarray, columns: np.ndarray) -> Kernel:
    """That of a large genome is never held whole."""
    rows = KernelRows(views, weights, columns)
    return rows.whole() if rows.shape[0] <= MOST_COMPARED else rows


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


def local_influence(
    kernel: Kernel, ridge: float, training: Training, sketch: "_Sketch | None" = None
) -> sparse.csr_array:
    """Genes by training genes: each gene's own ridge regression, on its nearest genes alone.

    The kernel is read twice: for the nearest genes, and for their likeness to one another.
    """

    def rows_of(block: slice) -> np.ndarray:
        return sketch.noting(block, kernel[block]) if sketch else kernel[block]

    nearest = strongest(rows_of, NEIGHBOURS, training.own())
    # A gene with few neighbours is padded with unrelated ones, so that all solve at once.
    counts = np.diff(nearest.indptr)[:, None]
    real = np.arange(counts.max()) < counts
    columns, likeness = np.zeros(real.shape, np.int32), np.zeros(real.shape, np.float32)
    columns[real], likeness[real] = nearest.indices, nearest.data
    among = np.zeros((*real.shape, real.shape[1]), np.float32)
    genes, slots = real.nonzero()
    asked = training.rows[nearest.indices]
    order = np.argsort(asked, kind="stable")
    starts = np.searchsorted(asked[order], np.arange(len(real) + 1))

    def gather(block: slice) -> None:
        flat, askers = rows_of(block).ravel(), order[starts[block.start] : starts[block.stop]]
        offsets = (asked[askers] - block.start) * kernel.shape[1]
        among[genes[askers], slots[askers]] = flat.take(offsets[:, None] + columns[genes[askers]])

    def solve(block: slice) -> None:
        system = among[block] * real[block, None] + ridge * np.eye(real.shape[1], dtype=np.float32)
        likeness[block] = np.linalg.solve(system, likeness[block, :, None])[:, :, 0]

    if sketch:
        sketch.refine(training.rows)
    each(gather, blocks(len(real), ROWS_AT_ONCE), "Comparing each gene's neighbours")
    each(solve, blocks(len(real), ROWS_AT_ONCE), _STEP)
    return sparse.csr_array((likeness[real], nearest.indices, nearest.indptr), nearest.shape)


class _Sketch:
    """A kernel's main components by Nystrom's method, from two readings of its rows."""

    def __init__(self, genes: int, columns: int) -> None:
        width = min(RANK + _SPARE, columns)
        self._probes = np.random.default_rng(0).standard_normal((columns, width), np.float32)
        self._images = np.empty((genes, width), np.float32)

    def noting(self, block: slice, rows: np.ndarray) -> np.ndarray:
        self._images[block] = rows @ self._probes
        return rows

    def refine(self, training: np.ndarray) -> None:
        self._probes = np.linalg.qr(self._images[training])[0]

    def components(self, training: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """As from a singular value decomposition, of all genes by the training genes."""
        images = self._images.astype(float)
        values, vectors = np.linalg.eigh(self._probes.T @ images[training])
        real = values > 1e-6 * values[-1]
        factor = images @ (vectors[:, real] / np.sqrt(values[real]))
        (left, upper), (right, other) = np.linalg.qr(factor), np.linalg.qr(factor[training])
        axes, spreads, turn = np.linalg.svd(upper @ other.T)
        left, right = left @ axes[:, :RANK], right @ turn[:RANK].T
        return left.astype(np.float32), spreads[:RANK].astype(np.float32), right.astype(np.float32)


def compact_influence(kernel: Kernel, ridge: float, training: Training) -> Compact:
    """A ridge regression on the kernel's main components, and local ones on what it leaves over."""
    sketch = _Sketch(*kernel.shape)
    near = local_influence(kernel, ridge, training, sketch)
    axes, spreads, right = sketch.components(training.rows)
    smooth = axes * (spreads / (spreads + spreads[-1] + ridge))
    left = smooth - near @ smooth[training.rows]
    return Compact(near - _product_at(training.own(), left, right), left, right)


def invert(matrix: np.ndarray) -> np.ndarray:
    """The inverse of a positive definite float32 matrix, which is overwritten."""
    factor, failed = scipy.linalg.lapack.spotrf(matrix.T, overwrite_a=True)
    if failed:
        raise np.linalg.LinAlgError("The kernel is not positive definite.")
    inverse = scipy.linalg.lapack.spotri(factor, overwrite_c=True)[0].T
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
    #: The scores of some classes for all genes.
    of: Callable[[np.ndarray], np.ndarray]
    #: Each gene's score if every training gene were known: how much the data say about it.
    reach: np.ndarray
    #: Each gene's best score for any specific class, and the sum of its scores for all.
    best: np.ndarray
    total: np.ndarray

    @classmethod
    def stored(cls, arrays: dict[str, Any], known: sparse.csr_array) -> "Ridge":
        """From what `fit_ridge` gave for these `known` genes."""
        return cls(_scorer(arrays, known), arrays["reach"], arrays["best"], arrays["total"])


def _scorer(arrays: dict[str, Any], known: sparse.csr_array) -> Callable[[np.ndarray], np.ndarray]:
    if "scores" in arrays:
        return arrays["scores"].__getitem__
    # As a view of the transposed matrix that scoring reads, `near` is held only once.
    compact = Compact(compressed(arrays["near"].T).T, arrays["left"], arrays["right"])
    return lambda classes: compact.scores(known[classes])


def fit_ridge(
    views: Sequence[View],
    weights: np.ndarray,
    known: sparse.csr_array,
    training: Training,
    exact: bool,
) -> dict[str, Any]:
    """What `Ridge.stored` takes, and the `pulls` of each gene's nearest training genes.

    `known` is classes by training genes. With `exact` this is the mean of the exact regression and
    the local ones, which adapt to how crowded a gene's neighbourhood is.
    """
    sums = sparse.csr_array([np.ones(known.shape[1]), known.sum(axis=0)], dtype=np.float32)
    if exact:
        kernel = KernelRows(views, weights, training.rows).whole()
        pulls = local_influence(kernel, RIDGE, training)
        influence, at = exact_influence(kernel, RIDGE, training), pulls.tocoo().coords
        influence[at] += pulls.data
        influence /= 2
        pulls.data = influence[at]
        influence = np.ascontiguousarray(influence.T)
        arrays, (reach, total) = {"scores": known @ influence, "pulls": pulls}, sums @ influence
    else:
        compact = compact_influence(weighted_kernel(views, weights, training.rows), RIDGE, training)
        arrays, (reach, total) = compact.arrays() | {"pulls": compact.pulls()}, compact.scores(sums)
    sizes, scores_of = known.sum(axis=1), _scorer(arrays, known)
    specific = np.flatnonzero(sizes <= max(_SPECIFIC * known.shape[1], np.median(sizes)))
    parts = each(lambda part: scores_of(specific[part]).max(axis=0), blocks(len(specific)), _STEP)
    return arrays | {"reach": reach, "total": total, "best": np.max(parts, axis=0, initial=0)}
