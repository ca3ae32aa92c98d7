"""Training an SVM against thousands of negatives, of which few will matter."""

from typing import NamedTuple

import numpy as np

from pucore.learners.machine import TOLERANCE, Machine, train
from pucore.learners.space import Space

_FIRST_NEGATIVES = 300
#: Up to this many negatives, taking all is quicker than growing a set that holds a third of them.
_FEW_ENOUGH = 5000
_NEAR_MARGIN = 0.1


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
