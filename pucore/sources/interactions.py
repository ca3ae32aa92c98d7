"""Similarity in an interaction network. Each of several networks is a source of its own."""

from functools import cached_property

import numpy as np
from scipy import linalg, sparse, special

from pucore import progress
from pucore.datasets.dataset import Dataset
from pucore.parallel import blocks, each
from pucore.sources.base import DataSource, links_vary, symmetric
from pucore.sources.vectors import Vectors, principal_components, unit
from pucore.wording import count

BETA = 2.0
_COMPONENTS = 128
#: Columns diffused together: few enough to stay in the processor's cache.
_BLOCK = 64


class Interactions(DataSource):
    kind = "interactions"
    tables = ("interactions",)
    shapes = ((0.0, 0.3), (3.0, 0.15))
    legend, colour = "Interaction", "#CC79A7"
    citation = "Network diffusion: Kondor and Lafferty 2002, ICML"
    when_flat = "all genes are linked alike"
    order, directness = 2, 4

    @classmethod
    def names(cls, dataset: Dataset) -> list[str]:
        networks = sorted(dataset.table("interactions")["network"].unique())
        return [f"{cls.kind}:{name}" for name in networks] if len(networks) > 1 else [cls.kind]

    @cached_property
    def links(self) -> sparse.csr_array:
        """Link weights between all of the dataset's genes."""
        dataset, links = self.dataset, self.dataset.table("interactions")
        if self.name != self.kind:
            links = links[links["network"] == self.name.partition(":")[2]]
        links = links[links["gene_a"] != links["gene_b"]]
        ends = dataset.rows(links["gene_a"]), dataset.rows(links["gene_b"])
        return symmetric(*ends, links["weight"].to_numpy(np.float32), len(dataset))

    def vectors(self) -> tuple[Vectors, Vectors]:
        """Each gene with its partners, and its place among the network's main communities.

        Hubs count for less as partners. So does a link whose ends share few other partners, which
        is how most false links look.
        """
        links, degrees = self.links, self.links.sum(axis=1)
        itself = sparse.diags_array((degrees > 0) * links.max())
        damping = sparse.diags_array((1 + degrees) ** -0.25)
        plain = unit((links + itself) @ damping)
        partners = sparse.csr_array(plain.T)

        def supported(block: slice) -> sparse.coo_array:
            return links[block] * np.sqrt((plain[block] @ partners).toarray())

        overlap = sparse.vstack(each(supported, blocks(len(degrees)), "Weighing the interactions"))
        return unit((overlap + itself) @ damping), principal_components(plain, _COMPONENTS, 0.5)

    def kernel(self, laplacian: str = "normalised") -> np.ndarray:
        return self._stored_kernel(laplacian)

    def similarity(self, laplacian: str = "normalised") -> tuple[np.ndarray, np.ndarray]:
        """The diffusion kernel exp(-BETA * Laplacian)."""
        degrees = self.links.sum(axis=1)
        rows = np.flatnonzero(degrees)
        links, degrees = self.links[rows][:, rows], degrees[rows]
        if laplacian == "normalised":
            scale = sparse.diags_array(degrees**-0.5)
            return rows, diffuse((scale @ links @ scale).tocsr(), BETA)
        plain = (sparse.diags_array(degrees) - links).toarray().astype(np.float32)
        values, vectors = linalg.eigh(plain, overwrite_a=True, driver="evd")
        vectors *= np.exp(-BETA * values / 2)
        return rows, vectors @ vectors.T

    def closeness(self, rows: np.ndarray) -> np.ndarray:
        # Among equal links, one to a hub says least.
        specific = (1 + 0.01 / (1 + self.links.sum(axis=0))).astype(np.float32)
        return self.links[rows].toarray() * specific

    def describe(self, row: int, other: int) -> str:
        where = f" in {self.name.partition(':')[2]}" if self.name != self.kind else ""
        starts, ends = self.links.indptr, self.links.indices
        own, theirs = (ends[starts[gene] : starts[gene + 1]] for gene in (row, other))
        if other in own:
            return f"interacts{where}"
        if shared := len(np.intersect1d(own, theirs, assume_unique=True)):
            return f"{count(shared, 'shared partner')}{where}"
        return f"indirect link{where or ' in the network'}"

    def varies(self) -> bool:
        return links_vary(self.links)


def diffuse(walk: sparse.csr_array, beta: float) -> np.ndarray:
    """exp(-beta * (I - walk)), for a symmetric `walk` with eigenvalues in [-1, 1].

    A Chebyshev series needs about nine sparse products where a general routine needs dozens.
    """
    size = walk.shape[0]
    weights = 2 * special.ive(np.arange(64), beta).astype(np.float32)
    weights = weights[weights > 1e-6]
    walk = walk.astype(np.float32)
    kernel = np.empty((size, size), np.float32)
    for start in range(0, size, _BLOCK):
        progress.report("Diffusing over the interaction network", start, size)
        previous = np.eye(size, min(_BLOCK, size - start), -start, dtype=np.float32)
        current = walk @ previous
        total = weights[0] / 2 * previous + weights[1] * current
        for weight in weights[2:]:
            previous, current = current, 2 * (walk @ current) - previous
            total += weight * current
        kernel[start : start + _BLOCK] = total.T
    return kernel
