"""Similarity in an interaction network. Each of several networks is a source of its own."""

from functools import cached_property

import numpy as np
import scipy
from scipy import sparse, special

from pucore import progress
from pucore.cache.decorator import cached
from pucore.datasets.dataset import Dataset
from pucore.datasets.manifest import Source
from pucore.parallel import blocks, each
from pucore.sources.base import DataSource, links_vary, symmetric
from pucore.sources.vectors import Vectors, compressed, principal_components, product, unit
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
        networks = _networks(dataset.only("interactions")).tolist()
        return [f"{cls.kind}:{name}" for name in networks] if len(networks) > 1 else [cls.kind]

    @cached_property
    def network(self) -> str:
        return self.name.partition(":")[2] or str(_networks(self.dataset)[0])

    @property
    def inputs(self) -> list[Source]:
        return self._manifest.inputs_of(self.kind, self.network)

    @cached_property
    def links(self) -> sparse.csr_array:
        """This matrix holds the weights of the links between all of the dataset's genes."""
        return _links(self.dataset, self.network)["weights"]

    def papers(self, row: int, other: int) -> str:
        cited = _links(self.dataset, self.network).get("cited")
        place = 0 if cited is None else int(cited[row, other])
        return self.dataset.table("interactions")["papers"].iloc[place - 1] if place else ""

    def vectors(self) -> tuple[Vectors, Vectors]:
        """Each gene with its partners, and its place among the network's main communities.

        Hubs count for less as partners. So does a link whose ends share few other partners, which
        is how most false links look.
        """
        links, degrees = self.links, self.links.sum(axis=1)
        itself = sparse.diags_array((degrees > 0) * links.max())
        damping = sparse.diags_array((1 + degrees) ** -0.25)
        plain = unit((links + itself) @ damping)
        partners = compressed(plain.T)

        def supported(block: slice) -> sparse.csr_array:
            return links[block].sqrt() * (links[block] * product(plain[block], partners)).sqrt()

        overlap = sparse.vstack(
            each(supported, blocks(len(degrees), 64), "Weighing the interactions")
        )
        return unit((overlap + itself) @ damping), principal_components(plain, _COMPONENTS, 0.5)

    def kernel(self, laplacian: str = "normalised") -> np.ndarray:
        return self._stored_kernel(laplacian)

    def similarity(self, laplacian: str = "normalised") -> tuple[np.ndarray, np.ndarray]:
        """Return the diffusion kernel exp(-BETA * Laplacian)."""
        degrees = self.links.sum(axis=1)
        rows = np.flatnonzero(degrees)
        links, degrees = self.links[rows][:, rows], degrees[rows]
        if laplacian == "normalised":
            scale = sparse.diags_array(degrees**-0.5)
            return rows, diffuse((scale @ links @ scale).tocsr(), BETA)
        plain = (sparse.diags_array(degrees) - links).toarray().astype(np.float32)
        values, vectors = scipy.linalg.eigh(plain, overwrite_a=True, driver="evd")
        vectors *= np.exp(-BETA * values / 2)
        return rows, vectors @ vectors.T

    def closeness(self, rows: np.ndarray) -> np.ndarray:
        # Among equal links, one to a hub says least.
        specific = (1 + 0.01 / (1 + self.links.sum(axis=0))).astype(np.float32)
        return self.links[rows].toarray() * specific

    def describe(self, row: int, other: int) -> str:
        # A file or table that is just called "interactions" names no source.
        where = "" if self.network.casefold() == self.kind else f" in {self.network}"
        starts, ends = self.links.indptr, self.links.indices
        own, theirs = (ends[starts[gene] : starts[gene + 1]] for gene in (row, other))
        if other in own:
            return f"interacts{where}"
        if shared := len(np.intersect1d(own, theirs, assume_unique=True)):
            return f"{count(shared, 'shared partner')}{where}"
        return f"indirect link{where or ' in the network'}"

    def varies(self) -> bool:
        return links_vary(self.links)


@cached(keep=8, on_disk=True)
def _networks(dataset: Dataset) -> np.ndarray:
    return np.array(sorted(dataset.table("interactions")["network"].unique()))


@cached(keep=12, on_disk=True)
def _links(dataset: Dataset, network: str) -> dict[str, sparse.csr_array]:
    """Return a network's `weights`. For papers, `cited` has each link's table row from 1."""
    links = dataset.table("interactions").reset_index(drop=True)
    links = links[(links["network"] == network) & (links["gene_a"] != links["gene_b"])]
    ends = dataset.rows(links["gene_a"]), dataset.rows(links["gene_b"])
    found = {"weights": symmetric(*ends, links["weight"].to_numpy(np.float32), len(dataset))}
    if "papers" in links:
        found["cited"] = symmetric(*ends, links.index.to_numpy() + 1, len(dataset))
    return {name: compressed(matrix) for name, matrix in found.items()}


def diffuse(walk: sparse.csr_array, beta: float) -> np.ndarray:
    """Return exp(-beta * (I - walk)), for a symmetric `walk` with eigenvalues in [-1, 1].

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
