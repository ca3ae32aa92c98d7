"""Training one support vector machine in a `Space`, and applying it."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import sparse
from sklearn import config_context
from sklearn.svm import SVC

from pucore.learners.svm.space import Space

_BLOCK = 64
TOLERANCE = 1e-3
#: For an SVM that picks the rows or the parameters of the next one. At the usual tolerance a
#: processor's rounding changes the pick in one fit of four.
FINE_TOLERANCE = 1e-5
_MOST_STEPS_A_POINT = 10_000
_FEW_TO_SHRINK = 1500
_FIRST_NEGATIVES = 300
#: Up to this many negatives, taking all is quicker than growing a set that holds a third of them.
_FEW_ENOUGH = 5000
_NEAR_MARGIN = 0.1


@dataclass(frozen=True, eq=False)
class Machine:
    """f(x) = sum of weights[i] * k(support[i], x) + intercept; positive means positive.

    k is the inner product, or its RBF form when there is a `gamma`.
    """

    support: np.ndarray
    weights: np.ndarray
    intercept: float
    gamma: float | None
    mixtures: sparse.csr_array
    squared_lengths: np.ndarray

    def decide(self, inner: np.ndarray, squared_lengths: np.ndarray) -> np.ndarray:
        """f for each column of `inner`, which holds a point's products with the real points."""
        decision = np.full(inner.shape[1], self.intercept)
        inner = np.ascontiguousarray(inner)
        mixtures = self.mixtures.astype(inner.dtype)
        if self.gamma is None:
            on_real = sparse.csr_array(self.weights.astype(inner.dtype)[None]) @ mixtures
            return decision + (on_real @ inner)[0]
        mixtures *= 2 * self.gamma
        own, theirs, weights = (
            values.astype(inner.dtype)
            for values in (
                self.gamma * self.squared_lengths,
                self.gamma * squared_lengths,
                self.weights,
            )
        )
        for start in range(0, len(self.support), _BLOCK):
            part = slice(start, start + _BLOCK)
            exponent = mixtures[part] @ inner
            exponent -= own[part, None]
            exponent -= theirs
            decision += weights[part] @ np.exp(exponent, out=exponent)
        return decision

    def decide_all(self, space: Space) -> np.ndarray:
        """f for every real point."""
        return self.decide(space.gram, space.squared_lengths[: space.real_count])

    def decide_synthetic(self, space: Space) -> np.ndarray:
        return self.decide(space.synthetic_to_real.T, space.squared_lengths[space.real_count :])


def machine_of(
    space: Space, points: np.ndarray, weights: np.ndarray, intercept: float, gamma: float | None
) -> Machine:
    """The machine with these weights, on points that may repeat and come in any order."""
    support, place = np.unique(points, return_inverse=True)
    mixtures, lengths = space.as_mixtures(support), space.squared_lengths[support]
    return Machine(support, np.bincount(place, weights), float(intercept), gamma, mixtures, lengths)


def solve(
    kernel: np.ndarray,
    is_positive: np.ndarray,
    C: float,
    class_weight: dict | None = None,
    tolerance: float = TOLERANCE,
) -> tuple[np.ndarray, float]:
    """Each training point's signed weight, 0 unless it is a support vector, and the intercept."""
    # With a large C on a badly scaled kernel libsvm would never end. It warns at the limit.
    limit = _MOST_STEPS_A_POINT * len(kernel)
    svm = SVC(C=C, kernel="precomputed", class_weight=class_weight, tol=tolerance, max_iter=limit)
    # On genes it ends within a few passes, too soon for shrinking to repay its bookkeeping.
    svm.shrinking = len(kernel) > _FEW_TO_SHRINK
    with config_context(assume_finite=True, skip_parameter_validation=True):
        svm.fit(kernel, is_positive)
    weights = np.zeros(len(kernel))
    weights[svm.support_] = svm.dual_coef_[0]
    return weights, float(svm.intercept_[0])


def train(
    space: Space,
    positives: np.ndarray,
    negatives: np.ndarray,
    C: float,
    gamma: float | None = None,
    class_weight: dict | None = None,
    tolerance: float = TOLERANCE,
) -> Machine:
    """An SVM for `positives` and the space's synthetic points against `negatives`."""
    points, is_positive = training_points(space, positives, negatives)
    kernel = space.kernel(points, points, gamma)
    weights, intercept = solve(kernel, is_positive, C, class_weight, tolerance)
    return machine_of(space, points[weights != 0], weights[weights != 0], intercept, gamma)


def training_points(
    space: Space, positives: np.ndarray, negatives: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The points in ascending order, and which of them are positive."""
    points = np.sort(np.concatenate([positives, negatives, space.synthetic_points]))
    return points, ~np.isin(points, negatives)


class Trained(NamedTuple):
    machine: Machine
    #: The machine's value for every row.
    decision: np.ndarray


def train_on_many(
    space: Space,
    positives: np.ndarray,
    negatives: np.ndarray,
    C: float,
    gamma: float | None = None,
    *,
    balanced: bool = False,
    start: Trained | None = None,
) -> Trained:
    """The SVM that `train` gives, if it can without the kernel of all the negatives.

    It trains on the negatives nearest to the positives, and adds those that break the margin
    until none does. The others would have had no weight. `start` is an SVM on fewer of the same
    negatives, whose margin gives a better first guess.
    """
    counts = np.array([len(negatives), len(positives)])
    class_weights = dict(enumerate(counts.sum() / (2 * counts))) if balanced else None
    if start is None:
        nearness = space.inner(positives, negatives).max(axis=0)
        working = negatives[np.argsort(-nearness, kind="stable")[:_FIRST_NEGATIVES]]
    else:
        working = negatives[start.decision[negatives] > -1 - _NEAR_MARGIN]
    while True:
        machine = train(space, positives, working, C, gamma, class_weights)
        decision = machine.decide_all(space)
        breaking = np.setdiff1d(negatives[decision[negatives] > TOLERANCE - 1], working)
        if not len(breaking):
            return Trained(machine, decision)
        if len(negatives) <= min(_FEW_ENOUGH, 3 * (len(working) + len(breaking))):
            working = negatives
        else:
            worst = np.argsort(-decision[breaking], kind="stable")[: _FEW_ENOUGH // 3]
            working = np.union1d(working, breaking[worst])
