"""How the candidates of an earlier release fared in a later one."""

from collections.abc import Mapping
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from pucore.records.cells import CELLS, KEEPS, LEAD_OF, Choice, is_new
from pucore.tasks.popularity import MEASURES
from pucore.tasks.ranking import Filters

TOP = 20
#: These filters keep every candidate.
UNFILTERED = Filters(with_electronic=True)
#: Classes like one have from half to twice its known genes, or are the nearest so many in size.
_ALIKE, _FEWEST_ALIKE = 2, 20


class Outcome(IntEnum):
    """What became of a candidate. With several kinds of evidence, the last of these counts."""

    NOT_YET = 0
    OTHER = 1
    HOMOLOGY = 2
    EXPERIMENT = 3


class Tally(NamedTuple):
    """A tally counts what became of some candidates of the earlier release."""

    lists: int
    #: The number with each `Outcome`.
    outcomes: np.ndarray
    #: The share confirmed among all the genes that they were chosen from.
    chance: float
    #: By measure of popularity, the share confirmed among the most popular of those genes.
    popular: dict[str, float]

    @property
    def listed(self) -> int:
        return int(self.outcomes.sum())

    @property
    def confirmed(self) -> int:
        return self.listed - int(self.outcomes[Outcome.NOT_YET])

    @property
    def rate(self) -> float:
        return self.confirmed / max(self.listed, 1)

    @property
    def by_experiment(self) -> float:
        """This is the share of the listed candidates that an experiment confirmed."""
        return int(self.outcomes[Outcome.EXPERIMENT]) / max(self.listed, 1)


class Lists(NamedTuple):
    """Each array is classes by the `TOP` places of their lists."""

    outcomes: np.ndarray
    #: A candidate's place in `LEADS` and its gene row. Both are -1 where it is not named.
    leads: np.ndarray
    rows: np.ndarray


class TrackRecord(NamedTuple):
    """A record holds what it takes to judge the lists of then under any filter. It can be stored.

    It names each class's `TOP` new leads, the electronic ones that stood among them, and the
    confirmed candidates that a filter can bring to the top. Of the others it knows only the cells.
    """

    #: The names of the earlier release and of the later one.
    releases: np.ndarray
    #: This and the next six arrays have a row for each class that was ranked then.
    keys: np.ndarray
    #: The number of genes known then.
    known: np.ndarray
    #: For each pool, the number of candidates then, and of those confirmed later.
    pools: np.ndarray
    gains: np.ndarray
    #: For each cell, the candidates with its lead and at least its traits, counted up to `TOP`.
    filled: np.ndarray
    #: For each of `MEASURES` and each row of `KEEPS`, how many of the `TOP` most popular candidates
    #: were confirmed. It is -1 for a measure that was not known then.
    popular: np.ndarray
    #: The number of `entries`.
    lengths: np.ndarray
    #: Class after class and best first, down to the last that is named, the candidates that a
    #: filter can bring to the top. Each is its cell plus `CELLS` times its `Outcome`.
    entries: np.ndarray
    #: The gene row of each named entry. It is empty where only the rates may be passed on.
    rows: np.ndarray

    @classmethod
    def stored(cls, arrays: Mapping[str, np.ndarray]) -> "TrackRecord":
        """Return the record among these arrays, which must hold every one of its fields."""
        return cls._make(arrays[name] for name in cls._fields)

    @classmethod
    def joined(cls, parts: list["TrackRecord"]) -> "TrackRecord":
        """Return one record of all the parts' classes, in the order of their keys."""
        whole = cls._make(map(np.concatenate, zip(*parts, strict=True)))
        _, *by_class, entries, rows = whole
        order = whole.keys.argsort()
        places = np.repeat(order.argsort(), whole.lengths)
        entries = entries[places.argsort(kind="stable")]
        rows = rows[places[named(whole.entries, whole.lengths)].argsort(kind="stable")]
        return cls._make([parts[0].releases, *(array[order] for array in by_class), entries, rows])

    @property
    def gained(self) -> np.ndarray:
        """This is each class's number of candidates that were confirmed, wherever they stood."""
        return self.gains.sum(axis=1)

    @property
    def outcomes(self) -> np.ndarray:
        """This is the `Outcome` of each class's `TOP` candidates, without any filter."""
        return self.lists(self.known > 0, UNFILTERED).outcomes

    @property
    def leads(self) -> np.ndarray:
        """This is the place in `LEADS` of each class's `TOP` candidates, without any filter."""
        return self.lists(self.known > 0, UNFILTERED).leads

    def has(self, outcome: Outcome) -> bool:
        return bool((self.entries // CELLS == outcome).any())

    def knew(self, measure: str) -> bool:
        """Return whether the earlier release could count this measure of popularity."""
        return bool(self.popular[0, MEASURES.index(measure), 0] >= 0)

    def like(self, size: int) -> np.ndarray:
        """Return the mask of the classes that had about so many known genes."""
        apart = abs(np.log2(self.known / max(size, 1)))
        return apart <= max(np.log2(_ALIKE), np.sort(apart)[:_FEWEST_ALIKE][-1])

    def lists(self, classes: np.ndarray, filters: Filters) -> Lists:
        """Return the top that these filters would have left of each class in a mask."""
        at, places, chosen = self._top(classes, Choice.of(filters))
        found = Lists(*(np.full((classes.sum(), TOP), empty) for empty in (0, -1, -1)))
        found.outcomes[at, places] = self.entries[chosen] // CELLS
        is_named = named(self.entries, self.lengths)
        at, places, chosen = (of[is_named[chosen]] for of in (at, places, chosen))
        found.leads[at, places] = LEAD_OF[self.entries[chosen] % CELLS]
        if self.rows.size:
            found.rows[at, places] = self.rows[is_named.cumsum()[chosen] - 1]
        return found

    def tally(self, classes: np.ndarray, filters: Filters) -> Tally:
        """Count the top candidates of the classes in a mask, as these filters would list them."""
        choice = Choice.of(filters)
        top = self.entries[self._top(classes, choice)[2]]
        outcomes = np.bincount(top // CELLS, minlength=len(Outcome))
        listed = self.filled[classes][:, choice.broadest].sum(axis=1).clip(max=TOP)
        outcomes[Outcome.NOT_YET] = listed.sum() - outcomes[1:].sum()
        shown = int(self.pools[classes][:, KEEPS[choice.pool]].sum(axis=1).clip(max=TOP).sum())
        hits = zip(MEASURES, self.popular[classes, :, choice.pool].sum(0).tolist(), strict=True)
        popular = {measure: n / shown for measure, n in hits if n >= 0 and shown}
        return Tally(int((listed > 0).sum()), outcomes, self._chance(classes, filters), popular)

    def gained_among(self, classes: np.ndarray, filters: Filters) -> int:
        """Return how many of the genes that the classes' lists were chosen from were confirmed."""
        return int(self.gains[classes][:, KEEPS[Choice.of(filters).pool]].sum())

    def chance_like(self, size: int) -> float:
        """Return the chance rate for classes of about this size, or for all if theirs is 0."""
        return self._chance(self.like(size), UNFILTERED) or self._chance(self.known > 0, UNFILTERED)

    def _chance(self, classes: np.ndarray, filters: Filters) -> float:
        among = self.pools[classes][:, KEEPS[Choice.of(filters).pool]].sum()
        return self.gained_among(classes, filters) / max(int(among), 1)

    def _top(self, classes: np.ndarray, choice: Choice) -> tuple[np.ndarray, ...]:
        """Return each listed entry's list, its place there, and its place in `entries`."""
        chosen = np.flatnonzero(np.repeat(classes, self.lengths))
        at = np.repeat(np.arange(classes.sum()), self.lengths[classes])
        kept = choice.cells[self.entries[chosen] % CELLS]
        at, chosen = at[kept], chosen[kept]
        sizes = np.bincount(at)
        places = np.arange(len(at)) - np.repeat(sizes.cumsum() - sizes, sizes)
        return tuple(of[places < TOP] for of in (at, places, chosen))


def named(entries: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """Return the mask of the entries that a record names, for classes with so many each."""
    new = is_new(entries % CELLS)
    before = new.cumsum() - new
    before -= np.repeat(before[lengths.cumsum() - lengths], lengths)
    return (before < TOP) | (entries >= CELLS)
