"""Candidates sorted into cells, so that each filter keeps some whole cells and drops the others.

A cell holds the candidates with one kind of lead and one set of `TRAITS`. A filtered list's top is
among the best of each cell, so that a record of those few is true of every filter.
"""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from pucore.datasets.dataset import Dataset
from pucore.datasets.labels import Labels
from pucore.sources.literature import literature_for
from pucore.tasks.leads import ELECTRONIC, LEAD_NAMES
from pucore.tasks.popularity import little_studied, tells_little_studied
from pucore.tasks.ranking import Filters

#: The filters that ask for a trait, which are the low bits of a cell's number.
TRAITS = ("unknown_only", "little_studied", "no_paper")
_SETS = 2 ** len(TRAITS)
CELLS = len(LEAD_NAMES) * _SETS
#: Each cell's place in `LEADS`, and its traits.
LEAD_OF, _TRAITS_OF = np.divmod(np.arange(CELLS), _SETS)
#: Chance and popularity know no kinds of lead. Their pools part only the electronic from the rest.
POOL_OF = (_TRAITS_OF + _SETS * (LEAD_NAMES[LEAD_OF] == ELECTRONIC)).astype(np.uint8)
POOLS = 2 * _SETS
#: Pools by pools: whether the filter that is named for the first keeps the second. It asks for the
#: traits of its pool, and takes electronic leads as well if its pool does.
_ASKED, _HAS = np.ogrid[:POOLS, :POOLS]
KEEPS = (_ASKED & ~_HAS & (_SETS - 1) == 0) & (_ASKED // _SETS >= _HAS // _SETS)
#: Cells by cells: whether every filter that keeps the first keeps the second.
GOES_WITH = (LEAD_OF[:, None] == LEAD_OF) & KEEPS[np.ix_(_TRAITS_OF, _TRAITS_OF)]


class Choice(NamedTuple):
    """A choice is what some filters keep."""

    #: The mask of the cells that they keep, and of those with no more traits than they ask for.
    cells: np.ndarray
    broadest: np.ndarray
    #: Their row of `KEEPS`.
    pool: int

    @classmethod
    def of(cls, filters: Filters) -> "Choice":
        asked = sum(1 << bit for bit, name in enumerate(TRAITS) if getattr(filters, name))
        broadest = np.isin(LEAD_NAMES, filters.kinds)[LEAD_OF] & (asked == _TRAITS_OF)
        pool = asked + _SETS * (ELECTRONIC in filters.kinds)
        return cls(GOES_WITH[broadest].any(axis=0), broadest, pool)


def cells_of(dataset: Dataset, labels: Labels, keys: pd.Index, leads: np.ndarray) -> np.ndarray:
    """Return each gene's cell by what these labels knew, as classes of one aspect by genes."""
    aspect = labels.classes.at[keys[0], "aspect"]
    known = sparse.csr_array(labels.members(keys), dtype=np.float32)
    traits = {
        "unknown_only": ~labels.annotated(aspect),
        "little_studied": tells_little_studied(dataset) and little_studied(dataset, labels, aspect),
        "no_paper": ~literature_for(dataset, labels, aspect).named_with(known),
    }
    cells = leads.astype(np.uint8) * _SETS
    for bit, name in enumerate(TRAITS):
        cells += traits[name] * np.uint8(1 << bit)
    return cells


def is_new(cells: np.ndarray) -> np.ndarray:
    return (POOL_OF < _SETS)[cells]


def best_of_each(groups: np.ndarray, number: int) -> np.ndarray:
    """Return the places of the first so many of each cell or pool in a row of them, in order."""
    counts, steps = np.bincount(groups)[:, None], np.arange(number)
    firsts = (counts.cumsum(axis=0) - counts + steps)[steps < counts]
    return np.sort(np.argsort(groups, kind="stable")[firsts])


def within_reach(cells: np.ndarray, number: int) -> np.ndarray:
    """Return the places in a ranked row of cells that some filter brings into the top so many."""
    places = best_of_each(cells, number)
    own = cells[places]
    return places[GOES_WITH[:, own].cumsum(axis=1)[own, np.arange(len(own))] <= number]
