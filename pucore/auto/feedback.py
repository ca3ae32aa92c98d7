"""Moving a fitted class's scores towards a user's own outcomes.

The scores are the prior log odds of a Gaussian process, whose posterior mode is taken. A gene
moves by how like the tested genes it is, and by how much their outcomes surprised the model.
"""

from dataclasses import replace

import numpy as np
from scipy import special

from pucore.auto.annotations import annotation_view
from pucore.auto.model import Model
from pucore.sources.kernel_rows import KernelRows
from pucore.sources.registry import views_of
from pucore.tasks.task import Task

#: The variance of an error in the log odds that genes share: by their data, by their
#: annotations, and all alike.
_BY_DATA, _BY_ANNOTATIONS, _SHARED = 8.0, 4.0, 1.0
_STEPS = 40


def updated(model: Model, task: Task) -> Model:
    """`model` is that of `task.before`. No track record speaks for the new scores."""
    rows = np.flatnonzero(task.confirmed | task.refuted)
    views, weights = views_of(task.dataset, model.sources), model.weights
    kernel = _SHARED + _BY_DATA * KernelRows(views, weights, rows).whole().astype(float)
    if model.data_score is not None:
        view = annotation_view(task.dataset, task.stated.labels.read_for(task.aspect))
        kernel += _BY_ANNOTATIONS * KernelRows([view], np.ones(1), rows).whole()
    duals = posterior_duals(kernel[rows], model.score[0, rows], task.confirmed[rows])
    # A known gene keeps the score that it had without its label.
    score = model.score + kernel @ duals * ~task.positive
    return replace(model, score=score, match=model.match_score, chances=None)


def posterior_duals(kernel: np.ndarray, prior: np.ndarray, truth: np.ndarray) -> np.ndarray:
    """At the mode, the log odds are `prior + kernel @ duals`. By Newton's method."""
    duals = np.zeros(len(truth))
    for _ in range(_STEPS):
        chance = special.expit(prior + kernel @ duals)
        curvature = np.eye(len(truth)) + (chance * (1 - chance))[:, None] * kernel
        step = np.linalg.solve(curvature, truth - chance - duals)
        # Far from the mode, a whole step would overshoot.
        duals += step / max(1, abs(kernel @ step).max(initial=0))
    return duals
