"""What the combiner is told about a class and a gene. None of it rests on the gene's own labels."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy import sparse

from pucore.auto.hierarchy import Hierarchy
from pucore.auto.regulator_features import RegulatorFeatures
from pucore.auto.ridge import Ridge, Training
from pucore.datasets.dataset import Dataset
from pucore.sources.neighbours import nearest_genes
from pucore.sources.positions import membership
from pucore.sources.registry import sources_of
from pucore.sources.vectors import View, compressed, product

#: The first two features. The combiner lets them change the weight of all others.
SIZE, STRENGTH = 0, 1
#: Ridge scores this near 0 are on a linear scale, and larger ones on a logarithmic one.
_FAINT = 0.02
#: What a feature rests on, if not on one source's link between regulator and gene.
KNOWN_GENES, CONTEXT = "known genes", "context"


class Neighbours(NamedTuple):
    """What one source says on its own: how many of a gene's nearest are known, and how near."""

    #: Training genes by genes: cosines to the fourth power, so that a sum is near its largest term.
    strengths: sparse.csr_array
    #: For each gene, the sum of all strengths.
    total: np.ndarray

    @property
    def crowding(self) -> np.ndarray:
        return self.total**0.25

    def of(self, known: sparse.csr_array) -> tuple[np.ndarray, np.ndarray]:
        """Classes by genes: the nearness of the known neighbours, and their share of the vote."""
        won = product(known, self.strengths)
        return np.sqrt(np.sqrt(won)), np.sqrt(won / self.total)


def source_neighbours(
    dataset: Dataset, views: Sequence[View], training: Training
) -> list[Neighbours]:
    """One for each source, from its first view."""
    neighbours = []
    for source in dict.fromkeys(view.source for view in reversed(views)):
        strengths = nearest_genes(dataset, sources_of(dataset)[source])[:, training.rows].power(4)
        neighbours.append(Neighbours(compressed(strengths.T), strengths.sum(axis=1) + 1e-6))
    return neighbours


@dataclass(frozen=True, eq=False)
class Features:
    #: Classes by training genes.
    known: sparse.csr_array
    training: Training
    ridge: Ridge
    neighbours: Sequence[Neighbours]
    hierarchy: Hierarchy
    regulators: RegulatorFeatures | None

    @cached_property
    def sizes(self) -> np.ndarray:
        return self.known.sum(axis=1)

    @cached_property
    def _operons(self) -> np.ndarray:
        """A class's size in operons, which one long operon cannot swing."""
        member = membership(self.training.groups[self.training.rows])
        return (self.known @ member > 0).sum(axis=1).astype(np.float32)

    @cached_property
    def origins(self) -> np.ndarray:
        """For each feature: `KNOWN_GENES`, `CONTEXT`, or a source linking gene and regulator."""
        return np.array([origin for origin, _ in self._listed(np.arange(1))])

    def of(self, classes: np.ndarray) -> np.ndarray:
        """Features by these classes by genes."""
        values = np.broadcast_arrays(*(value for _, value in self._listed(classes)))
        return np.stack(values, dtype=np.float32)

    def _listed(self, classes: np.ndarray) -> list[tuple[str, np.ndarray]]:
        ridge, known = self.ridge.of(classes), self.known[classes]
        spread = ridge.std(axis=1, keepdims=True) + 1e-6
        of_known = [_stretched(ridge), ridge, np.arcsinh(ridge / spread)]
        of_known += [value for near in self.neighbours for value in near.of(known)]
        context = list(self.of_genes)
        if any(self.hierarchy.parents):
            parent = self._related([self.hierarchy.parents[at] for at in classes], np.min, 1)
            child = self._related([self.hierarchy.children[at] for at in classes], np.max, 0)
            context += [parent, _stretched(parent), _stretched(child)]
        return [
            (CONTEXT, np.log((self._operons[classes, None] + 0.5) / len(self.training.rows))),
            *((KNOWN_GENES, value) for value in of_known),
            *((CONTEXT, value) for value in context),
            *(self.regulators.of_pairs(classes, known) if self.regulators else ()),
        ]

    @cached_property
    def of_genes(self) -> list[np.ndarray]:
        """How well a gene fits some other class, all classes, and the data as a whole."""
        return [
            self.ridge.best,
            self.ridge.total * len(self.training.rows) / self.sizes.sum(),
            self.ridge.reach,
            *(near.crowding for near in self.neighbours),
            *(self.regulators.of_genes() if self.regulators else ()),
        ]

    def _related(
        self, relatives: list[list[int]], reduce: Callable[..., object], otherwise: float
    ) -> np.ndarray:
        found = np.full((len(relatives), len(self.ridge.reach)), otherwise, np.float32)
        terms = np.array(sorted({term for some in relatives for term in some}), int)
        scores = self.ridge.of(terms)
        for row, some in zip(found, relatives, strict=True):
            if some:
                reduce(scores[terms.searchsorted(some)], axis=0, out=row)
        return found


def _stretched(scores: np.ndarray) -> np.ndarray:
    return np.arcsinh(scores / _FAINT)
