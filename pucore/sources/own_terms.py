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
SHRINKAGE = 3
#: The columns of some terms, or None for all.
Terms = np.ndarray | None


@dataclass(frozen=True, eq=False)
class OwnTerms:
    """This holds each gene's own terms, which are given by their `columns` in the labels."""

    labels: Labels
    #: Terms by their proper ancestors.
    above: sparse.csr_array

    @cached_property
    def held(self) -> sparse.csr_array:
        """This matrix of genes by terms marks every annotation, the electronic ones too."""
        return compressed((self.labels.positive + self.labels.electronic).astype(np.float32))

    @cached_property
    def narrowest(self) -> sparse.csr_array:
        """This matrix marks the terms of `held` that follow from no other term of the gene."""
        return self._narrowest_of(self.held)

    @cached_property
    def reviewed(self) -> sparse.csr_array:
        """This matrix marks each gene's narrowest terms without the electronic annotations."""
        return self._narrowest_of(self.labels.positive)

    @cached_property
    def sizes(self) -> np.ndarray:
        return self.held.sum(axis=0)

    @cached_property
    def _below(self) -> sparse.csr_array:
        return sparse.csr_array(self.above.T)

    def _narrowest_of(self, terms: sparse.sparray) -> sparse.csr_array:
        return sparse.csr_array(terms > (terms @ self.above > 0), dtype=np.float32)

    def selecting(self, columns: np.ndarray) -> sparse.csr_array:
        """Return classes by terms, with a 1 in each class's own column. A list's column is -1."""
        at = np.flatnonzero(columns >= 0)
        shape = len(columns), self.above.shape[0]
        return sparse.csr_array((np.ones(len(at), bool), (at, columns[at])), shape)

    def implying(self, own: sparse.csr_array, among: Terms = None) -> np.ndarray:
        """Return the mask of each class's own term and its descendants, as classes by terms."""
        return _columns(own + own @ self._below, among).toarray()

    def shares(
        self, known: sparse.csr_array, own: sparse.csr_array, among: Terms = None
    ) -> tuple[np.ndarray, np.ndarray]:
        """Return the share of each term's genes that is known for each class, as classes by terms.

        The first matrix has the terms above the class, and the second those outside its lineage.
        `known` is classes by genes, `own` comes from `selecting`, and `among` chooses the terms.
        """
        sizes = self.sizes if among is None else self.sizes[among]
        shares = product(known, _columns(self.held, among)) / (sizes + SHRINKAGE)
        broader = _columns(own @ self.above, among).toarray()
        return shares * broader, shares * ~(broader | self.implying(own, among))


def _columns(matrix: sparse.csr_array, among: Terms) -> sparse.csr_array:
    return matrix if among is None else matrix[:, among]


@cached(keep=8)
def own_terms(dataset: Dataset, labels: Labels) -> OwnTerms:
    return OwnTerms(labels, ancestry(dataset, labels.classes.index))


def ancestry(dataset: Dataset, terms: pd.Index) -> sparse.csr_array:
    """Return a matrix of these terms that marks each one's ancestors, but not the term itself."""
    return _ancestry(dataset.only("ontology"), _as_one(terms))["above"]


def parentage(dataset: Dataset, terms: pd.Index) -> sparse.csr_array:
    """Return a matrix of these terms that marks each one's parents."""
    return _ancestry(dataset.only("ontology"), _as_one(terms))["parents"]


def _as_one(terms: pd.Index) -> np.ndarray:
    """Return the terms as an array, of which a key is made many times faster than of a list."""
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
