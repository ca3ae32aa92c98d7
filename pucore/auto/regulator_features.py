"""Features that only regulators have: their own gene, and their binding sites."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd
from scipy import sparse, special

from pucore.auto.ridge import Training
from pucore.datasets.dataset import Dataset
from pucore.datasets.gene_ids import regulator_genes
from pucore.regulation.profiles import gene_profiles
from pucore.sources.positions import SHARED_REGION, Positions, operon_means, operon_places
from pucore.sources.promoters.sites import sites_of
from pucore.sources.promoters.words import PROMOTERS, Promoters
from pucore.sources.registry import sources_of, views_of
from pucore.sources.vectors import dense, unit

#: A trend seen in a few targets is shrunk as if this many more showed none.
_DOUBT = 2
#: The bases over which being near the regulator's gene fades.
_NEARBY = 10_000
#: The scales of a promoter's log odds by a weight matrix, and of the evidence for that matrix.
_FAIR_FIT, _FAIR_EVIDENCE = 3, 5


class RegulatorFeatures:
    def __init__(
        self, dataset: Dataset, sources: Sequence[str], keys: pd.Index, training: Training
    ) -> None:
        # A regulator's protein says nothing about its targets' proteins.
        unrelated = {name for name, one in sources_of(dataset).items() if one.group == "sequence"}
        telling = [source for source in sources if source not in unrelated]
        self._vectors = [(view.source, view.vectors) for view in views_of(dataset, telling)]
        if "expression" in sources:
            self._vectors.append(("expression", operon_means(dataset, gene_profiles(dataset))))
        self._places = operon_places(dataset) if Positions.kind in sources else None
        self._promoters = Promoters.of(dataset) if PROMOTERS in sources else None
        self._dataset = dataset
        self._encoding = regulator_genes(dataset, keys.tolist())
        self._training, self._own = training, sparse.csr_array(training.own().T)

    def of_genes(self) -> Iterator[np.ndarray]:
        """Long operons, and those with room for binding sites, have more regulators."""
        groups = self._training.groups
        yield np.log(np.bincount(groups)[groups])
        if self._places is not None:
            room = np.log(self._places["upstream"].clip(20, SHARED_REGION))
            yield room.reindex(range(len(groups)), fill_value=room.mean()).to_numpy()

    def of_pairs(
        self, classes: np.ndarray, known: sparse.csr_array
    ) -> Iterator[tuple[str, np.ndarray]]:
        """Sources, each with these classes by genes. Zeros where a regulator is no gene."""
        encoding = self._encoding[classes]
        for source, vectors in self._vectors:
            close = dense(unit(encoding @ vectors) @ vectors.T)
            yield source, close
            if source == "expression":
                yield source, abs(close)
                yield source, close * self._trend(known, close)
        if self._places is not None:
            yield from ((Positions.kind, near) for near in _nearness(self._places, encoding))
        if (promoters := self._promoters) is not None:
            targets = np.split(self._training.rows[known.indices], known.indptr[1:-1])
            sites = np.array([promoters.scores(promoters.enriched(rows)) for rows in targets])
            yield PROMOTERS, np.log1p(sites)
            yield PROMOTERS, np.log1p(sites / (sites.mean(axis=1, keepdims=True) + 0.3))
            found = [sites_of(self._dataset, rows) for rows in targets]
            fit = np.arcsinh(np.array([one.log_odds for one in found]) / _FAIR_FIT)
            trust = special.expit(np.array([one.evidence for one in found]) / _FAIR_EVIDENCE)
            yield PROMOTERS, (fit * trust)[:, promoters.operons]

    def _trend(self, known: sparse.csr_array, close: np.ndarray) -> np.ndarray:
        """The mean of `close` over the known targets outside each gene's operon."""
        theirs = sparse.csr_array(known * close[:, self._training.rows])
        total, count = (m.sum(axis=1)[:, None] - (m @ self._own).toarray() for m in (theirs, known))
        return total / (count + _DOUBT)


def _nearness(places: pd.DataFrame, encoding: sparse.csr_array) -> np.ndarray:
    """Whether a gene is in the regulator's operon, is in the next one, and how near it is."""
    nearness = np.zeros((3, *encoding.shape), np.float32)
    chromosome, step, low, high = places[["chromosome", "step", "low", "high"]].to_numpy().T
    for at, row in zip(*encoding.nonzero(), strict=True):
        if row in places.index:
            own = places.index.get_loc(row)
            steps, gaps = abs(step - step[own]), np.maximum(low - high[own], low[own] - high)
            found = np.array([steps == 0, steps == 1, np.exp(-gaps.clip(min=0) / _NEARBY)])
            found *= chromosome == chromosome[own]
            nearness[:, at, places.index] = np.maximum(nearness[:, at, places.index], found)
    return nearness
