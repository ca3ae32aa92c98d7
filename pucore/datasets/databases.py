"""A gene's entry in its organism's database."""

from urllib.parse import quote, urlsplit

import pandas as pd

from pucore.cache.decorator import cached
from pucore.datasets.dataset import Dataset

_NAMES = {"yeastgenome.org": "SGD", "ecocyc.org": "EcoCyc", "biocyc.org": "EcoCyc"}


def database_name(dataset: Dataset) -> str:
    host = urlsplit(dataset.manifest.gene_url).hostname or ""
    return _NAMES.get(".".join(host.split(".")[-2:]), "Database")


@cached(keep=6)
def gene_addresses(dataset: Dataset) -> pd.Series:
    """By gene row. Empty text if the dataset names no database."""
    pattern, ids = dataset.manifest.gene_url, dataset.genes.index
    return pd.Series([pattern.replace("{id}", quote(gene, safe="")) for gene in ids])
