"""Telling a gene's most specific terms from those that merely follow from them."""

import numpy as np
import pandas as pd
from scipy import sparse

from pucore.cache.keys import digest
from pucore.datasets.dataset import Dataset
from pucore.memo import Memo

_lineages = Memo(6)


def most_specific(
    dataset: Dataset, terms: pd.Index, columns: np.ndarray, genes: np.ndarray
) -> np.ndarray:
    """Mask of the pairs (`terms[columns]`, `genes`) whose gene is paired with no narrower term."""
    if not len(columns) or not dataset.ontology:
        return np.ones(len(columns), bool)
    key = digest(dataset.table_digest("ontology"), terms.tolist())
    above = _lineages.get(key, lambda: _above(dataset, terms))
    entries = np.ones(len(columns), bool), (genes, columns)
    implied = sparse.csr_array(entries, shape=(genes.max() + 1, len(terms))) @ above
    implied.sort_indices()
    return ~implied[genes, columns]


def _above(dataset: Dataset, terms: pd.Index) -> sparse.csr_array:
    """Terms by their proper ancestors."""
    place = {term: at for at, term in enumerate(terms)}
    pairs = [
        (at, place[ancestor])
        for term, at in place.items()
        for ancestor in dataset.ontology.ancestors(term)
        if ancestor in place and dataset.ontology.is_below(term, ancestor)
    ]
    entries = np.ones(len(pairs), bool), tuple(np.array(pairs, int).reshape(-1, 2).T)
    return sparse.csr_array(entries, shape=(len(terms), len(terms)))
