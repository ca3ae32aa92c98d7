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
    """Train one SVM with every unlabeled row as a negative, as Lanckriet et al. 2004 do.

    Parameters
    ----------
    C : float, default 10
        This is the cost of a training error in each SVM.
    gamma : float, default 1
        This is how fast similarity fades with distance, and is used only with `kernel="rbf"`.
    kernel : {"linear", "rbf", "precomputed"}, default "linear"
        With "precomputed", X is a square kernel matrix. Otherwise it holds features.
    random_state : int or RandomState, optional
        This fixes every random choice.

    Attributes
    ----------
    scores_, negatives_, trace_, notes_
        Every learner has these after `fit`, as `pucore.learners.base.PULearner` describes.

    Examples
    --------
    >>> X = [[x] for x in [*range(12), *range(100, 160)]]
    >>> y = [1] * 10 + [0] * 62
    >>> model = pucore.TwoClass(random_state=0).fit(X, y)
    >>> near, far = model.decision_function([[5], [130]])
    >>> bool(near > far)
    True
    """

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
    """Train one SVM with as many random negatives as positives, as Carter et al. 2001 do.

    Parameters
    ----------
    C : float, default 10
        This is the cost of a training error in each SVM.
    gamma : float, default 1
        This is how fast similarity fades with distance, and is used only with `kernel="rbf"`.
    kernel : {"linear", "rbf", "precomputed"}, default "linear"
        With "precomputed", X is a square kernel matrix. Otherwise it holds features.
    random_state : int or RandomState, optional
        This fixes every random choice.

    Attributes
    ----------
    scores_, negatives_, trace_, notes_
        Every learner has these after `fit`, as `pucore.learners.base.PULearner` describes.

    Examples
    --------
    >>> X = [[x] for x in [*range(12), *range(100, 160)]]
    >>> y = [1] * 10 + [0] * 62
    >>> model = pucore.TwoClassBalanced(random_state=0).fit(X, y)
    >>> near, far = model.decision_function([[5], [130]])
    >>> bool(near > far)
    True
    """

    def _choose_negatives(self, problem: Problem) -> np.ndarray:
        shuffled = problem.rng("negatives").permutation(problem.unlabeled)
        return np.sort(shuffled[: len(problem.positives)])
