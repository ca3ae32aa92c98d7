"""What a user of scikit-learn and pandas expects of the estimators."""

import pickle
import weakref

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.base import clone
from sklearn.metrics.pairwise import cosine_similarity
from sklearn.model_selection import GridSearchCV, StratifiedKFold, cross_val_predict
from sklearn.utils.estimator_checks import parametrize_with_checks

from pucore import (
    Bagging,
    InputError,
    Pebl,
    PosOnly,
    Psol,
    Sirene,
    SpeRne,
    Spy,
    TwoClass,
    TwoClassBalanced,
)
from pucore.learners.problem import reusing_steps
from tests.learners.points import two_blobs

KINDS = [SpeRne, Psol, TwoClass, TwoClassBalanced, Spy, Pebl, Bagging, PosOnly, Sirene]
FEATURES, S, _ = two_blobs(negatives=120)
#: Of low rank, and with a diagonal that varies.
KERNEL = FEATURES @ FEATURES.T / 10


@pytest.fixture(params=KINDS)
def learner(request):
    return request.param(random_state=0)


def expected_failures(estimator):
    if estimator.kernel != "precomputed":
        return {}
    failures = {"check_fit2d_1feature": "Its labels leave one unlabeled row, and two are needed."}
    if isinstance(estimator, PosOnly):
        failures["check_decision_proba_consistency"] = "It passes features in place of a kernel."
    return failures


@pytest.mark.filterwarnings(
    "ignore:The greater label", "ignore:This kernel has a high rank", "ignore:Solver terminated"
)
@parametrize_with_checks(
    [kind(**more) for more in ({}, {"kernel": "precomputed"}) for kind in KINDS],
    expected_failed_checks=expected_failures,
)
def test_scikit_learns_checks(estimator, check):
    check(estimator)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("classes", [(-1, 1), (False, True), (0.0, 1.0)])
def test_one_or_true_is_the_positive(learner, classes):
    expected = clone(learner).fit(FEATURES, S)
    learner.fit(X=FEATURES, y=pd.Series(np.take(classes, S)))
    np.testing.assert_array_equal(learner.scores_, expected.scores_)
    np.testing.assert_array_equal(
        learner.predict(FEATURES), np.take(classes, expected.predict(FEATURES)), strict=True
    )


@pytest.mark.parametrize("classes", [(1, 2), (-1, 0), ("positive", "unlabeled")])
def test_other_labels_are_told_which_is_the_positive(classes):
    with pytest.warns(UserWarning, match=f"{classes[1]!r}, is read as labelled positive"):
        model = TwoClass().fit(FEATURES, pd.Series(np.take(classes, S)))
    np.testing.assert_array_equal(model.scores_, TwoClass().fit(FEATURES, S).scores_)


def test_reordered_columns_are_refused(learner):
    table = pd.DataFrame(FEATURES, columns=list("abcde"))
    assert learner.fit(table, S).feature_names_in_.tolist() == list("abcde")
    with pytest.raises(ValueError, match="same order"):
        learner.predict(table[list("edcba")])


@pytest.mark.parametrize("form", [sparse.csr_matrix, sparse.csc_array])
@pytest.mark.parametrize("kernel", ["rbf", "precomputed"])
def test_sparse_equals_dense(learner, kernel, form):
    dense = np.where(FEATURES > 0.5, FEATURES, 0)
    dense = dense @ dense.T / 10 if kernel == "precomputed" else dense
    expected = clone(learner.set_params(kernel=kernel)).fit(dense, S)
    np.testing.assert_array_equal(learner.fit(form(dense), S).scores_, expected.scores_)
    np.testing.assert_array_equal(
        learner.decision_function(form(dense[:9])), expected.decision_function(dense[:9])
    )


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("precision", [np.float64, np.float32])
def test_cross_validation_on_a_low_rank_kernel_needs_no_diagonal(learner, precision):
    kernel, folds = KERNEL.astype(precision), StratifiedKFold(2)
    learner.set_params(kernel="precomputed", C=10)
    found = cross_val_predict(learner, kernel, S, cv=folds, method="decision_function")
    for train, test in folds.split(kernel, S):
        learner.fit(kernel[np.ix_(train, train)], S[train])
        told = learner.decision_function(kernel[np.ix_(test, train)], kernel.diagonal()[test])
        np.testing.assert_allclose(found[test], told, atol=1e-4)


def test_a_grid_search_runs_on_a_kernel():
    model = SpeRne(kernel="precomputed", random_state=0)
    search = GridSearchCV(model, {"m": [1, 3]}, scoring="roc_auc", cv=2, error_score="raise")
    assert search.fit(KERNEL, S).best_score_ > 0.7


@pytest.mark.parametrize(("spread", "centred"), [(0, False), (0, True), (0.5, False)])
def test_on_a_full_rank_kernel_the_guess_warns_and_beats_projecting(spread, centred):
    features, s, _ = two_blobs(dimensions=2000, gap=10)
    new = np.arange(len(s)) % 4 == 0
    features *= np.random.default_rng(0).uniform(1 - spread, 1 + spread, (len(s), 1))
    features -= centred * features[~new].mean(axis=0)
    kernel = features @ features.T / 2000
    among, across = kernel[np.ix_(~new, ~new)], kernel[np.ix_(new, ~new)]
    model = SpeRne(kernel="precomputed", C=10, gamma=0.25, random_state=0).fit(among, s[~new])
    np.testing.assert_allclose(model.decision_function(among), model.scores_, atol=1e-9)
    with pytest.warns(UserWarning, match="approximate"):
        found = model.decision_function(across)
    told = model.decision_function(across, kernel.diagonal()[new])
    lengths = (across @ np.linalg.pinv(among, 1e-10) * across).sum(axis=1)
    projected = model.decision_function(across, lengths)
    assert np.abs(found - told).mean() < np.abs(projected - told).mean() / 3
    assert np.corrcoef(found, told)[0, 1] > 0.95


@pytest.mark.parametrize("diagonal", [[1, 1], [1, np.nan, 1]])
def test_a_bad_diagonal_is_named(diagonal):
    model = TwoClass(kernel="precomputed").fit(KERNEL, S)
    with pytest.raises(InputError, match="each of the 3 rows"):
        model.decision_function(KERNEL[:3], diagonal)


def test_a_fit_that_reused_steps_pickles_and_clones(learner):
    with reusing_steps("pickled"):
        learner.set_params(kernel="precomputed", C=10).fit(KERNEL, S)
    expected = learner.decision_function(KERNEL)
    for copy in (pickle.loads(pickle.dumps(learner)), clone(learner).fit(KERNEL, S)):
        np.testing.assert_array_equal(copy.decision_function(KERNEL), expected)


def test_a_kernel_with_a_constant_diagonal_is_not_kept(learner):
    kernel = cosine_similarity(FEATURES).astype(np.float32)
    alive = weakref.ref(kernel)
    with reusing_steps("not kept"):
        learner.set_params(kernel="precomputed", C=10).fit(kernel, S)
    del kernel
    assert alive() is None


@pytest.mark.parametrize(
    ("kind", "name", "bad"),
    [
        (SpeRne, "k", 0),
        (SpeRne, "m", 0),
        (SpeRne, "m", np.inf),
        (SpeRne, "enlarge", 1.5),
        (SpeRne, "one_class_share", 2),
        (SpeRne, "C", 0),
        (Psol, "C", None),
        (Bagging, "bags", 1),
        (Bagging, "bag_size", 0),
        (Pebl, "start_share", 1),
        (Spy, "spy_share", 0),
        (Spy, "spy_noise", 1),
    ],
)
def test_parameters_out_of_range_are_refused(kind, name, bad):
    with pytest.raises(InputError, match=f"^{name} must be"):
        kind(**{name: bad}).fit(FEATURES, S)
