"""Each gene's nearest genes in a view, and how much each one's label says about the gene.

A gene g has its own ridge regression on its nearest genes N. With the view's kernel K, their
influence on it is (K[N, N] + I)^-1 K[N, g]. No label is read, so this is worked out once for a
source. A gene's own operon is never among its neighbours, so all that is built on them leaves the
gene and its operon out.
"""

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from pucore.cache.decorator import cached
from pucore.datasets.dataset import Dataset
from pucore.parallel import blocks, each, serial_blas
from pucore.sources.kernel_rows import ROWS_AT_ONCE
from pucore.sources.positions import operon_numbers, same_group
from pucore.sources.registry import sources_of, views_of
from pucore.sources.vectors import View, compressed, dense

NEIGHBOURS = 56
#: This is added to the kernel's diagonal, which is 1, or 2 where a second kernel is added.
_RIDGE = 1
#: An influence is stored as a whole number of these steps, and so is the root of a similarity.
INFLUENCE_STEP, _ROOT_STEP = np.float32(2**-8), np.float32(2**-5)
#: `strongest` first looks at so many groups of columns for each entry that is wanted.
_GROUPS = 10


class Neighbours(NamedTuple):
    """Both matrices have a row for each neighbour, and a column for the gene that it is near."""

    source: str
    #: Whether each gene stands for its whole operon in this view.
    of_operons: bool
    #: The square of the similarity, so that the nearest neighbours count for most.
    closeness: sparse.csr_array
    influence: sparse.csr_array


def neighbours_of(dataset: Dataset, names: Iterable[str]) -> list[Neighbours]:
    """Return the neighbours in each view of these sources. Other names are passed over."""
    sources = sources_of(dataset)
    return [
        view
        for name in names
        if name in sources
        for view in _neighbours(
            dataset.only(*sources[name].tables, "operons"), name, len(sources[name].shapes)
        )
    ]


@cached(keep=12)
def _neighbours(dataset: Dataset, name: str, plain_views: int) -> list[Neighbours]:
    stored, views = _stored_neighbours(dataset, name), []
    for at in range(len(stored) // 2):
        roots = stored[f"similarity {at}"]
        values = (roots.data * _ROOT_STEP) ** 4, stored[f"influence {at}"] * INFLUENCE_STEP
        matrices = (sparse.csr_array((v, roots.indices, roots.indptr), roots.shape) for v in values)
        views.append(Neighbours(name, at >= plain_views, *matrices))
    return views


@cached(keep=1, on_disk=True, shipped=True)
def _stored_neighbours(dataset: Dataset, name: str) -> dict[str, Any]:
    stored = {}
    for at, view in enumerate(views_of(dataset, [name])):
        # Where all genes are alike, the nearest would be an arbitrary few.
        seen = (
            view if sources_of(dataset)[name].varies() else replace(view, vectors=0 * view.vectors)
        )
        similarity, influence = local_ridge(seen, operon_numbers(dataset))
        similarity.data = (np.sqrt(similarity.data) / _ROOT_STEP).round().astype(np.uint8)
        stored[f"similarity {at}"] = similarity
        stored[f"influence {at}"] = (influence.data / INFLUENCE_STEP).round().astype(np.int16)
    return stored


@serial_blas()
def local_ridge(
    view: View, operons: np.ndarray, added: sparse.csr_array | None = None
) -> tuple[sparse.csr_array, sparse.csr_array]:
    """Return the similarity and the influence of each gene's nearest, as neighbours by genes.

    `added` holds the similarities of a second kernel, for some pairs only. Two neighbours are
    taken to be as alike in it as they are to the gene, which keeps the regression solvable.
    """
    panel, size = view.against(np.arange(len(operons))), len(operons)
    second = sparse.csr_array((size, size), dtype=np.float32) if added is None else added

    def summed(block: slice) -> np.ndarray:
        rows, more = panel.cosines(block), second[block].tocoo()
        rows[more.coords] += more.data
        return rows

    nearest = strongest(summed, NEIGHBOURS, same_group(operons))
    # A gene with few neighbours is padded with unrelated ones, so that all are solved at once.
    real = np.arange(NEIGHBOURS) < np.diff(nearest.indptr)[:, None]
    genes, slots = real.nonzero()
    columns, (to_gene, extra) = np.zeros(real.shape, np.int32), np.zeros((2, *real.shape), "f4")
    columns[real], extra[real] = nearest.indices, dense(second[genes, nearest.indices])
    to_gene[real] = view.similarity(nearest.data - extra[real]) + extra[real]
    among, weights = np.zeros((*real.shape, NEIGHBOURS), np.float32), np.empty_like(to_gene)
    order = np.argsort(nearest.indices, kind="stable")
    starts = np.searchsorted(nearest.indices[order], np.arange(size + 1))

    def compare(block: slice) -> None:
        """Fill in the cosines of this block's genes, wherever they are neighbours."""
        at = order[starts[block.start] : starts[block.stop]]
        places = (nearest.indices[at, None] - block.start) * size + columns[genes[at]]
        among[genes[at], slots[at]] = panel.cosines(block).take(places)

    def solve(block: slice) -> None:
        system, roots = view.similarity(among[block]) * real[block, None], np.sqrt(extra[block])
        system += roots[:, None] * roots[:, :, None]
        system[:, range(NEIGHBOURS), range(NEIGHBOURS)] = _RIDGE + 1 + (added is not None)
        weights[block] = np.linalg.solve(system, to_gene[block, :, None])[:, :, 0]

    each(compare, blocks(size, ROWS_AT_ONCE), "Comparing each gene's neighbours")
    each(solve, blocks(size, ROWS_AT_ONCE), "Weighing each gene's neighbours")
    similarity, influence = (
        compressed(sparse.csr_array((of[real], nearest.indices, nearest.indptr), nearest.shape).T)
        for of in (to_gene, weights)
    )
    return similarity, influence


def strongest(
    rows_of: Callable[[slice], np.ndarray], count: int, barred: sparse.csr_array
) -> sparse.csr_array:
    """Keep the `count` largest entries above 0 in each row of a matrix, `barred` ones aside.

    `rows_of` gives a block of the matrix's rows, which is overwritten.
    """
    parts = each(
        lambda block: _strongest(rows_of(block), count, barred[block]),
        blocks(barred.shape[0], ROWS_AT_ONCE),
        "Finding each gene's neighbours",
    )
    return sparse.csr_array(sparse.vstack(parts))


def _strongest(values: np.ndarray, count: int, barred: sparse.csr_array) -> sparse.csr_array:
    values[barred.nonzero()] = 0
    # The best of the peaks of interleaved groups are nearly the best of all, and quick to sort.
    depth = max(1, values.shape[1] // (_GROUPS * count))
    peaks = (
        values[:, : values.shape[1] // depth * depth].reshape(len(values), depth, -1).max(axis=1)
    )
    least = np.sort(peaks)[:, -min(count, peaks.shape[1]), None].clip(min=1e-6)
    rows, columns = np.divmod(np.flatnonzero(values >= least), values.shape[1])
    # Of a crowd of equals, only as many as are wanted.
    order = np.lexsort((-values[rows, columns], rows))
    kept = order[np.arange(len(rows)) - np.searchsorted(rows, rows) < count]
    at = rows[kept], columns[kept]
    return sparse.csr_array((values[at], at), values.shape)
