"""What a gene's own annotations say about a term that it is not known to have."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import sparse

from pucore.cache.decorator import cached
from pucore.datasets.dataset import Dataset
from pucore.datasets.labels import Labels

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
        return sparse.csr_array(self.labels.positive + self.labels.electronic, dtype=np.float32)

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
        shares = (self.labels.positive[:, columns].T @ self.held).toarray() / (self.sizes + _DOUBT)
        broader = self.above[columns].toarray()
        return shares * broader, shares * ~(broader | self.implying(columns))

    def strongest(self, values: np.ndarray, power: int = 4) -> np.ndarray:
        """Terms by genes: about the largest of `values` over each gene's narrowest terms."""
        return (self.narrowest @ values.T**power).T ** (1 / power)


@cached(keep=4)
def own_terms(dataset: Dataset, labels: Labels) -> OwnTerms:
    return OwnTerms(labels, ancestry(dataset, labels.classes.index))


def ancestry(dataset: Dataset, terms: pd.Index) -> sparse.csr_array:
    """Terms by their proper ancestors."""
    return _ancestry(dataset.only("ontology"), terms.tolist())["above"]


@cached(keep=6, on_disk=True)
def _ancestry(dataset: Dataset, terms: list[str]) -> dict[str, sparse.csr_array]:
    ontology, place = dataset.ontology, {term: at for at, term in enumerate(terms)}
    pairs = [
        (at, place[ancestor])
        for term, at in place.items()
        if term in ontology
        for ancestor in ontology.ancestors(term)
        if ancestor in place and ontology.is_below(term, ancestor)
    ]
    entries = np.ones(len(pairs), bool), tuple(np.array(pairs, int).reshape(-1, 2).T)
    return {"above": sparse.csr_array(entries, shape=(len(terms), len(terms)))}
