from itertools import pairwise

import numpy as np
import pytest
from sklearn.svm import SVC

from pucore.learners.contamination import contamination
from pucore.learners.spy_pebl import Pebl, Spy

ROWS = np.arange(400)
POSITIVE, LABELLED = ROWS < 120, ROWS < 60
POINTS = np.random.default_rng(0).normal(size=(400, 2)) + 6 * POSITIVE[:, None] * [1, 0]
KERNEL = POINTS @ POINTS.T / 10


@pytest.mark.parametrize("kind", [Spy, Pebl])
def test_each_round_adds_what_an_svm_on_the_negatives_so_far_rejects(kind):
    learner = kind(kernel="precomputed", random_state=0).fit(KERNEL, LABELLED)
    rounds = learner.trace_.rounds[1:]
    for one in rounds:
        rows = np.r_[ROWS[LABELLED], one.negatives]
        svm = SVC(kernel="precomputed", C=10).fit(KERNEL[np.ix_(rows, rows)], LABELLED[rows])
        np.testing.assert_allclose(one.decision, svm.decision_function(KERNEL[:, rows]), atol=0.02)
        assert set(one.taken) == set(ROWS[(one.decision < 0) & ~LABELLED]) - set(one.negatives)
    for one, following in pairwise(rounds):
        assert set(following.negatives) == {*one.negatives, *one.taken}
    assert not len(rounds[-1].taken)


def test_pebl_finds_the_gap_from_a_fifth_of_the_unlabeled():
    learner = Pebl().fit(POINTS, LABELLED)
    assert len(learner.trace_.rounds[0].negatives) == 68
    assert np.mean(learner.predict(POINTS) == POSITIVE) > 0.98


def test_spies_are_whole_groups_and_set_the_threshold():
    groups = ROWS // 4
    learner = Spy(spy_share=0.2, spy_noise=0, kernel="precomputed", random_state=0)
    spies = np.isin(ROWS, learner.fit(KERNEL, LABELLED, groups=groups).spies_)
    assert spies.sum() == 12
    assert len(set(groups[spies])) == 3
    mixed = spies | ~LABELLED
    likeness = KERNEL[~mixed].mean(axis=0) - KERNEL[mixed].mean(axis=0)
    expected = ROWS[(likeness < likeness[spies].min()) & ~LABELLED]
    assert learner.trace_.rounds[0].negatives.tolist() == expected.tolist()


def test_spy_says_when_it_has_no_spy():
    learner = Spy(random_state=0).fit(POINTS, ROWS == 0)
    assert "No positive could be spared" in learner.notes_[0]


def test_contamination_runs_from_a_perfect_choice_to_plain_pu_learning():
    hidden = POSITIVE & ~LABELLED
    assert contamination(~POSITIVE, hidden) == 0
    assert contamination(ROWS >= 105, hidden) == 0.25
    assert contamination(~LABELLED, hidden) == 1
    assert np.isnan(contamination(~LABELLED, np.zeros(400, bool)))
