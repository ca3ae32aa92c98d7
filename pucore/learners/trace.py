"""What a learner did on its way to the answer."""

from dataclasses import dataclass, field
from math import isnan, nan

import numpy as np

from pucore.learners.svm.machine import Machine
from pucore.learners.svm.space import NO_SYNTHETIC, Synthetic

_MOST_SHOWN = 30


def _no_rows() -> np.ndarray:
    return np.zeros(0, int)


@dataclass(frozen=True, eq=False)
class Round:
    title: str
    machine: Machine
    #: The machine's value for every row.
    decision: np.ndarray
    #: The rows it was trained against; for a starting step, the rows it picked.
    negatives: np.ndarray
    #: Unlabeled rows not yet taken as negatives when the round ended.
    unlabeled_left: int
    #: The rows that left the unlabeled set in this round.
    taken: np.ndarray = field(default_factory=_no_rows)
    validation_f1: float = nan
    validation_ap: float = nan

    @property
    def support(self) -> np.ndarray:
        """The real rows among the support vectors."""
        return self.machine.support[self.machine.support < len(self.decision)]


@dataclass(frozen=True, eq=False)
class Trace:
    rounds: tuple[Round, ...]
    #: The round that the answer comes from; None if it averages them all.
    chosen: int | None
    #: One plain sentence.
    stop_reason: str
    #: The rows that the rounds learned from.
    positives: np.ndarray
    unlabeled: np.ndarray
    synthetic: Synthetic = NO_SYNTHETIC

    @property
    def validated(self) -> bool:
        return not all(isnan(one.validation_f1) for one in self.rounds)

    @property
    def has_start(self) -> bool:
        """Whether the first entry only picks negatives, and is no round of its own."""
        return not self.rounds[0].title.endswith("1")

    @property
    def shown(self) -> list[int]:
        """All rounds, or an even sample that keeps the first two, the chosen and the last."""
        last = len(self.rounds) - 1
        spread = np.linspace(0, last, min(last + 1, _MOST_SHOWN)).round().astype(int).tolist()
        return sorted({*spread, min(1, last), self.chosen or 0})
