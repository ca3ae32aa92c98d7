"""Moving a fitted class's scores towards a user's own outcomes.

The scores are the prior log odds of a Gaussian process, whose posterior mode is taken. A gene
moves by how like the tested genes it is, and by how much their outcomes surprised the model.
"""

import numpy as np
from scipy import special

from pucore.auto.model import ClassScores
from pucore.features.annotations import annotation_view
from pucore.sources.kernel_rows import KernelRows
from pucore.sources.registry import views_of
from pucore.tasks.task import Task

#: These are the variances of an error in the log odds that genes share by their data, by their
#: annotations, and all alike.
_BY_DATA, _BY_ANNOTATIONS, _SHARED = 8.0, 4.0, 1.0
_STEPS = 40


def updated(scores: ClassScores, task: Task) -> np.ndarray:
    """Return the log odds after the task's outcomes, from the `scores` without them."""
    rows, family = np.flatnonzero(task.confirmed | task.refuted), scores.model.family
    views, shares = views_of(task.dataset, family.sources), scores.model.data_head.view_shares
    kernel = _SHARED + _BY_DATA * KernelRows(views, shares, rows).whole().astype(float)
    if family.annotations:
        view = annotation_view(family.annotations)
        kernel += _BY_ANNOTATIONS * KernelRows([view], np.ones(1), rows).whole()
    duals = posterior_duals(kernel[rows], scores.score[rows], task.confirmed[rows])
    # A known gene keeps the score that it had without its label.
    return scores.score + kernel @ duals * ~task.positive


def posterior_duals(kernel: np.ndarray, prior: np.ndarray, truth: np.ndarray) -> np.ndarray:
    """Find by Newton's method the duals for which `prior + kernel @ duals` is the mode."""
    duals = np.zeros(len(truth))
    for _ in range(_STEPS):
        chance = special.expit(prior + kernel @ duals)
        curvature = np.eye(len(truth)) + (chance * (1 - chance))[:, None] * kernel
        step = np.linalg.solve(curvature, truth - chance - duals)
        # Far from the mode, a whole step would overshoot.
        duals += step / max(1, abs(kernel @ step).max(initial=0))
    return duals
