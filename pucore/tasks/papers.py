"""The papers that name a candidate together with known genes.

A candidate with such papers may only wait for a curator. One with none is an open question.
"""

import numpy as np
import pandas as pd

from pucore.errors import InputError
from pucore.sources.literature import LITERATURE, Literature, literature_for
from pucore.tasks.task import Task


def count_shared_papers(task: Task, rows: np.ndarray | None = None) -> np.ndarray:
    """Count the papers that also name another gene that is known, for all genes or some rows."""
    named = _literature(task).named
    known = np.bincount(named[np.flatnonzero(task.positive)].indices, minlength=named.shape[1])
    own, positive = (of if rows is None else of[rows] for of in (named, task.positive))
    counts = own @ (known > 0)
    # A known gene is one of its own papers' known genes.
    counts[positive] = own[np.flatnonzero(positive)] @ (known > 1)
    return counts.astype(int)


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
