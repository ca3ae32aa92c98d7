import numpy as np
import pytest

from pucore.learners.validation import assign_folds


@pytest.mark.parametrize("seed", range(20))
def test_folds_keep_groups_whole_and_spread_the_positives(seed):
    rng = np.random.default_rng(seed)
    groups, positive = rng.integers(60, size=200), rng.random(200) < 0.15
    folds = assign_folds(positive, groups, 3, rng)
    assert all(len(set(folds[groups == group])) == 1 for group in set(groups))
    assert np.ptp(np.bincount(folds[positive])) <= np.bincount(groups[positive]).max()
