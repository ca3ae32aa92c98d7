"""SPE-RNE's first negatives: the rows that a one-class SVM ranks lowest."""

import numpy as np
from sklearn import config_context
from sklearn.svm import OneClassSVM

from pucore.learners.problem import Problem
from pucore.learners.svm.machine import FINE_TOLERANCE, machine_of
from pucore.learners.svm.space import Space
from pucore.learners.trace import Round

#: The RBF form is needed: on a centred kernel a linear one-class SVM has the zero solution.
ONE_CLASS_GAMMA = 1.0
#: Beyond this many unlabeled rows the boundary is drawn around a sample, to bound memory.
MOST_ENCLOSED = 5000
_OFF_BOUNDARY = 1e-9


def one_class_start(problem: Problem, space: Space, share: float) -> Round:
    """Draw a boundary around the positives and unlabeled, and pick the lowest `share` of these."""

    def compute() -> Round:
        if len(space.synthetic):
            # Points inside it only scale its weights, as long as none then reaches the bound of 1.
            start = one_class_start(problem, Space(space.gram), share)
            weights = start.machine.weights
            scale = 1 + share * len(space.synthetic) / weights.sum()
            if scale * weights.max() < 1 and start.machine.decide_synthetic(space).min() > 0:
                return start
        return _solved(problem, space, share)

    inputs = (space.key, problem.positives, problem.unlabeled, share, problem.seed)
    return problem.step(("one-class", *inputs), compute)


def _solved(problem: Problem, space: Space, share: float) -> Round:
    """In many dimensions nearly all rows lie on the boundary itself, tied up to solver noise. The
    seed breaks that tie, so that every machine picks the same rows.
    """
    shuffled = problem.rng("one-class").permutation(problem.unlabeled)
    sample = shuffled[:MOST_ENCLOSED]
    points = np.sort(np.concatenate([problem.positives, sample, space.synthetic_points]))
    kernel = space.kernel(points, points, ONE_CLASS_GAMMA)
    with config_context(assume_finite=True):
        svm = OneClassSVM(kernel="precomputed", nu=share, tol=FINE_TOLERANCE).fit(kernel)
    del kernel
    support, weights, offset = points[svm.support_], svm.dual_coef_[0], float(svm.intercept_[0])
    decision = machine_of(space, support, weights, offset, ONE_CLASS_GAMMA).decide_all(space)

    # A row's weight tells its side exactly: 1 outside, 0 inside, anything between on the boundary.
    weight = np.bincount(support, weights, space.real_count)[sample]
    outside, inside = (
        decision[sample].clip(max=-_OFF_BOUNDARY),
        decision[sample].clip(_OFF_BOUNDARY),
    )
    decision[sample] = np.select([weight >= 1, weight == 0], [outside, inside], 0)
    ranked = np.r_[sample[np.argsort(decision[sample], kind="stable")], shuffled[len(sample) :]]
    count = min(max(1, round(share * len(ranked))), len(ranked) - 1) or 1
    cut = float(decision[ranked[count - 1 : count + 1]].mean())
    negatives = np.sort(ranked[:count])
    decision += _OFF_BOUNDARY - cut
    decision[negatives] = decision[negatives].clip(max=-_OFF_BOUNDARY)
    machine = machine_of(space, support, weights, offset - cut, ONE_CLASS_GAMMA)
    left = len(ranked) - count
    return Round("One-class start", machine, decision, negatives, left, taken=negatives)
