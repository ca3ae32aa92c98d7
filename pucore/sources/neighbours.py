"""Each gene's nearest genes, in any matrix of similarities and by each source."""

from collections.abc import Callable

import numpy as np
from scipy import sparse

from pucore.cache.decorator import cached
from pucore.cache.shipped import rounded
from pucore.datasets.dataset import Dataset
from pucore.parallel import blocks, each, serial_blas
from pucore.sources.base import DataSource
from pucore.sources.positions import operon_numbers, same_group

_NEAREST = 40
#: For each entry that is wanted of a row.
_GROUPS = 10
#: What their cosines are rounded to.
_STEP = 2**-8


def nearest_genes(dataset: Dataset, source: DataSource) -> sparse.csr_array:
    """Genes by genes: the cosines of each gene's nearest, outside its own operon."""
    return _nearest(source, operon_numbers(dataset))["cosines"]


@cached(keep=12, on_disk=True, shipped=True)
@serial_blas()
def _nearest(source: DataSource, operons: np.ndarray) -> dict[str, sparse.csr_array]:
    panel = source.views()[0].against(np.arange(len(operons)))
    return {"cosines": rounded(strongest(panel.cosines, _NEAREST, same_group(operons)), _STEP)}


def strongest(
    rows_of: Callable[[slice], np.ndarray], count: int, barred: sparse.csr_array
) -> sparse.csr_array:
    """Only the `count` largest entries above 0 in each row of a matrix, `barred` ones aside."""
    parts = each(
        lambda block: _strongest(np.array(rows_of(block)), count, barred[block]),
        blocks(barred.shape[0], 128),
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
