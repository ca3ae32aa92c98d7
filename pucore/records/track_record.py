"""How the candidates of an earlier release fared in a later one."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np

from pucore.tasks.popularity import MEASURES

TOP = 20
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
        return self.confirmed / self.listed


class TrackRecord(NamedTuple):
    """Each array has a row for each class that was ranked then. All fields can be stored."""

    #: The names of the earlier release and of the later one.
    releases: np.ndarray
    keys: np.ndarray
    #: The number of genes known then, of candidates then, and of those confirmed later.
    known: np.ndarray
    candidates: np.ndarray
    gained: np.ndarray
    #: For the `TOP` candidates of then, their `Outcome` and their place in `LEADS`.
    outcomes: np.ndarray
    leads: np.ndarray
    #: Their gene rows. No columns where only the rates may be passed on.
    rows: np.ndarray
    #: For each of `MEASURES`, how many of the `TOP` most popular candidates were confirmed, or NaN.
    popular: np.ndarray

    @classmethod
    def joined(cls, parts: list["TrackRecord"]) -> "TrackRecord":
        """Return one record of all the parts' classes, in the order of their keys."""
        _, keys, *others = map(np.concatenate, zip(*parts, strict=True))
        return cls(parts[0].releases, *(array[keys.argsort()] for array in (keys, *others)))

    def like(self, size: int) -> np.ndarray:
        """Return the mask of the classes that had about so many known genes."""
        apart = abs(np.log2(self.known / max(size, 1)))
        return apart <= max(np.log2(_ALIKE), np.sort(apart)[:_FEWEST_ALIKE][-1])

    def tally(self, classes: np.ndarray, lead: int | None = None) -> Tally:
        """Count the top candidates of the classes in a mask, or only those of one kind of lead."""
        outcomes = self.outcomes[classes]
        counted = outcomes.ravel() if lead is None else outcomes[self.leads[classes] == lead]
        chance = float(self.gained[classes].sum() / self.candidates[classes].sum())
        rates = zip(MEASURES, self.popular[classes].mean(axis=0).tolist(), strict=True)
        popular = {measure: rate / TOP for measure, rate in rates if not np.isnan(rate)}
        return Tally(len(outcomes), np.bincount(counted, minlength=len(Outcome)), chance, popular)

    def chance_like(self, size: int) -> float:
        """Return the chance rate for classes of about this size, or for all if theirs is 0."""
        return self.tally(self.like(size)).chance or self.tally(self.known > 0).chance
