"""Folds that all classes share, so that a method which fits them together fits once a fold."""

import numpy as np
import pandas as pd
from scipy import sparse

from pucore.cache.decorator import cached
from pucore.datasets.dataset import Dataset
from pucore.datasets.gene_ids import gene_matcher
from pucore.datasets.labels import Labels
from pucore.errors import InputError

#: The fold of a gene that is never held out.
NO_FOLD = -1


@cached(keep=8)
def draw_folds(labels: Labels, groups: np.ndarray | None, count: int, seed: int) -> np.ndarray:
    """A fold for each gene. A group stays whole, and each class is spread as evenly as it can be.

    Small classes choose first, since they have no genes to spare. All of `labels` takes part, so a
    class has the same folds whichever others are evaluated with it.
    """
    rng = np.random.default_rng(seed)
    group_of = np.arange(len(labels.hidden)) if groups is None else groups
    members = positives_by_group(labels, groups)
    genes_in = np.bincount(group_of)
    fold_of, fold_sizes = np.full(len(genes_in), NO_FOLD), np.zeros(count)

    def place(chosen: np.ndarray, weights: np.ndarray) -> None:
        placed = fold_of[chosen] != NO_FOLD
        loads = np.bincount(fold_of[chosen[placed]], weights[placed], count)
        for at in rng.permutation(np.flatnonzero(~placed)):
            fold = fold_of[chosen[at]] = np.lexsort((fold_sizes, loads))[0]
            loads[fold] += weights[at]
            fold_sizes[fold] += genes_in[chosen[at]]

    spread = np.diff(members.indptr)
    for column in np.lexsort((spread, spread < count)):
        entries = slice(*members.indptr[column : column + 2])
        place(members.indices[entries], members.data[entries])
    place(np.arange(len(genes_in)), genes_in)
    return fold_of[group_of]


def positives_by_group(labels: Labels, groups: np.ndarray | None) -> sparse.csc_array:
    """Groups by classes: how many of a group's genes are known to be in the class."""
    rows = np.arange(len(labels.hidden))
    membership = sparse.csr_array((np.ones(len(rows)), (rows if groups is None else groups, rows)))
    return sparse.csc_array(membership @ labels.positive.astype(float)).sorted_indices()


def given_folds(dataset: Dataset, table: pd.DataFrame) -> tuple[np.ndarray, list[str]]:
    """A fold for each gene from a table of `gene` and `fold`, and the ids that name no gene."""
    matcher = gene_matcher(dataset)
    table = table.assign(row=dataset.rows([matcher.match(text).gene for text in table["gene"]]))
    unknown = table.loc[table["row"] < 0, "gene"].tolist()
    table = table[table["row"] >= 0].drop_duplicates(["row", "fold"])
    if table.empty:
        raise InputError(f"None of the genes in the folds file is in {dataset.name}.")
    if len(twice := table[table["row"].duplicated()]):
        raise InputError(f"The folds file puts {twice['gene'].iloc[0]} in more than one fold.")
    if table["fold"].nunique() < 2:
        raise InputError("The folds file has only one fold, and cross-validation needs two.")
    folds = np.full(len(dataset), NO_FOLD)
    folds[table["row"]] = pd.factorize(table["fold"], sort=True)[0]
    return folds, unknown
