"""What each source says on its own: how many of a gene's nearest genes are known, and how near."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
from scipy import sparse

from pucore.auto.influence import Training, strongest
from pucore.cache.keys import digest
from pucore.datasets.dataset import Dataset
from pucore.kernels.bundles import cached_bundle
from pucore.kernels.views import View
from pucore.memo import Memo

VOTERS = 40

_neighbours = Memo(12)


class Votes(NamedTuple):
    #: Training genes by genes: cosines to the fourth power, so that a sum is near its largest term.
    strengths: sparse.csr_array
    #: For each gene, the sum of all strengths.
    total: np.ndarray

    @property
    def crowding(self) -> np.ndarray:
        return self.total**0.25

    def of(self, known: sparse.csr_array) -> tuple[np.ndarray, np.ndarray]:
        """Classes by genes: the nearness of the known neighbours, and their share of the vote."""
        won = (known @ self.strengths).toarray()
        return np.sqrt(np.sqrt(won)), np.sqrt(won / self.total)


def source_votes(dataset: Dataset, views: Sequence[View], training: Training) -> list[Votes]:
    """One for each source, from its first view."""
    votes = []
    for view in {view.source: view for view in reversed(views)}.values():
        key = digest(dataset.digest, view.source, VOTERS)
        near = _neighbours.get(key, partial(_stored, dataset, view, key))
        strengths = near[:, training.rows].power(4)
        votes.append(Votes(sparse.csr_array(strengths.T), strengths.sum(axis=1) + 1e-6))
    return votes


def _stored(dataset: Dataset, view: View, key: str) -> sparse.csr_array:
    def find() -> dict[str, sparse.csr_array]:
        everyone = Training.of(np.ones(len(dataset), bool), dataset.operon_groups)
        return {"cosines": strongest(view.against(everyone.rows).cosines, VOTERS, everyone.own())}

    return cached_bundle("neighbours", key, find)["cosines"]
