"""Sequence similarity: each gene is its vector of log E-values against all genes."""

from functools import cached_property

import numpy as np
from scipy import sparse

from pucore.cache.decorator import cached
from pucore.datasets.manifest import Source
from pucore.sources.base import DataSource, links_vary, symmetric
from pucore.sources.vectors import Vectors, unit

LARGEST_EVALUE = 1e-3


class SequenceHits(DataSource):
    kind = "sequence"
    tables = ("hits",)
    shapes = ((3.0, 0.15), (0.0, 0.15))
    legend, colour = "Similar sequence", "#56B4E9"
    citation = "Sequence: Smith and Waterman 1981, J Mol Biol 147:195"
    when_flat = "all proteins align alike, or not at all"
    order, directness = 0, 3

    @property
    def inputs(self) -> list[Source]:
        return self._manifest.inputs_of("proteins")

    @cached_property
    def strengths(self) -> sparse.csr_array:
        """This is ln(10 / E) for each pair.

        It is 0 at the weakest stored hit, and without a hit.
        """
        return self._stored_strengths()["strengths"]

    @cached(keep=1, on_disk=True)
    def _stored_strengths(self) -> dict[str, sparse.csr_array]:
        dataset, hits = self.dataset, self.dataset.table("hits")
        strengths = np.log(10) * (1 - hits["log10_evalue"].to_numpy(np.float64))
        ends = dataset.rows(hits["gene_a"]), dataset.rows(hits["gene_b"])
        return {"strengths": symmetric(*ends, strengths.clip(min=0), len(dataset))}

    def vectors(self) -> tuple[Vectors, Vectors]:
        """Each protein's hits: by their damped strength, and with every sure hit counting alike."""
        sure = self.strengths.copy()
        sure.data = -np.expm1(-(sure.data - np.log(10)).clip(min=0) / 8)
        sure.eliminate_zeros()
        return unit(self._damped()), unit(sure)

    def similarity(self) -> tuple[np.ndarray, np.ndarray]:
        vectors = self._damped()
        lengths = np.sqrt((vectors**2).sum(axis=1))
        rows = np.flatnonzero(lengths)
        scaled = (sparse.diags_array(1 / lengths[rows]) @ vectors[rows]).astype(np.float32)
        return rows, (scaled @ scaled.T).toarray()

    def hits_within(self, evalue: float) -> sparse.csr_array:
        """Return the `strengths` of the hits to other proteins that have at most this E-value."""
        others = self.strengths - sparse.diags_array(self.strengths.diagonal())
        return sparse.csr_array(others * (others >= np.log(10 / evalue)))

    def closeness(self, rows: np.ndarray) -> np.ndarray:
        strengths = self.strengths[rows].toarray()
        return np.where(strengths >= np.log(10 / LARGEST_EVALUE), strengths, 0)

    def describe(self, row: int, other: int) -> str:
        # Indexing the matrix itself takes ten times as long.
        hits = slice(*self.strengths.indptr[row : row + 2])
        if not (strength := self.strengths.data[hits][self.strengths.indices[hits] == other].sum()):
            return "aligns to the same proteins"
        log10_evalue = 1 - strength / np.log(10)
        if log10_evalue < -180:
            return "alignment E < 1e-180"
        return f"alignment E = {10**log10_evalue:.1g}"

    def varies(self) -> bool:
        return links_vary(self.strengths)

    def _damped(self) -> sparse.csr_array:
        """Damp the strengths, lest a protein's hit to itself or chance hits drown its kin."""
        damped = self.strengths.copy()
        damped.data = (np.log1p(damped.data) - 1).clip(min=0)
        damped.eliminate_zeros()
        return damped
