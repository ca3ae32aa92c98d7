"""Any scikit-learn classifier as a method: one of the PU learners, or a user's own."""

from functools import partial

import numpy as np
from sklearn import config_context
from sklearn.base import BaseEstimator, clone, is_classifier
from sklearn.utils import get_tags

from pucore.cache.keys import key_of
from pucore.datasets.dataset import MOST_COMPARED
from pucore.errors import InputError
from pucore.learners.base import PULearner
from pucore.learners.problem import reusing_steps
from pucore.methods.sampled import Sample, sample_of, training_genes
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
        learner=partial(clone, estimator),
    )


def kernel_of(task: Task, settings: Settings) -> np.ndarray:
    """The kernel of all genes that the method's estimator is given."""
    if task.dataset.is_large:
        raise InputError(
            f"This needs a kernel of all genes, and so a dataset of at most {MOST_COMPARED:,}. "
            f"{task.dataset.name} has {len(task.dataset):,}."
        )
    if settings.method.kernel:
        return settings.method.kernel(task.dataset, settings)
    laplacian = settings.parameters.get("laplacian", "normalised")
    return combined_kernel(task.dataset, settings.source_weights(task), laplacian)


def fitted_on(task: Task, settings: Settings) -> tuple[np.ndarray, np.ndarray]:
    """The rows of the genes that the estimator is given, and their kernel."""
    if sample := sample_of(task, settings):
        return sample.rows, sample.kernel()
    return np.arange(len(task.dataset)), kernel_of(task, settings)


def estimator_scores(task: Task, settings: Settings) -> Scores:
    estimator, for_kernel = clone(settings.method.estimator), settings.parameters
    for name, value in estimator.get_params().items():
        if name in for_kernel:
            estimator.set_params(**{name: for_kernel.pop(name)})
        elif name.rpartition("__")[2] == "random_state" and value is None:
            estimator.set_params(**{name: settings.seed})
    sample, (rows, kernel) = sample_of(task, settings), fitted_on(task, settings)
    positive, train = task.positive[rows], training_genes(task, settings)[rows]
    notes = (sample.note(task, settings.method.title),) if sample else ()
    if not isinstance(estimator, PULearner):
        # It gives no match, since its estimate has seen each gene's own label.
        score, predicted = _against_unlabeled(estimator, kernel, positive, train, sample)
        taken = np.isin(np.arange(len(score)), rows[train & ~positive])
        return Scores(score, predicted, took_as_negative=taken, notes=notes, model=estimator)
    made_of = (
        task.dataset,
        rows,
        settings.source_weights(task),
        settings.method.kernel,
        for_kernel,
    )
    with reusing_steps(key_of(made_of, in_memory=False)), config_context(assume_finite=True):
        groups = None if task.groups is None else task.groups[rows]
        estimator.fit(kernel, positive, groups=groups, train=train)
    score, match = estimator.scores_, getattr(estimator, "probabilities_", None)
    if sample:
        score = sample.decisions([estimator.machine_])[0]
        score[rows] = estimator.scores_
        match = None if match is None else estimator.frequency_.probability(score)
    return Scores(
        score=score,
        predicted=score > 0,
        match=match,
        took_as_negative=np.isin(np.arange(len(score)), rows[estimator.negatives_]),
        notes=(*notes, *estimator.notes_),
        model=estimator,
    )


def _against_unlabeled(
    estimator: BaseEstimator,
    kernel: np.ndarray,
    positive: np.ndarray,
    train: np.ndarray,
    sample: Sample | None,
) -> tuple[np.ndarray, np.ndarray]:
    """Every gene's score, and whether it is predicted."""
    X = kernel[:, train] if get_tags(estimator).input_tags.pairwise else kernel
    estimator.fit(X[train], positive[train].astype(int))

    def judged(rows: np.ndarray) -> np.ndarray:
        if hasattr(estimator, "decision_function"):
            return np.array([estimator.decision_function(rows), estimator.predict(rows)])
        return np.array([estimator.predict_proba(rows)[:, 1], estimator.predict(rows)])

    score, predicted = np.hstack(sample.against().map(judged)) if sample else judged(X)
    return score, predicted == 1
