import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression

from pucore.learners import posonly
from pucore.learners.posonly import PosOnly, estimate_label_frequency


def two_blobs(c, seed, count=900, gap=7):
    rng = np.random.default_rng(seed)
    positive = np.arange(count) < count // 4
    points = rng.normal(size=(count, 2)) + gap * positive[:, None] * [1, 0]
    return points, positive & (rng.random(count) < c), positive


@pytest.mark.parametrize("c", [0.25, 0.5, 0.9])
def test_c_and_the_hidden_positives_are_recovered(c):
    points, labelled, positive = two_blobs(c, 0)
    learner = PosOnly(kernel="rbf", random_state=0).fit(points, labelled)
    low, high = learner.c_interval_
    assert low < labelled.sum() / positive.sum() < high < low + 0.2
    assert learner.unknown_ == pytest.approx(np.sum(positive & ~labelled), abs=25)
    assert np.mean(learner.predict(points) == positive) > 0.98


def test_dividing_by_c_moves_the_cut_and_keeps_the_order():
    points, labelled, _ = two_blobs(0.3, 1, gap=3)
    learner = PosOnly(random_state=0).fit(points, labelled)
    before, after = learner.labelled_probability(points), learner.predict_proba(points)[:, 1]
    np.testing.assert_allclose(after, np.minimum(before / learner.c_, 1))
    assert ((learner.probabilities_ > 0.5) == (learner.scores_ > 0)).all()
    assert learner.probabilities_.max() == 1
    assert len(np.unique(learner.scores_)) == len(points)


def test_calibration_equals_logistic_regression_also_on_a_sample(monkeypatch):
    rng = np.random.default_rng(0)
    labelled = np.arange(12_000) < 600
    decision = rng.normal(size=12_000) + 2 * labelled
    full = LogisticRegression(C=np.inf).fit(decision[:, None], labelled)
    expected = full.predict_proba(decision[labelled, None])[:, 1].mean()
    monkeypatch.setattr(posonly, "RESAMPLES", 5)
    for most, tolerance in ((12_000, 0.003), (3000, 0.02)):
        monkeypatch.setattr(posonly, "MOST_UNLABELED", most)
        found = estimate_label_frequency(decision, labelled, np.arange(12_000), rng)
        assert found.c == pytest.approx(expected, abs=tolerance)


def test_without_signal_c_is_not_estimated_and_nothing_is_predicted():
    points, labelled, _ = two_blobs(0.3, 2, count=300, gap=0)
    learner = PosOnly(random_state=0).fit(points, labelled)
    assert np.isnan(learner.c_)
    assert "cannot be estimated" in learner.notes_[0]
    assert learner.scores_.max() < 0


def test_copies_within_a_group_do_not_inflate_c():
    rng = np.random.default_rng(0)
    groups = np.repeat(np.arange(80), 4)
    points = rng.normal(size=(80, 30))[groups] + rng.normal(size=(320, 30)) / 100
    learner = PosOnly(kernel="rbf", random_state=0)
    assert learner.fit(points, groups < 10).c_ > 0.8
    assert np.isnan(learner.fit(points, groups < 10, groups=groups).c_)


def test_positives_in_one_group_still_give_a_ranking():
    points, _, positive = two_blobs(1, 3, count=200)
    groups = np.maximum(np.arange(200), 4)
    learner = PosOnly(random_state=0).fit(points, groups == 4, groups=groups)
    assert np.isnan(learner.c_)
    assert learner.scores_[positive].min() > learner.scores_[~positive].max()
