"""Whether papers name a candidate together with the genes that are known for a class."""

from collections.abc import Sequence
from typing import Self

import numpy as np
from scipy import sparse

from pucore.features.base import LEAST_GAIN, Clue, Evidence, Features, Pairs
from pucore.features.family import Family
from pucore.sources.literature import LITERATURE, literature_for
from pucore.tasks.task import Task
from pucore.wording import count

COCITATION = "co-citation"
#: This brings the weight to the size of the others, so that a record can move it as freely.
_SCALE = 4


class SharedPapers(Evidence):
    """A known gene is often annotated from the very paper that it shares, so no test reads this."""

    candidates_only = True

    def __init__(self, family: Family) -> None:
        super().__init__(family)
        self._papers = literature_for(family.dataset, family.labels, family.aspect)
        electronic = family.labels.electronic[:, family.columns].T * bool(family.annotations)
        self._electronic = sparse.csr_array(electronic, dtype=np.float32)

    @classmethod
    def of(cls, family: Family) -> list[Self]:
        return [cls(family)] if LITERATURE in family.sources else []

    def features(self, pairs: Pairs) -> Features:
        members = pairs._replace(known=pairs.known.maximum(self._electronic[pairs.classes]))
        yield COCITATION, _SCALE * np.sqrt(members.summed(self._papers.closeness))

    def clues(self, task: Task, rows: Sequence[int], gains: np.ndarray) -> list[Clue | None]:
        """Name the known gene that papers tie each candidate to most closely."""
        papers, names = self._papers, self.dataset.gene_names
        ties = sparse.csr_array(papers.closeness[rows] * task.positive)
        ties.eliminate_zeros()
        clues: list[Clue | None] = [None] * len(rows)
        told = np.flatnonzero((np.diff(ties.indptr) > 0) & (gains >= LEAST_GAIN))
        nearest = ties[told].argmax(axis=1) if len(told) else told
        shared = (papers.named[np.asarray(rows, int)[told]] * papers.named[nearest]).sum(axis=1)
        for at, row, number in zip(told.tolist(), nearest.tolist(), shared.tolist(), strict=True):
            phrase = f"named together in {count(round(number), 'paper')}"
            brief = f"in papers with {names[row]}"
            clues[at] = Clue(row, float(gains[at]), LITERATURE, (phrase,), brief)
        return clues
