"""The data sources of a dataset, the kernel of each, and their weighted mean."""

from collections.abc import Mapping

import numpy as np

from pucore import progress
from pucore.cache.keys import digest
from pucore.datasets.cache import cached_array
from pucore.datasets.dataset import Dataset
from pucore.errors import InputError
from pucore.kernels.centring import standardise
from pucore.kernels.embedding import embedding_similarity
from pucore.kernels.expression import expression_similarity
from pucore.kernels.network import adjacency, network_similarity
from pucore.kernels.sequence import sequence_similarity
from pucore.memo import Memo

#: The table that each kind of source is computed from.
TABLES = {
    "sequence": "hits",
    "expression": "expression",
    "interactions": "interactions",
    "embeddings": "embeddings",
}

_names = Memo(8)
_combined = Memo(2)


def source_kind(source: str) -> str:
    """Each of several networks is a source "interactions:NAME", and further features likewise."""
    return source.partition(":")[0]


def available_sources(dataset: Dataset) -> tuple[str, ...]:
    networks = _networks(dataset)
    sources: list[str] = []
    for kind, table in TABLES.items():
        if kind == "interactions" and len(networks) > 1:
            sources += [f"{kind}:{network}" for network in networks]
        elif kind == "embeddings":
            sources += dataset.features
        elif dataset.has(table):
            sources.append(kind)
    return tuple(sources)


def network_name(dataset: Dataset, source: str) -> str:
    """The network behind an interactions source."""
    return source.partition(":")[2] or _networks(dataset)[0]


def source_kernel(dataset: Dataset, source: str, laplacian: str = "normalised") -> np.ndarray:
    """One source's centred kernel over all genes, with ones on its diagonal. Cached on disk."""
    available = available_sources(dataset)
    if source not in available:
        raise InputError(
            f"The dataset {dataset.name} has no source {source!r}; it has {', '.join(available)}."
        )
    kind = source_kind(source)
    normalised = kind != "interactions" or laplacian == "normalised"

    def compute() -> np.ndarray:
        progress.report(f"Comparing all genes by {kind} (first time only)")
        if kind == "interactions":
            links = adjacency(dataset, network_name(dataset, source))
            rows, similarity = network_similarity(links, normalised)
        elif kind == "embeddings":
            rows, similarity = embedding_similarity(dataset, source)
        elif kind == "sequence":
            rows, similarity = sequence_similarity(dataset)
        else:
            rows, similarity = expression_similarity(dataset)
        if len(rows) < 2:
            raise InputError(f"Fewer than two genes have usable {kind} data in {dataset.name}.")
        return standardise(similarity, rows, len(dataset))

    key = digest(dataset.table_digest(TABLES[kind]), source, normalised)
    return cached_array(kind, key, compute)


def combined_kernel(
    dataset: Dataset, weights: Mapping[str, float], laplacian: str = "normalised"
) -> np.ndarray:
    """The weighted mean of the sources' kernels: genes by genes, read-only, unit diagonal."""
    total = sum(weights.values())
    shares = sorted((source, weight / total) for source, weight in weights.items() if weight > 0)

    def combine() -> np.ndarray:
        if len(shares) == 1:
            return source_kernel(dataset, shares[0][0], laplacian)
        combined = np.zeros((len(dataset), len(dataset)), np.float32)
        for source, share in shares:
            kernel = source_kernel(dataset, source, laplacian)
            for start in range(0, len(dataset), 64):
                combined[start : start + 64] += share * kernel[start : start + 64]
        np.fill_diagonal(combined, 1)
        combined.flags.writeable = False
        return combined

    return _combined.get((dataset.digest, tuple(shares), laplacian), combine)


def _networks(dataset: Dataset) -> list[str]:
    return _names.get(
        dataset.digest, lambda: sorted(dataset.table("interactions")["network"].unique())
    )
