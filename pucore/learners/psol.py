"""PSoL: positive sample only learning."""

from dataclasses import dataclass

import numpy as np

from pucore.learners.base import PULearner
from pucore.learners.problem import Problem
from pucore.learners.svm.iteration import iterate
from pucore.learners.svm.space import Space


@dataclass(kw_only=True, eq=False, repr=False)
class Psol(PULearner):
    """Start from negatives far from the positives and from each other, and grow them by SVM.

    This follows Wang et al. 2006, "PSoL: a positive sample only learning algorithm for finding
    non-coding RNA genes". The last round's SVM is the answer.

    Parameters
    ----------
    m : float, default 3
        A round takes at most m new negatives for each positive.
    stop_ratio : float, default 4
        The rounds stop once fewer than this many unlabeled rows are left for each positive.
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
    >>> model = pucore.Psol(random_state=0).fit(X, y)
    >>> near, far = model.decision_function([[5], [130]])
    >>> bool(near > far)
    True
    """

    m: float = 3.0
    stop_ratio: float = 4.0
    C: float = 10.0
    gamma: float = 1.0
    kernel: str = "linear"
    random_state: int | None = None

    def _learn(self, problem: Problem) -> None:
        space = Space(problem.gram)
        rounds, reason = iterate(
            problem,
            space,
            spread_negatives(space, problem.positives, problem.unlabeled),
            m=self.m,
            stop_ratio=self.stop_ratio,
            C=self.C,
            gamma=self._rbf(self.gamma),
        )
        self._keep_round(problem, rounds, len(rounds) - 1, reason)


def spread_negatives(space: Space, positives: np.ndarray, unlabeled: np.ndarray) -> np.ndarray:
    """|P| unlabeled rows, but at most half of them, picked greedily.

    Each has the largest product of its distance to the nearest positive and its summed distance
    to those picked before.
    """

    def distances(rows: np.ndarray) -> np.ndarray:
        return np.sqrt(space.squared_distances(rows, unlabeled).clip(min=0))

    from_positives = distances(positives).min(axis=0)
    from_picked = np.zeros(len(unlabeled))
    picked = [int(from_positives.argmax())]
    while len(picked) < min(len(positives), len(unlabeled) // 2):
        from_picked += distances(unlabeled[picked[-1:]])[0]
        merit = from_positives * from_picked
        merit[picked] = -1
        picked.append(int(merit.argmax()))
    return np.sort(unlabeled[picked])
