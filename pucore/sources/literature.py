"""Which papers name which genes, as far as that was known at the time of a release."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from pucore.cache.decorator import cached
from pucore.datasets.dataset import Dataset
from pucore.datasets.labels import Labels
from pucore.datasets.manifest import is_newer, year_of
from pucore.datasets.releases import date_of_earlier
from pucore.sources.vectors import compressed, product

#: The name of the table, and of the source. It compares no genes, and only `auto` reads it.
LITERATURE = "literature"
#: PubMed numbers papers as they arrive. By the start of these years it had given so many millions.
_PUBMED_IDS = {2000: 10.6, 2005: 15.6, 2010: 20.0, 2015: 25.5, 2020: 31.9, 2025: 39.7, 2050: 82}


@dataclass(frozen=True, eq=False)
class Literature:
    """This holds the papers on a few genes each. The reader has left out screens and atlases."""

    #: Genes by papers, with 1 where the paper names the gene.
    named: sparse.csr_array
    #: The PubMed id of each column, in rising order.
    ids: np.ndarray

    @cached_property
    def counts(self) -> np.ndarray:
        """This is each gene's number of papers."""
        return np.diff(self.named.indptr)

    @cached_property
    def sizes(self) -> np.ndarray:
        """This is each paper's number of genes."""
        return np.bincount(self.named.indices, minlength=len(self.ids))

    @cached_property
    def closeness(self) -> sparse.csr_array:
        """This matrix of genes by other genes says how closely papers tie each two together.

        A shared paper counts 1 / (genes - 1). The root of their sum is set against both genes'
        totals, so that a famous gene is not close to everything.
        """
        weighted = self.named * ((self.sizes > 1) / (self.sizes - 1).clip(min=1)).astype("f4")
        pairs = sparse.csr_array(weighted @ self.named.T)
        ties = (pairs - sparse.diags_array(pairs.diagonal())).sqrt()
        scale = sparse.diags_array(ties.sum(axis=1).clip(min=1e-9) ** -0.5)
        return compressed(scale @ ties @ scale)

    def named_with(self, known: sparse.csr_array) -> np.ndarray:
        """Return the mask of the genes that share a paper with another gene of each class.

        Both `known` and the mask are classes by genes.
        """
        return product(known, self.closeness) > 0

    def shared(self, row: int, known: np.ndarray) -> pd.DataFrame:
        """Return the papers that name a gene together with another of the `known` mask.

        There is a line for each `paper` and known gene's `row`. The papers on the fewest genes
        come first, and of those the newest.
        """
        papers = self.named.indices[self.named.indptr[row] : self.named.indptr[row + 1]]
        at, rows = self._by_paper[papers].nonzero()
        papers, rows = (of[known[rows] & (rows != row)] for of in (papers[at], rows))
        order = np.lexsort((-papers, self.sizes[papers]))
        return pd.DataFrame({"paper": self.ids[papers[order]], "row": rows[order]})

    @cached_property
    def _by_paper(self) -> sparse.csr_array:
        return compressed(self.named.T)


def literature_for(dataset: Dataset, labels: Labels, aspect: str) -> Literature:
    """Return the papers that a ranking from these labels may read. Without any, it is empty.

    An earlier release reads the links that were known by then, or else those of the oldest file,
    and no paper that came out later. If its date is unknown, it reads none.
    """
    return _literature(dataset.only(LITERATURE), date_of_earlier(dataset, labels, aspect))


def links_known_by(links: pd.DataFrame, day: str) -> pd.DataFrame:
    """Return the rows of a table of literature that a release of this date may read."""
    dates = sorted(links["date"].unique())
    known = [date for date in dates if not is_newer(date, day)] or dates[:1]
    last = np.interp(year_of(day), [*_PUBMED_IDS], [*_PUBMED_IDS.values()]) if day else 0
    return links[links["date"].isin(known) & (links["paper"] <= last * 1e6)]


@cached(keep=4)
def _literature(dataset: Dataset, until: str | None) -> Literature:
    return Literature(**_stored_papers(dataset, until))


@cached(keep=1, on_disk=True)
def _stored_papers(dataset: Dataset, until: str | None) -> dict[str, Any]:
    links = dataset.table(LITERATURE)
    links = links if until is None else links_known_by(links, until)
    ids, columns = np.unique(links["paper"], return_inverse=True)
    entries = np.ones(len(links), np.float32), (dataset.rows(links["gene"]), columns)
    return {"named": compressed(sparse.coo_array(entries, (len(dataset), len(ids)))), "ids": ids}
