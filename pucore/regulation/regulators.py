"""Finding a regulator by any of its names, and the genes that encode it."""

import numpy as np
import pandas as pd

from pucore.cache.decorator import cached
from pucore.datasets.dataset import Dataset
from pucore.datasets.gene_ids import encoding_rows, gene_matcher, regulator_genes
from pucore.datasets.labels import Labels
from pucore.errors import InputError, did_you_mean
from pucore.regulation.links import regulator_labels
from pucore.sources.positions import operon_numbers
from pucore.tasks.task import Task

#: E. coli's. Their regulons are so large that they dominate any figure pooled over regulators.
SIGMA_FACTORS = frozenset({"rpod", "rpos", "rpoh", "rpoe", "rpon", "flia", "feci"})


@cached(keep=6)
def regulator_rows(dataset: Dataset) -> dict[str, np.ndarray]:
    """`encoding_rows` of all the dataset's regulators."""
    return encoding_rows(dataset, regulator_labels(dataset).classes.index.tolist())


def regulator_nodes(dataset: Dataset) -> np.ndarray:
    """Each regulator's number in a graph whose first nodes are the genes.

    A regulator with one gene is that gene's node, unless another has it already. The rest, such
    as complexes and metabolites, are numbered after the genes.
    """
    nodes = np.array([r[0] if len(r) == 1 else -1 for r in regulator_rows(dataset).values()])
    apart = (nodes < 0) | pd.Index(nodes).duplicated()
    nodes[apart] = len(dataset) + np.arange(apart.sum())
    return nodes


def own_genes(dataset: Dataset) -> np.ndarray:
    """Regulators by genes: mask of the genes that encode each."""
    return regulator_genes(dataset, list(regulator_rows(dataset))).toarray() > 0


def sigma_factors(dataset: Dataset) -> frozenset[str]:
    """The dataset's regulators that are sigma factors, by their own name or their gene's."""
    names = dataset.genes["name"].to_numpy()
    return frozenset(
        regulator
        for regulator, rows in regulator_rows(dataset).items()
        if SIGMA_FACTORS & {name.casefold() for name in (regulator, *names[rows])}
    )


@cached(keep=8)
def regulator_table(dataset: Dataset, labels: Labels) -> pd.DataFrame:
    """By regulator: its known `targets`, the `operons` they lie in, and its `genes`' names."""
    groups = operon_numbers(dataset)
    targets = np.split(labels.positive.indices, labels.positive.indptr[1:-1])
    names, rows = dataset.genes["name"].to_numpy(), regulator_rows(dataset)
    return pd.DataFrame(
        {
            "targets": labels.sizes,
            "operons": [len(set(groups[known])) for known in targets],
            "genes": [", ".join(names[rows[regulator]]) for regulator in labels.classes.index],
        }
    )


def regulator_task(dataset: Dataset, labels: Labels, query: str) -> Task:
    """The task for the regulator with this name or alias, in any case, or encoded by this gene."""
    query = query.strip()
    if query in labels.classes.index:
        return Task(dataset, labels, query)
    gene = gene_matcher(dataset).match(query).gene
    found = _named(dataset, labels, query) or _encoded_by(dataset, gene)
    if len(found) == 1:
        return Task(dataset, labels, found[0])
    if found:
        raise InputError(f"{query!r} could be any of {', '.join(found)}. Give one of these names.")
    problem = f"There is no regulator {query!r} in {dataset.name}."
    if gene:
        problem = f"{query!r} is a gene of {dataset.name}, but no known link starts from it."
    largest = ", ".join(labels.sizes.nlargest(5).index)
    raise InputError(
        problem + (did_you_mean(query, labels.classes.index) or f" The best known are {largest}.")
    )


def _named(dataset: Dataset, labels: Labels, query: str) -> list[str]:
    folded = query.casefold()
    table = dataset.table("regulators")
    return [name for name in labels.classes.index if name.casefold() == folded] or [
        name
        for name, aliases in zip(table["regulator"], table["aliases"], strict=True)
        if folded and folded in aliases.casefold().split("|")
    ]


def _encoded_by(dataset: Dataset, gene: str) -> list[str]:
    """The regulators that the gene encodes alone or, failing that, as part of a complex."""
    row = dataset.rows([gene])[0]
    encoded = {name: len(rows) for name, rows in regulator_rows(dataset).items() if row in rows}
    return [name for name, count in encoded.items() if count == 1] or list(encoded)
