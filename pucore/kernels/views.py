"""The similarities that `auto` weighs. They are computed from vectors when needed, not stored."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy import sparse

from pucore import progress
from pucore.cache.keys import digest
from pucore.datasets.dataset import Dataset
from pucore.kernels import genome, vectors
from pucore.kernels.blockwise import serial_blas
from pucore.kernels.bundles import cached_bundle
from pucore.kernels.network import adjacency
from pucore.kernels.sources import TABLES, network_name, source_kind
from pucore.kernels.vectors import Vectors, dense
from pucore.memo import Memo

#: Positions say something about regulation alone, and so are no general source.
POSITIONS = "positions"
#: The sharpness of each view of a kind of source, and its weight before any is learned.
_SHAPES = {
    "sequence": ((3.0, 0.15), (0.0, 0.15)),
    "expression": ((2.5, 0.1),),
    "interactions": ((0.0, 0.3), (3.0, 0.15)),
    "embeddings": ((2.0, 0.4),),
    "positions": ((0.0, 0.3), (0.0, 0.05)),
}

_views = Memo(12)


@dataclass(frozen=True, eq=False)
class View:
    """A kernel: (exp(sharpness * cosine) - 1) / (exp(sharpness) - 1), or the plain cosine at 0.

    That is a Gaussian kernel shifted so that unrelated genes, and missing ones, have similarity 0.
    """

    source: str
    vectors: Vectors
    sharpness: float
    prior: float
    of_operons: bool = False

    def similarity(self, cosines: np.ndarray) -> np.ndarray:
        """Overwrites `cosines`."""
        if self.sharpness:
            cosines *= self.sharpness
            np.exp(cosines, out=cosines)
            cosines -= 1
            cosines /= np.float32(np.expm1(self.sharpness))
        return cosines

    def paired(self, rows: np.ndarray, others: np.ndarray) -> np.ndarray:
        """The similarity of each of `rows` to the gene at the same place in `others`."""
        return self.similarity((self.vectors[rows] * self.vectors[others]).sum(axis=1))

    def against(self, columns: np.ndarray) -> "Panel":
        chosen = self.vectors[columns].T
        return Panel(self, sparse.csr_array(chosen) if sparse.issparse(chosen) else chosen)


@dataclass(frozen=True, eq=False)
class Panel:
    """A view of any genes against a fixed set of them."""

    view: View
    columns: Vectors

    def cosines(self, rows: np.ndarray | slice) -> np.ndarray:
        return dense(self.view.vectors[rows] @ self.columns)

    def similarity(self, rows: np.ndarray | slice) -> np.ndarray:
        return self.view.similarity(self.cosines(rows))


def views_of(dataset: Dataset, sources: Sequence[str]) -> list[View]:
    """With operons, a source is also seen with each gene standing for its whole operon."""
    return [
        view
        for source in sources
        if source_kind(source) in _SHAPES
        for view in _views.get((dataset.digest, source), partial(_load, dataset, source))
    ]


def _load(dataset: Dataset, source: str) -> list[View]:
    kind = source_kind(source)

    @serial_blas()
    def compute() -> dict[str, Vectors]:
        progress.report(f"Describing all genes by {kind} (first time only)")
        return {str(at): found for at, found in enumerate(_vectors(dataset, source))}

    tables = dataset.table_digest(TABLES.get(kind, kind), "operons", "positions")
    stored = cached_bundle("vectors", digest(tables, source), compute)
    views = [View(source, stored[str(at)], *shape) for at, shape in enumerate(_SHAPES[kind])]
    if dataset.operon_groups is not None and kind != POSITIONS:
        last = views[-1]
        means = genome.operon_means(dataset, last.vectors)
        views.append(View(source, means, last.sharpness, last.prior, of_operons=True))
    return views


def _vectors(dataset: Dataset, source: str) -> Sequence[Vectors]:
    match source_kind(source):
        case "sequence":
            return vectors.homologue_vectors(dataset)
        case "expression":
            return [vectors.expression_vectors(dataset)]
        case "interactions":
            return vectors.partner_vectors(adjacency(dataset, network_name(dataset, source)))
        case "embeddings":
            return [vectors.embedding_vectors(dataset, source)]
        case _:
            return genome.position_vectors(dataset)
