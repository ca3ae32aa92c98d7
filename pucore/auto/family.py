"""The classes that are fitted together: the terms of one aspect, or all regulators."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from pucore.auto.hierarchy import Hierarchy
from pucore.auto.ridge import Training
from pucore.cache.decorator import cached
from pucore.cache.disk import give_back_memory
from pucore.datasets.dataset import Dataset
from pucore.datasets.labels import Labels
from pucore.tasks.leads import lead_kinds
from pucore.tasks.method import ANNOTATIONS
from pucore.tasks.own_terms import parentage

#: What it takes to calibrate: classes with two or more known genes, and known genes in all.
_FEWEST_CLASSES, _FEWEST_KNOWN = 10, 30
#: The most pairs of a class and a gene whose scores are held at once.
MOST_PAIRS = 16_000_000

#: Arrays whose first axis is some of a family's classes, under the names that `Model` has.
Rows = dict[str, np.ndarray]


class Family(NamedTuple):
    """The classes of one aspect with at least `fewest` known genes, and how to rank for them."""

    dataset: Dataset
    labels: Labels
    aspect: str
    fewest: int
    sources: tuple[str, ...]
    #: Whether they are the default sources. Only then may the kinds of lead, which draw on all
    #: of them, correct the ranking.
    complete: bool
    seed: int
    #: False for the compact form of the ridge regression.
    exact: bool

    @property
    def keys(self) -> pd.Index:
        return self._classes.keys

    @property
    def sizes(self) -> np.ndarray:
        return self._classes.sizes

    @property
    def hierarchy(self) -> Hierarchy:
        return self._classes.hierarchy

    @property
    def learned_from(self) -> np.ndarray:
        """A gene with no term in the aspect is no example of lacking one, so it is only scored."""
        return self.labels.annotated(self.aspect) if self.aspect else ~self.labels.hidden

    @property
    def can_calibrate(self) -> bool:
        return self._classes.enough

    @property
    def is_large(self) -> bool:
        return len(self.keys) * len(self.dataset) > MOST_PAIRS

    @property
    def sample(self) -> np.ndarray:
        """The classes that curves are fitted on, descendants first. In a small family, all."""
        order = self.hierarchy.under()
        drawn = np.random.default_rng(self.seed).permutation(len(order))
        return order[np.sort(drawn[: MOST_PAIRS // len(self.dataset)])]

    @property
    def compared_by(self) -> tuple[str, ...]:
        return tuple(source for source in self.sources if source != ANNOTATIONS)

    @property
    def of_data(self) -> "Family":
        """Without what the data's scores do not depend on."""
        return self._replace(sources=self.compared_by, complete=False)

    @property
    def reads_annotations(self) -> bool:
        """Held-out genes have no annotations to read, and a test compares only them."""
        return ANNOTATIONS in self.sources and not self.labels.hidden.any()

    def members(self, classes: np.ndarray) -> np.ndarray:
        return self.labels.members(self.keys[classes])

    def leads(self, classes: np.ndarray) -> np.ndarray:
        return lead_kinds(self.dataset, self.labels, self.keys[classes], self.sources)

    @property
    def _classes(self) -> "_Classes":
        return _classes_of(self.dataset, self.labels, self.aspect, self.fewest)


class _Classes(NamedTuple):
    keys: pd.Index
    sizes: np.ndarray
    hierarchy: Hierarchy
    enough: bool


@cached(keep=24)
def _classes_of(dataset: Dataset, labels: Labels, aspect: str, fewest: int) -> _Classes:
    chosen = np.flatnonzero((labels.classes["aspect"] == aspect) & (labels.sizes >= fewest))
    links = sparse.csr_array((len(chosen), len(chosen)), dtype=bool)
    if labels.kind == "term":
        links = parentage(dataset, labels.classes.index)[chosen][:, chosen]
    sizes, known = labels.sizes.to_numpy()[chosen], labels.positive[:, chosen].sum(axis=1) > 0
    groups = Training.of(known, dataset.operon_groups).groups[known]
    learnable = (sizes >= 2) & (sizes < known.sum())
    enough = learnable.sum() >= _FEWEST_CLASSES and len(np.unique(groups)) >= _FEWEST_KNOWN
    return _Classes(labels.classes.index[chosen], sizes, Hierarchy(links), bool(enough))


def joined(parts: list[Rows]) -> Rows:
    """The parts are emptied as they are joined, so that only one array at a time is held twice."""
    whole = {}
    for name in list(parts[0]):
        give_back_memory()
        whole[name] = np.concatenate([part.pop(name) for part in parts])
    give_back_memory()
    return whole
