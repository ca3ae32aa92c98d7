"""Work in kernel space against the same work on explicit coordinates."""

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.neighbors import NearestNeighbors
from sklearn.svm import SVC

from pucore import InputError
from pucore.learners.svm.machine import train
from pucore.learners.svm.space import Space, enlarge, enlarging_times

POSITIVES = np.arange(3, 40, 3)


def enlarged(seed, times=3, k=4):
    rng = np.random.default_rng(seed)
    features = rng.normal(size=(80, 6))
    features[POSITIVES, 0] += 2
    synthetic = enlarge(features @ features.T, POSITIVES, times, k, rng)
    made = [
        features[b] + share * (features[a] - features[b])
        for a, b, share in zip(synthetic.first, synthetic.second, synthetic.share, strict=True)
    ]
    return Space(features @ features.T, synthetic), np.vstack([features, *made])


@pytest.mark.parametrize("seed", range(5))
def test_enlarged_kernel_equals_that_of_explicit_points(seed):
    space, points = enlarged(seed)
    rows, columns = np.arange(0, len(points), 2), np.arange(1, len(points), 3)
    a, b = points[rows], points[columns]
    np.testing.assert_allclose(space.kernel(rows, columns, None), a @ b.T, atol=1e-9)
    np.testing.assert_allclose(space.kernel(rows, columns, 0.3), rbf_kernel(a, b, 0.3), atol=1e-9)
    distances = space.squared_distances(rows, columns)
    np.testing.assert_allclose(distances, cdist(a, b, "sqeuclidean"), atol=1e-9)


@pytest.mark.parametrize("seed", range(5))
def test_synthetic_points_lie_towards_distinct_near_positives(seed):
    space, points = enlarged(seed)
    made = space.synthetic
    nearest = NearestNeighbors(n_neighbors=4).fit(points[POSITIVES]).kneighbors()[1]
    assert ((made.share >= 0) & (made.share <= 1)).all()
    for positive, neighbours in zip(POSITIVES, POSITIVES[nearest], strict=True):
        towards = set(made.second[made.first == positive])
        assert len(towards) == 3
        assert towards <= set(neighbours)


def test_neighbours_repeat_when_there_are_fewer_than_the_enlarging_times():
    made = enlarge(np.eye(5), np.array([0, 1, 2]), 5, 10, np.random.default_rng(0))
    assert len(made) == 15
    assert set(made.second[made.first == 0]) == {1, 2}


def test_too_many_synthetic_points_are_refused():
    with pytest.raises(InputError, match="enlarge fewer times"):
        enlarge(np.eye(700), np.arange(700), 10, 10, np.random.default_rng(0))


def test_default_enlarging_follows_table_7():
    assert [enlarging_times(n) for n in (59, 60, 100, 101, 300, 301)] == [4, 2, 2, 1, 1, 0]


@pytest.mark.parametrize("gamma", [None, 0.2])
def test_a_machine_equals_scikit_learn_on_explicit_points(gamma):
    space, points = enlarged(1)
    negatives = np.arange(41, 80)
    used = np.r_[POSITIVES, negatives, space.synthetic_points]
    svm = SVC(C=2, kernel="rbf", gamma=gamma) if gamma else SVC(C=2, kernel="linear")
    expected = svm.fit(points[used], ~np.isin(used, negatives)).decision_function(points[:80])
    machine = train(space, POSITIVES, negatives, 2, gamma)
    np.testing.assert_allclose(machine.decide_all(space), expected, atol=5e-3)
