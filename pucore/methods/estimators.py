"""Any scikit-learn classifier as a method: one of the PU learners, or a user's own."""

import numpy as np
from sklearn.base import BaseEstimator, clone, is_classifier
from sklearn.utils import get_tags

from pucore.cache.keys import key_of
from pucore.errors import InputError
from pucore.learners.base import PULearner
from pucore.learners.problem import reusing_steps
from pucore.regulation.profiles import gene_profiles
from pucore.sources.registry import combined_kernel
from pucore.tasks.method import Method, Scores, Settings
from pucore.tasks.parameters import LAPLACIAN
from pucore.tasks.task import Task


def method_of(estimator: BaseEstimator) -> Method:
    """It is given the sources' combined kernel: as such if it takes one, or else row by row."""
    if not isinstance(estimator, BaseEstimator) or not is_classifier(estimator):
        raise InputError(
            f"A method is a name or a scikit-learn classifier such as SpeRne(), not {estimator!r}."
        )
    if not hasattr(estimator, "decision_function") and not hasattr(estimator, "predict_proba"):
        raise InputError(f"{estimator!r} has no decision_function or predict_proba to rank by.")
    name, estimator = " ".join(repr(estimator).split()), clone(estimator)
    if isinstance(estimator, PULearner):
        if estimator.kernel not in ("precomputed", type(estimator)().kernel):
            raise InputError(f"{name} will be given the dataset's kernel, so leave out `kernel`.")
        estimator.set_params(kernel="precomputed")
    return Method(
        name,
        name,
        "Fits this estimator to tell the known genes from the unlabeled ones.",
        "Those of the estimator.",
        "an estimator given in Python",
        estimator_scores,
        (LAPLACIAN,),
        estimator=estimator,
    )


def kernel_of(task: Task, settings: Settings) -> np.ndarray:
    """The kernel that the method's estimator is given."""
    if settings.method.kernel:
        return settings.method.kernel(task.dataset, settings)
    laplacian = settings.parameters.get("laplacian", "normalised")
    return combined_kernel(task.dataset, settings.source_weights(task), laplacian)


def estimator_scores(task: Task, settings: Settings) -> Scores:
    estimator, for_kernel = clone(settings.method.estimator), settings.parameters
    for name, value in estimator.get_params().items():
        if name in for_kernel:
            estimator.set_params(**{name: for_kernel.pop(name)})
        elif name.rpartition("__")[2] == "random_state" and value is None:
            estimator.set_params(**{name: settings.seed})
    kernel, train = kernel_of(task, settings), task.positive | task.unlabeled
    if settings.method.expression_only:
        # A gene without a profile is scored, but would teach nothing as a negative.
        train &= task.positive | gene_profiles(task.dataset).any(axis=1)
    if not isinstance(estimator, PULearner):
        return _against_unlabeled(estimator, kernel, task.positive, train)
    made_of = (task.dataset, settings.source_weights(task), settings.method.kernel, for_kernel)
    with reusing_steps(key_of(made_of, in_memory=False)):
        estimator.fit(kernel, task.positive, groups=task.groups, train=train)
    return Scores(
        score=estimator.scores_,
        predicted=estimator.scores_ > 0,
        match=getattr(estimator, "probabilities_", None),
        took_as_negative=np.isin(np.arange(len(kernel)), estimator.negatives_),
        notes=tuple(estimator.notes_),
        model=estimator,
    )


def _against_unlabeled(
    estimator: BaseEstimator, kernel: np.ndarray, positive: np.ndarray, train: np.ndarray
) -> Scores:
    """It gives no match, since its estimate has seen each gene's own label."""
    X = kernel[:, train] if get_tags(estimator).input_tags.pairwise else kernel
    estimator.fit(X[train], positive[train].astype(int))
    if hasattr(estimator, "decision_function"):
        score = estimator.decision_function(X)
    else:
        score = estimator.predict_proba(X)[:, 1]
    predicted = estimator.predict(X) == 1
    return Scores(score, predicted, took_as_negative=train & ~positive, model=estimator)
