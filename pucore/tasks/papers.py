"""The papers that name a candidate together with known genes.

A candidate with such papers may only wait for a curator. One with none is an open question.
"""

import numpy as np
import pandas as pd

from pucore.errors import InputError
from pucore.sources.literature import LITERATURE, Literature, literature_for
from pucore.tasks.task import Task


def count_shared_papers(task: Task, rows: np.ndarray | slice = slice(None)) -> np.ndarray:
    """Count, for the genes in some rows, the papers that also name another gene that is known."""
    named = _literature(task).named
    known = np.bincount(named[np.flatnonzero(task.positive)].indices, minlength=named.shape[1])
    own = named[rows]
    genes = np.repeat(np.arange(own.shape[0]), np.diff(own.indptr))
    shared = known[own.indices] > task.positive[rows][genes]
    return np.bincount(genes[shared], minlength=own.shape[0])


def shared_papers(task: Task, row: int) -> pd.Series:
    """Return the names of the known genes in each of a gene's shared papers, by PubMed id.

    The papers on the fewest genes come first.
    """
    lines = _literature(task).shared(row, task.positive)
    names = pd.Series(task.dataset.genes["name"].array[lines["row"].to_numpy()], lines["paper"])
    return names.groupby(level=0, sort=False).agg(list)


def _literature(task: Task) -> Literature:
    if not task.dataset.has(LITERATURE):
        raise InputError(
            f"{task.dataset.name} has no literature to tell which genes share a paper. Add some "
            "to the dataset (--literature)."
        )
    return literature_for(task.dataset, task.labels, task.aspect)
