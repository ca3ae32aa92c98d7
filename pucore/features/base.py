"""What a kind of evidence must say about a class and a gene."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from functools import cache
from typing import ClassVar, NamedTuple, Self

import numpy as np
from scipy import sparse

from pucore.features.family import Family
from pucore.installation import subclasses_in
from pucore.sources.vectors import product
from pucore.tasks.task import Task

ALL_GENES = slice(None)
#: A gain of less than this, in log odds, is not worth a line of evidence.
LEAST_GAIN = 0.3
#: Each feature has a name, and an array that broadcasts to the classes by the genes.
Features = Iterator[tuple[str, np.ndarray]]


class Pairs(NamedTuple):
    """These are the pairs to be scored: some of a family's classes, with all or some genes."""

    #: The places of the classes in the family.
    classes: np.ndarray
    #: The classes by all genes: how much each gene's label counts, and 0 for an unlabeled one.
    known: sparse.csr_array
    genes: slice = ALL_GENES

    def summed(self, links: sparse.csr_array) -> np.ndarray:
        """Add up each gene's links from each class's known genes, which are the rows of `links`."""
        chosen = links if self.genes == ALL_GENES else links[:, self.genes].toarray()
        return product(self.known, chosen)


class Clue(NamedTuple):
    """A clue is one thing that speaks for a candidate."""

    #: The row of the gene that speaks: a known one, the regulator's, or the candidate itself.
    row: int
    #: The log odds that it adds.
    gain: float
    source: str
    #: What was seen, in phrases for a biologist, and in the few words that fit a table's cell.
    #: Without those, the cell says that the candidate is like the gene.
    phrases: tuple[str, ...]
    brief: str
    #: What a known gene's label adds to the candidate's ridge score.
    contribution: float = np.nan


class Evidence(ABC):
    """A subclass in this folder is one kind of evidence about a class and a gene.

    It needs `features`, whose weights are then learned. `clue` puts it into words.
    """

    #: Set this if a known gene's features would show its own label, or its operon's. Such evidence
    #: is weighed by what later releases confirmed, and plays no part in held-out tests.
    candidates_only: ClassVar[bool] = False
    #: Set this if it has no clue of its own, and the nearest known genes are to have its gain.
    by_known_genes: ClassVar[bool] = False

    def __init__(self, family: Family) -> None:
        self.family, self.dataset = family, family.dataset

    @classmethod
    def of(cls, family: Family) -> list[Self]:
        """Return the evidence of this kind that applies to a family, which may be none."""
        return [cls(family)]

    @abstractmethod
    def features(self, pairs: Pairs) -> Features:
        """Yield the same named features for any pairs. A feature of 0 says nothing.

        Each is of all genes or, where that saves time, of just the pairs' genes.
        """

    def values(self, pairs: Pairs) -> dict[str, np.ndarray]:
        """Return the features by name, each as the classes, or one row, by the pairs' genes."""
        found = ((name, np.atleast_2d(np.float32(of))) for name, of in self.features(pairs))
        size = len(self.dataset)
        return {name: of[:, pairs.genes] if of.shape[1] == size else of for name, of in found}

    def clue(self, task: Task, row: int, gain: float) -> Clue | None:
        """Say what was seen of one candidate, to whose log odds this evidence added `gain`."""
        return None

    def clues(self, task: Task, rows: Sequence[int], gains: np.ndarray) -> list[Clue | None]:
        """Return the clue for each of the candidates in `rows` whose gain is worth one."""
        asked = zip(rows, gains.tolist(), strict=True)
        return [self.clue(task, row, gain) if gain >= LEAST_GAIN else None for row, gain in asked]


@cache
def kinds_of_evidence() -> tuple[type[Evidence], ...]:
    """Return every kind of evidence that this folder defines, with the data head's first."""
    return tuple(sorted(subclasses_in(__package__, Evidence), key=lambda k: k.candidates_only))
