"""Baselines that take unlabeled rows as negatives without choosing among them."""

from dataclasses import dataclass

import numpy as np

from pucore.learners.base import PULearner
from pucore.learners.problem import Problem
from pucore.learners.svm.machine import train
from pucore.learners.svm.space import Space
from pucore.learners.trace import Round


@dataclass(kw_only=True, eq=False, repr=False)
class TwoClass(PULearner):
    """One SVM with every unlabeled row as a negative (Lanckriet et al. 2004)."""

    C: float = 10.0
    gamma: float = 1.0
    kernel: str = "linear"
    random_state: int | None = None

    def _choose_negatives(self, problem: Problem) -> np.ndarray:
        return problem.unlabeled

    def _learn(self, problem: Problem) -> None:
        space = Space(problem.gram)
        negatives = self._choose_negatives(problem)
        machine = train(space, problem.positives, negatives, self.C, self._rbf(self.gamma))
        left = len(problem.unlabeled) - len(negatives)
        only = Round("Round 1", machine, machine.decide_all(space), negatives, left, negatives)
        self._keep_round(problem, [only], 0, "This method trains once and does not iterate.")


class TwoClassBalanced(TwoClass):
    """One SVM with as many random negatives as there are positives (Carter et al. 2001)."""

    def _choose_negatives(self, problem: Problem) -> np.ndarray:
        shuffled = problem.rng("negatives").permutation(problem.unlabeled)
        return np.sort(shuffled[: len(problem.positives)])
