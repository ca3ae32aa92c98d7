"""The papers behind a link, as PubMed ids joined by "|"."""

import re

import numpy as np
import pandas as pd

from pucore.formats.table import Table

PUBMED = "https://pubmed.ncbi.nlm.nih.gov"
_COLUMN = r"pmids?|pubmed(ids?)?|papers?|references?|publication(source|ids?|identifiers?)"
#: A number alone or after a database's name, as in CollecTRI:15517885, but no year or DOI.
_ID = (
    r"(?i)(?:^|[\s,;|])(?!(?:mint|imex|omim|go|mi):)(?:[a-z][\w.-]*: ?)?"
    r"(\d{5,8})(?:\.0)?(?=$|[\s,;|])"
)


def paper_column(table: Table) -> str | None:
    return table.find(_COLUMN) if table.has_header else None


def papers_in(cells: pd.Series) -> pd.Series:
    codes, distinct = pd.factorize(cells)
    found = distinct.str.findall(_ID)
    joined = pd.array(["|".join(dict.fromkeys(ids)) for ids in found], "str")
    return pd.Series(joined[codes], cells.index)


def with_pooled_papers(links: pd.DataFrame, key: list[str]) -> pd.DataFrame:
    """Rows with the same `key` all get the papers of any of them."""
    if "papers" not in links:
        return links
    papers = links["papers"].fillna("").to_numpy(object, copy=True)
    repeated = np.flatnonzero(links.duplicated(key, keep=False))
    if (papers[repeated] != "").any():
        groups = links.iloc[repeated].groupby(key, sort=False).ngroup().to_numpy()
        pooled: list[list[str]] = [[] for _ in range(groups.max() + 1)]
        for group, own in zip(groups.tolist(), papers[repeated], strict=True):
            pooled[group] += own.split("|") if own else ()
        papers[repeated] = np.array(["|".join(dict.fromkeys(p)) for p in pooled], object)[groups]
    return links.assign(papers=pd.array(papers, "str"))


def paper_address(papers: str) -> str:
    """One paper's page, or the list of several. Empty for none."""
    ids = re.findall(r"[0-9]+", papers)
    if len(ids) > 1:
        return f"{PUBMED}/?term={','.join(ids)}"
    return f"{PUBMED}/{ids[0]}/" if ids else ""
