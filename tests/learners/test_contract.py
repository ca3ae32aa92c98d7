"""What every PU learner in the table of methods must do."""

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import cross_val_score

from pucore import InputError
from pucore.playground.setup import LEARNERS
from tests.learners.points import two_blobs


@pytest.fixture(params=LEARNERS)
def learner(request):
    return LEARNERS[request.param](random_state=0)


@pytest.mark.parametrize("kernel", ["linear", "rbf"])
def test_finds_hidden_positives_and_scores_new_points(learner, kernel):
    features, s, truth = two_blobs()
    learner.set_params(kernel=kernel).fit(features, s)
    new, _, new_truth = two_blobs(seed=1)
    assert roc_auc_score(truth[s == 0], learner.scores_[s == 0]) > 0.7
    assert roc_auc_score(new_truth, learner.decision_function(new)) > 0.8
    assert (learner.predict(new) == (learner.decision_function(new) > 0)).all()
    assert not s[learner.negatives_].any()
    assert learner.trace_.rounds
    assert learner.trace_.stop_reason.endswith(".")


def test_is_a_scikit_learn_estimator(learner):
    features, s, _ = two_blobs(negatives=120)
    before = learner.get_params()
    with pytest.raises(NotFittedError):
        learner.predict(features)
    assert learner.fit(features, s).get_params() == before
    np.testing.assert_array_equal(clone(learner).fit(features, s).scores_, learner.scores_)
    assert cross_val_score(learner, features, s, cv=2, scoring="roc_auc").mean() > 0.7


def test_a_precomputed_kernel_gives_what_its_features_give(learner):
    features, s, _ = two_blobs(negatives=120)
    scaled = (features - features.mean(axis=0)) / np.sqrt(features.var(axis=0).sum())
    expected = clone(learner).set_params(kernel="linear").fit(features, s)
    learner.set_params(kernel="precomputed").fit(scaled @ scaled.T, s)
    np.testing.assert_allclose(learner.scores_, expected.scores_, atol=1e-6)
    np.testing.assert_allclose(
        learner.decision_function(scaled[:5] @ scaled.T, (scaled[:5] ** 2).sum(axis=1)),
        expected.decision_function(features[:5]),
        atol=1e-6,
    )


def test_labels_outside_the_training_rows_change_nothing(learner):
    features, s, _ = two_blobs(negatives=120)
    train = np.arange(len(s)) % 4 > 0
    first = clone(learner).fit(features, s, train=train).scores_
    second = learner.fit(features, np.where(train, s, 1 - s), train=train).scores_
    np.testing.assert_array_equal(first, second)


@pytest.mark.parametrize(
    ("s", "cause"),
    [
        ([1, -1, 0, 0], "1 for labelled"),
        ([0, 0, 0, 0], "one positive"),
        ([1, 1, 1, 0], "two unlabeled"),
        ([1, 0], "each of the 4"),
        ([1, np.nan, 0, 0], "missing"),
        (["a", None, "b", "b"], "missing"),
    ],
)
def test_bad_labels_are_named(learner, s, cause):
    with pytest.raises(InputError, match=cause):
        learner.fit(np.eye(4), s)


def test_every_parameter_is_checked(learner):
    features, s, _ = two_blobs()
    for name in learner.get_params():
        for bad in (-1, np.nan, "many"):
            with pytest.raises(InputError, match=f"^{name} must be .*, not {bad!r}"):
                clone(learner).set_params(**{name: bad}).fit(features, s)
