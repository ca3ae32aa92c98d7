"""A dataset's known regulatory links as labels, and withholding some of them."""

from collections.abc import Iterable
from dataclasses import replace
from numbers import Real

import numpy as np
import pandas as pd
from scipy import sparse

from pucore.cache.decorator import cached
from pucore.datasets.catalogue import DatasetLike, load
from pucore.datasets.dataset import Dataset
from pucore.datasets.labels import Labels
from pucore.datasets.tables import flagged
from pucore.errors import InputError
from pucore.tasks.task import Task


def regulator_labels(dataset: DatasetLike) -> Labels:
    """Genes by regulators, in alphabetical order. A listed regulator may have no known target."""
    dataset = load(dataset)
    if not dataset.has("regulations") and not dataset.has("regulators"):
        raise InputError(
            f"The dataset {dataset.name} has no regulatory links. Add a table of regulators and "
            "their known targets on the Data page (pucore build --regulations), or only a "
            "list of regulators (--regulators)."
        )
    return _read_labels(dataset)


@cached(keep=6)
def known_signs(dataset: Dataset, labels: Labels) -> sparse.csc_array:
    """Genes by regulators: 1 for activation and -1 for repression, for the links in `labels`.

    A link that `labels` hides, or whose effect is unknown or goes both ways, is 0.
    """
    signed = _link_matrix(dataset, labels.classes.index, dataset.table("regulations")["sign"])
    return sparse.csc_array(signed.sign().multiply(labels.positive), dtype=np.int8)


@cached(keep=6)
def one_sided_links(dataset: Dataset, labels: Labels) -> sparse.csc_array:
    """Return genes by regulators: the links in `labels` whose source tells only repression."""
    marks = flagged(dataset.table("regulations"), "one_sided")
    marked = _link_matrix(dataset, labels.classes.index, marks)
    return sparse.csc_array(marked.multiply(labels.positive), dtype=bool)


def link_papers(dataset: Dataset, regulator: str, rows: Iterable[int]) -> list[str]:
    """For the link from the regulator to the gene in each row. Empty where none is named."""
    links = dataset.table("regulations")
    links = links[links["regulator"] == regulator]
    papers = dict(zip(dataset.rows(links["target"]), links.get("papers", ()), strict=False))
    return [papers.get(row, "") for row in rows]


def unlabeled_pairs(labels: Labels) -> np.ndarray:
    """Genes by regulators: the pairs that are no known link, and whose gene is not held out."""
    return ~labels.positive.toarray() & ~labels.hidden[:, None]


def cut_for_one_link_a_gene(scores: np.ndarray, gene_count: int) -> float:
    """The score that `gene_count` pairs exceed, or 0 if that is higher.

    The cut of methods whose scores have no usable one of their own.
    """
    return float(np.sort(scores, axis=None)[-gene_count - 1 :][0].clip(min=0))


def keep_share(
    labels: Labels,
    share: float,
    seed: int = 0,
    *,
    regulator: str | None = None,
    groups: np.ndarray | None = None,
) -> Labels:
    """Keep a random `share` of the known links, at least one; the others become unlabeled.

    With a `regulator`, only its links are thinned. With `groups`, a number for each gene, a
    regulator's links into one group stay or go together. For one seed, a larger share keeps all
    that a smaller one does.
    """
    if not isinstance(share, Real) or not 0 < share <= 1:
        raise InputError(f"The known share must be above 0 and at most 1, not {share!r}.")
    genes, columns = labels.positive.nonzero()
    thinned = np.ones(len(genes), bool)
    if regulator is not None:
        thinned = columns == labels.classes.index.get_loc(regulator)
    if share == 1 or not thinned.any():
        return labels
    members = np.column_stack([columns, genes if groups is None else groups[genes]])[thinned]
    _, unit, sizes = np.unique(members, axis=0, return_inverse=True, return_counts=True)
    order = np.random.default_rng(seed).permutation(len(sizes))
    count = np.abs(sizes[order].cumsum() - share * sizes.sum()).argmin() + 1
    kept = ~thinned
    kept[thinned] = np.isin(unit.ravel(), order[:count])
    positive = sparse.csc_array((kept, (genes, columns)), shape=labels.positive.shape)
    return replace(labels.with_positive(positive), origin=labels.origin | {"known_share": share})


def with_known_share(task: Task, share: float, seed: int) -> Task:
    """The task with only a `share` of its regulator's targets known, in whole operons."""
    labels = keep_share(task.labels, share, seed, regulator=task.key, groups=task.groups)
    return replace(task, labels=labels)


def withheld_targets(task: Task) -> np.ndarray:
    """Mask of the dataset's known targets that the task's labels leave out."""
    return regulator_labels(task.dataset).positives(task.key) & ~task.positive


@cached(keep=6)
def _read_labels(dataset: Dataset) -> Labels:
    links = dataset.table("regulations")
    names = {*links["regulator"], *dataset.table("regulators")["regulator"]}
    index = pd.Index(sorted(names, key=lambda name: (name.casefold(), name)), dtype="str")
    classes = pd.DataFrame({"name": index, "aspect": ""}, index=index)
    return Labels.of("regulator", classes, _link_matrix(dataset, index, np.ones(len(links))))


def _link_matrix(
    dataset: Dataset, regulators: pd.Index, values: pd.Series | np.ndarray
) -> sparse.csc_array:
    links = dataset.table("regulations")
    rows, columns = dataset.rows(links["target"]), regulators.get_indexer(links["regulator"])
    found = (rows >= 0) & (columns >= 0)
    entries = np.asarray(values, int)[found], (rows[found], columns[found])
    return sparse.csc_array(entries, shape=(len(dataset), len(regulators)))
