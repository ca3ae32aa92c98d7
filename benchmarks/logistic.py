"""A baseline: logistic regression on each gene's row of the network, as in GenePlexus."""

import numpy as np
from scipy import sparse
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import normalize

from pucore.cache.decorator import cached
from pucore.datasets.dataset import Dataset
from pucore.evaluation.contenders import Contender
from pucore.learners.validation import assign_folds, average_precision, best_cut
from pucore.sources.interactions import Interactions
from pucore.tasks.method import Scores
from pucore.tasks.task import Task

COSTS = (1, 10, 100)
INNER_FOLDS = 3


def logistic_contender() -> Contender:
    return Contender("logistic regression", _score)


def _score(task: Task) -> Scores:
    """C and the cut are chosen for each class, on inner folds."""
    features = _network_rows(task.dataset)
    rows = np.flatnonzero(task.positive | task.unlabeled)
    truth = task.positive[rows]
    folds = assign_folds(truth, None, INNER_FOLDS, np.random.default_rng(0))

    def fit(cost: float, chosen: np.ndarray) -> np.ndarray:
        model = LogisticRegression(C=cost, solver="liblinear", dual=True, tol=0.1, random_state=0)
        return model.fit(features[rows[chosen]], truth[chosen]).decision_function(features)

    inner = {
        cost: np.choose(folds, [fit(cost, folds != fold)[rows] for fold in range(INNER_FOLDS)])
        for cost in COSTS
    }
    best = max(COSTS, key=lambda cost: average_precision(truth, inner[cost]))
    scores = fit(best, folds >= 0)
    # Folds that chose different costs can only be pooled on a common scale.
    scale = LogisticRegression().fit(inner[best][:, None], truth)
    return Scores(scale.decision_function(scores[:, None]), scores >= best_cut(truth, inner[best]))


@cached(keep=1)
def _network_rows(dataset: Dataset) -> sparse.csr_array:
    links = Interactions(dataset, Interactions.names(dataset)[0]).links
    rows = normalize(links + sparse.eye_array(links.shape[0]))
    return sparse.csr_array((rows.data, rows.indices.astype("i4"), rows.indptr.astype("i4")))
