"""What a gene's own annotations say about a term that it is not known to have."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import sparse

from pucore.cache.decorator import cached
from pucore.datasets.dataset import Dataset
from pucore.datasets.labels import Labels
from pucore.sources.vectors import compressed, product

#: A share among few genes is shrunk as if this many more lacked the term.
_DOUBT = 3


@dataclass(frozen=True, eq=False)
class OwnTerms:
    """Terms are given by their `columns` in the labels."""

    labels: Labels
    #: Terms by their proper ancestors.
    above: sparse.csr_array

    @cached_property
    def held(self) -> sparse.csr_array:
        """Genes by terms, with the electronic annotations."""
        return compressed((self.labels.positive + self.labels.electronic).astype(np.float32))

    @cached_property
    def narrowest(self) -> sparse.csr_array:
        """Of `held`, those that follow from no other."""
        return self._narrowest_of(self.held)

    @cached_property
    def reviewed(self) -> sparse.csr_array:
        """The same without the electronic annotations."""
        return self._narrowest_of(self.labels.positive)

    @cached_property
    def sizes(self) -> np.ndarray:
        return self.held.sum(axis=0)

    @cached_property
    def _below(self) -> sparse.csr_array:
        return sparse.csr_array(self.above.T)

    def _narrowest_of(self, terms: sparse.sparray) -> sparse.csr_array:
        return sparse.csr_array(terms > (terms @ self.above > 0), dtype=np.float32)

    def implying(self, columns: np.ndarray) -> np.ndarray:
        """These terms by all terms: mask of each itself and its descendants."""
        mask = self._below[columns].toarray()
        mask[np.arange(len(columns)), columns] = True
        return mask

    def shares(self, columns: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """These terms by all terms: of the genes that hold the second, the share known to have
        the first. One matrix has the broader terms, and one those outside its lineage."""
        shares = product(self.labels.positive[:, columns].T, self.held) / (self.sizes + _DOUBT)
        broader = self.above[columns].toarray()
        return shares * broader, shares * ~(broader | self.implying(columns))

    def strongest(self, values: np.ndarray, squarings: int = 2) -> np.ndarray:
        """Terms by genes: about the largest of `values` over each gene's narrowest terms."""
        raised = np.array(values.T, np.float32, order="C")
        for _ in range(squarings):
            raised *= raised
        largest = self.narrowest @ raised
        for _ in range(squarings):
            np.sqrt(largest, out=largest)
        return largest.T


@cached(keep=8)
def own_terms(dataset: Dataset, labels: Labels) -> OwnTerms:
    return OwnTerms(labels, ancestry(dataset, labels.classes.index))


def ancestry(dataset: Dataset, terms: pd.Index) -> sparse.csr_array:
    """Terms by their proper ancestors."""
    return _ancestry(dataset.only("ontology"), _as_one(terms))["above"]


def parentage(dataset: Dataset, terms: pd.Index) -> sparse.csr_array:
    """Terms by their parents."""
    return _ancestry(dataset.only("ontology"), _as_one(terms))["parents"]


def _as_one(terms: pd.Index) -> np.ndarray:
    """A key is made of an array many times faster than of a list."""
    return terms.to_numpy(object)


@cached(keep=6, on_disk=True)
def _ancestry(dataset: Dataset, terms: np.ndarray) -> dict[str, sparse.csr_array]:
    ontology, index = dataset.ontology, pd.Index(terms, dtype="str")
    places = ontology.table.index.get_indexer(index)
    entries = np.ones((places >= 0).sum(), bool), (places[places >= 0], np.flatnonzero(places >= 0))
    chosen = sparse.csr_array(entries, shape=(len(ontology), len(terms)))
    reached = ontology.lineages(index) @ chosen
    # Neither term of a circle, which a stored ontology may have, is above the other.
    above = sparse.csr_array(reached > reached.T)
    return {"above": above, "parents": above * (chosen.T @ ontology.upward @ chosen)}
