"""Similarity of protein embeddings, or of any other table of features."""

from functools import cached_property

import numpy as np

from pucore.cache.decorator import cached
from pucore.datasets.dataset import Dataset
from pucore.datasets.manifest import Source
from pucore.datasets.tables import table_names
from pucore.installation import imported
from pucore.sources.base import DataSource
from pucore.sources.vectors import gaussian, whitened

_COMPONENTS = 512
_FEW_FEATURES = 8


class Embeddings(DataSource):
    kind = "embeddings"
    tables = ("embeddings",)
    shapes = ((2.0, 0.4),)
    legend, colour = "Similar embedding", "#9AA0A6"
    when_flat = "every feature has one value throughout"
    order, directness = 3, 1
    optional = True

    @classmethod
    def names(cls, dataset: Dataset) -> list[str]:
        return _names(dataset.only("embeddings"))["sources"].tolist()

    @property
    def inputs(self) -> list[Source]:
        table = self.name.partition(":")[2] or str(_names(self.dataset)["first table"][0])
        return self._manifest.inputs_of(self.kind, table)

    @property
    def group(self) -> str:
        return self.inputs[-1].group

    @cached_property
    def profiles(self) -> np.ndarray:
        return self._stored_profiles()

    @cached(keep=1, on_disk=True)
    def _stored_profiles(self) -> np.ndarray:
        rows, features = self._standardised()
        lengths = np.linalg.norm(features, axis=1, keepdims=True).clip(min=1e-9)
        return self._for_all_genes(rows, features / lengths)

    def vectors(self) -> list[np.ndarray]:
        rows, features = self._standardised()
        if 0 < features.shape[1] < _FEW_FEATURES:
            # A direction in so few dimensions says too little, so distances are turned into angles.
            sampler = imported("sklearn.kernel_approximation").RBFSampler
            features = sampler(gamma="scale", random_state=0).fit_transform(features)
        return [whitened(self._for_all_genes(rows, features), _COMPONENTS, 0.5)]

    def similarity(self) -> tuple[np.ndarray, np.ndarray]:
        """Return a Gaussian kernel, as wide for unrelated genes as the expression kernel is."""
        rows, features = self._standardised()
        return rows, gaussian(features, 1 / max(features.shape[1], 1))

    def describe(self, row: int, other: int) -> str:
        name = self.name.partition(":")[2] or "embedding"
        return f"{name} similarity {self.cosine(row, other):.2f}"

    def varies(self) -> bool:
        table = self.dataset.features[self.name]
        return bool((table.max() > table.min()).any())

    def _standardised(self) -> tuple[np.ndarray, np.ndarray]:
        """Return the rows of the genes with features, and those with mean 0 and variance 1."""
        table = self.dataset.features[self.name]
        table = table.loc[:, table.max() > table.min()]
        # Single precision must hold their squares, in any unit. A power of two rounds nothing.
        table = np.ldexp(table, -np.frexp(table.abs().max().to_numpy())[1])
        standardised = ((table - table.mean()) / table.std(ddof=0)).fillna(0)
        return self.dataset.rows(table.index), standardised.to_numpy(np.float32)

    def _for_all_genes(self, rows: np.ndarray, features: np.ndarray) -> np.ndarray:
        widened = np.zeros((len(self.dataset), features.shape[1]), np.float32)
        widened[rows] = features
        return widened


@cached(keep=8, on_disk=True)
def _names(dataset: Dataset) -> dict[str, np.ndarray]:
    """Return the names of the sources, and of the first table, whose source is not called by it."""
    first = table_names(dataset.table("embeddings").columns[:1])
    return {"sources": np.array(list(dataset.features)), "first table": first}
