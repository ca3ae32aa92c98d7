"""Whether a candidate lies in an operon with known genes."""

from typing import Self

import numpy as np
from scipy import sparse

from pucore.datasets.tables import PREDICTED
from pucore.features.base import Clue, Evidence, Features, Pairs
from pucore.features.family import Family
from pucore.sources.positions import Positions, operon_names, operon_numbers, same_group
from pucore.tasks.task import Task

OF_TARGETS = "operon of targets"


class KnownOperon(Evidence):
    """A held-out test hides whole operons, so this evidence plays no part in one."""

    candidates_only = True

    def __init__(self, family: Family) -> None:
        super().__init__(family)
        self._operons = operon_numbers(self.dataset)
        others = same_group(self._operons) - sparse.eye_array(len(self.dataset), dtype=np.float32)
        self._shares = sparse.csr_array(others / others.sum(axis=0).clip(min=1))

    @classmethod
    def of(cls, family: Family) -> list[Self]:
        return [cls(family)] if family.dataset.has("operons") else []

    def features(self, pairs: Pairs) -> Features:
        # Regulons are curated operon by operon, so a gene that was left out is less often right.
        name = OF_TARGETS if self.family.labels.kind == "regulator" else "operon"
        yield name, pairs.summed(self._shares)

    def clue(self, task: Task, row: int, gain: float) -> Clue | None:
        known = np.argmax(task.positive & (self._operons == self._operons[row]))
        is_predicted = operon_names(self.dataset)[row].endswith(PREDICTED)
        phrase = "same predicted operon" if is_predicted else "same operon"
        brief = f"{phrase} as {self.dataset.gene_names[known]}"
        return Clue(int(known), gain, Positions.kind, (phrase,), brief)
