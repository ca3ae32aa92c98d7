"""What a data source must say, and what follows from that."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import cached_property
from typing import ClassVar

import numpy as np
from scipy import sparse

from pucore import progress
from pucore.cache.decorator import cached
from pucore.datasets.dataset import Dataset
from pucore.datasets.manifest import Source
from pucore.errors import InputError
from pucore.parallel import serial_blas
from pucore.sources.vectors import Vectors, View, dense, standardise

#: Genes whose vectors have a lower cosine are no neighbours.
LEAST_CORRELATION = 0.6
#: Unit vectors that differ by less are one vector, rounded in two ways.
_ROUNDING = 1e-4


class DataSource(ABC):
    """A source is one way to compare genes. A subclass needs `kind`, `tables` and `vectors`."""

    #: Its name in menus, options and links.
    kind: ClassVar[str]
    #: The only tables that it can read, beside the genes. A dataset without the first lacks it.
    tables: ClassVar[tuple[str, ...]]
    #: For each of `vectors`: the sharpness of its `View`, and its share of the source's kernel.
    shapes: ClassVar[tuple[tuple[float, float], ...]] = ((2.0, 0.2),)
    #: How its links are named and drawn in a network.
    legend: ClassVar[str] = ""
    colour: ClassVar[str] = "#0072B2"
    citation: ClassVar[str] = ""
    #: Why it tells no gene from another, when it does not.
    when_flat: ClassVar[str] = "all genes have the same values"
    #: Its place in menus.
    order: ClassVar[int] = 9
    #: Where several sources join two genes, their link is drawn as the most direct one.
    directness: ClassVar[int] = 0
    #: Methods that cannot learn its weight use it only when asked to.
    optional: ClassVar[bool] = False
    #: It is in no menu, and only `auto` uses it, for regulators.
    regulation_only: ClassVar[bool] = False

    def __init__(self, dataset: Dataset, name: str) -> None:
        self.dataset = dataset.only(*self.tables)
        self.name = name
        self._manifest = dataset.manifest

    @property
    def inputs(self) -> list[Source]:
        """These are the files that the source was built from, as the dataset lists them."""
        return self._manifest.inputs_of(self.tables[0])

    @property
    def group(self) -> str:
        """This is the source's group of evidence.

        The sources of one group back a candidate only once.

        The group "sequence" only repeats labels that were predicted from sequence, and says
        nothing on whether a regulator controls a gene.
        """
        return self.kind

    @property
    def date(self) -> str:
        """This is the date of the newest input, such as "2024-04".

        It is empty if any is unknown.
        """
        dates = [source.date for source in self.inputs]
        return max(dates) if all(dates) else ""

    @classmethod
    def names(cls, dataset: Dataset) -> Sequence[str]:
        """Return the names of the dataset's sources of this kind. Further ones are "KIND:NAME"."""
        return [cls.kind]

    @abstractmethod
    def vectors(self) -> Sequence[Vectors]:
        """Return one or more matrices with a row for each gene, of length 1 or else of zeros."""

    @cached_property
    def profiles(self) -> Vectors:
        """These are the unit vectors whose cosines a user is shown."""
        return self.views()[0].vectors

    def similarity(self) -> tuple[np.ndarray, np.ndarray]:
        """Return the rows of the genes with data, and a positive semi-definite kernel of them."""
        view = self.views()[0]
        rows = np.flatnonzero(abs(view.vectors).sum(axis=1))
        return rows, view.against(rows).similarity(rows)

    def closeness(self, rows: np.ndarray) -> np.ndarray:
        """Return how close the genes in `rows` are to all genes.

        A link of 0 is not worth showing.
        """
        cosines = dense(self.profiles[rows] @ self.profiles.T)
        return np.where(cosines >= LEAST_CORRELATION, cosines, 0)

    def describe(self, row: int, other: int) -> str:
        """Say what this source sees of two genes, as a short phrase in a biologist's terms."""
        return f"{self.name} similarity {self.cosine(row, other):.2f}"

    def papers(self, row: int, other: int) -> str:
        """Return the PubMed ids of the papers on a link between two genes, joined by "|"."""
        return ""

    def varies(self) -> bool:
        present = self.profiles[abs(self.profiles).sum(axis=1) > 0]
        return min(present.shape) > 0 and (present.max(0) - present.min(0)).max() > _ROUNDING

    @property
    def cache_key(self) -> object:
        return type(self), self.name, self.dataset

    def cosine(self, row: int, other: int) -> float:
        profiles = self.profiles
        if isinstance(profiles, np.ndarray):
            return float(profiles[row].dot(profiles[other]))
        return float(np.vdot(*dense(profiles[[row, other]])))

    def neighbours(self, rows: np.ndarray) -> np.ndarray:
        """Return `closeness`, but with no gene as its own neighbour."""
        values = self.closeness(rows)
        values[np.arange(len(rows)), rows] = 0
        return values

    def views(self) -> list[View]:
        stored = self._stored_vectors()
        return [View(self.name, stored[str(at)], *shape) for at, shape in enumerate(self.shapes)]

    @cached(keep=24, on_disk=True)
    def _stored_vectors(self) -> dict[str, Vectors]:
        progress.report(f"Describing all genes by {self.kind} (first time only)")
        with serial_blas():
            return {str(at): found for at, found in enumerate(self.vectors())}

    def kernel(self, laplacian: str = "normalised") -> np.ndarray:
        """Return `similarity` as a centred kernel over all genes, with ones on its diagonal.

        Only a network has a `laplacian`.
        """
        return self._stored_kernel()

    @cached(keep=1, on_disk=True)
    def _stored_kernel(self, *options: str) -> np.ndarray:
        progress.report(f"Comparing all genes by {self.kind} (first time only)")
        rows, similarity = self.similarity(*options)
        if len(rows) < 2:
            raise InputError(
                f"Fewer than two genes have usable {self.kind} data in {self.dataset.name}."
            )
        return standardise(similarity, rows, len(self.dataset))


def nearest(values: np.ndarray, count: int) -> np.ndarray:
    """Return the places of the `count` highest values above 0, highest first."""
    linked = np.flatnonzero(values > 0)
    return linked[np.argsort(-values[linked], kind="stable")[:count]]


def symmetric(a: np.ndarray, b: np.ndarray, values: np.ndarray, size: int) -> sparse.csr_array:
    """Return the symmetric matrix of pairs that are each listed once."""
    listed = sparse.csr_array((values, (a, b)), shape=(size, size))
    return listed.maximum(listed.T).tocsr()


def links_vary(links: sparse.csr_array) -> bool:
    weights, genes = sparse.triu(links, 1).data, links.shape[0]
    weights = weights[weights > 0]
    return bool(len(weights) and (len(weights) < genes * (genes - 1) // 2 or np.ptp(weights)))
