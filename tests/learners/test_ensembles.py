import numpy as np
import pytest
from sklearn.svm import SVC

from pucore import InputError
from pucore.learners.bagging_sirene import Bagging, Sirene
from pucore.learners.posonly import PosOnly

POINTS = np.random.default_rng(0).normal(size=(150, 6)) + (np.arange(150) < 30)[:, None]
KERNEL = POINTS @ POINTS.T / 6
LABELLED = np.arange(150) < 20
GROUPS = np.arange(150) // 3


@pytest.mark.parametrize("learner", [Sirene(C=1), Bagging(bags=5), Bagging(bags=2, bag_size=20)])
def test_a_score_is_the_mean_of_the_svms_that_left_its_whole_group_out(learner):
    learner.set_params(kernel="precomputed", random_state=0).fit(KERNEL, LABELLED, groups=GROUPS)
    weights = "balanced" if isinstance(learner, Bagging) else None
    decisions, left_out = [], []
    for one in learner.trace_.rounds:
        left_out.append(~np.isin(GROUPS, GROUPS[one.negatives]))
        assert set(one.negatives) == set(np.flatnonzero(~left_out[-1] & ~LABELLED))
        rows = np.r_[np.arange(20), one.negatives]
        svm = SVC(kernel="precomputed", class_weight=weights)
        svm.fit(KERNEL[np.ix_(rows, rows)], LABELLED[rows])
        decisions.append(svm.decision_function(KERNEL[:, rows]))
    expected = np.average(decisions, axis=0, weights=left_out)
    np.testing.assert_allclose(learner.scores_, expected, atol=0.01)
    for_new_rows = learner.decision_function(KERNEL)
    np.testing.assert_allclose(for_new_rows, np.mean(decisions, axis=0), atol=0.01)
    assert not len(learner.negatives_)


@pytest.mark.parametrize("positives", [9, 20])
def test_posonly_scores_even_known_rows_with_the_one_svm_that_saw_none_of_their_group(positives):
    labelled = np.arange(150) < positives
    learner = PosOnly(random_state=0).fit(POINTS, labelled, groups=GROUPS)
    for row, score in enumerate(learner.scores_):
        rounds = learner.trace_.rounds
        matches = [
            one for one in rounds if np.isclose(learner.frequency_.score(one.decision[row]), score)
        ]
        assert any(GROUPS[row] not in GROUPS[np.r_[one.support, one.negatives]] for one in matches)


def test_unlabeled_rows_in_one_group_cannot_be_split():
    with pytest.raises(InputError, match="one group"):
        Sirene().fit(POINTS, LABELLED, groups=LABELLED)
