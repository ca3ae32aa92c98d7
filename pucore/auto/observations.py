"""What a source says about a pair of genes, in a biologist's terms."""

from collections.abc import Callable

import numpy as np
from scipy import sparse

from pucore.datasets.dataset import Dataset
from pucore.formats.reading import count
from pucore.kernels.expression import unit_profiles
from pucore.kernels.neighbours import unit_embeddings
from pucore.kernels.network import adjacency
from pucore.kernels.sequence import hit_strengths
from pucore.kernels.sources import network_name, source_kind
from pucore.memo import Memo

Observer = Callable[[int, int], str]

_observers = Memo(12)


def observation(dataset: Dataset, source: str, row: int, other: int) -> str:
    """A short phrase such as "alignment E = 2e-31"."""
    make = _OBSERVERS[source_kind(source)]
    return _observers.get((dataset.digest, source), lambda: make(dataset, source))(row, other)


def _alignments(dataset: Dataset, _: str) -> Observer:
    strengths = hit_strengths(dataset)

    def observe(row: int, other: int) -> str:
        if not (strength := strengths[row, other]):
            return "aligns to the same proteins"
        log10_evalue = 1 - strength / np.log(10)
        if log10_evalue < -180:
            return "alignment E < 1e-180"
        return f"alignment E = {10**log10_evalue:.1g}"

    return observe


def _correlations(dataset: Dataset, _: str) -> Observer:
    profiles = unit_profiles(dataset)
    return lambda row, other: f"co-expression r = {profiles[row] @ profiles[other]:.2f}"


def _interactions(dataset: Dataset, source: str) -> Observer:
    links = adjacency(dataset, network_name(dataset, source))
    where = f" in {network_name(dataset, source)}" if ":" in source else ""

    def observe(row: int, other: int) -> str:
        partners = _partners(links, row)
        if other in partners:
            return f"interacts{where}"
        shared = len(np.intersect1d(partners, _partners(links, other), assume_unique=True))
        if not shared:
            return f"indirect link{where or ' in the network'}"
        return f"{count(shared, 'shared partner')}{where}"

    return observe


def _embeddings(dataset: Dataset, source: str) -> Observer:
    unit, name = unit_embeddings(dataset, source), source.partition(":")[2] or "embedding"
    return lambda row, other: f"{name} similarity {unit[row] @ unit[other]:.2f}"


def _distances(dataset: Dataset, _: str) -> Observer:
    places = dataset.table("positions").set_index("gene").reindex(dataset.genes.index)
    chromosome, start, end = (places[name].to_numpy() for name in ("chromosome", "start", "end"))

    def observe(row: int, other: int) -> str:
        if chromosome[row] != chromosome[other]:
            return "neighbouring operon"
        gap = max(start[row] - end[other], start[other] - end[row], 0)
        return f"{gap:,.0f} bases away" if gap else "adjacent"

    return observe


def _partners(links: sparse.csr_array, row: int) -> np.ndarray:
    return links.indices[links.indptr[row] : links.indptr[row + 1]]


_OBSERVERS = {
    "sequence": _alignments,
    "expression": _correlations,
    "interactions": _interactions,
    "embeddings": _embeddings,
    "positions": _distances,
}
