import numpy as np
import pytest
from scipy import stats
from sklearn import metrics
from sklearn.metrics import precision_recall_curve

from pucore.evaluation.metrics import Metrics, _luck


@pytest.mark.parametrize("seed", range(10))
def test_measures_equal_scikit_learn_even_with_ties(seed):
    rng = np.random.default_rng(seed)
    truth = rng.random(200) < 0.2
    score = (truth + rng.normal(size=200)).round(1)
    quality = Metrics(truth, score, score > 1)
    expected = metrics.precision_recall_fscore_support(truth, score > 1, average="binary")[:3]
    assert (quality.precision, quality.recall, quality.f1) == pytest.approx(expected)
    assert quality.ap == pytest.approx(metrics.average_precision_score(truth, score))
    cuts = [score >= cut for cut in set(score)]
    reached = [cut[truth].mean() for cut in cuts if truth[cut].mean() >= 0.5]
    assert quality.recall_at(0.5) == pytest.approx(max(reached, default=0))


def test_a_constant_score_gains_nothing_from_the_order_of_genes():
    truth = np.arange(300) < 20
    quality = Metrics(truth, np.zeros(300), np.zeros(300, bool))
    assert quality.right_in_top(20) == 0
    assert not quality.beats_chance


def test_random_rankings_seldom_beat_chance_and_good_ones_do():
    rng = np.random.default_rng(0)
    truth = np.arange(2000) < 15

    def beats(signal):
        return Metrics(truth, signal * truth + rng.normal(size=2000), truth).beats_chance

    assert sum(beats(0) for _ in range(100)) <= 2
    assert all(beats(2.5) for _ in range(10))


@pytest.mark.parametrize("seed", range(5))
def test_the_tail_and_the_curve_equal_those_of_the_libraries(seed):
    rng = np.random.default_rng(seed)
    truth, score = rng.random(400) < 0.1 + 0.2 * seed, rng.integers(60, size=400)
    precision, recall, _ = precision_recall_curve(truth, score)
    curve = Metrics(truth, score, truth).pr_curve
    np.testing.assert_allclose(curve, [recall[-2::-1], precision[-2::-1]])
    for right in (0, 3, 20, 50):
        tail = stats.hypergeom.sf(right - 1, 400, truth.sum(), 200)
        assert _luck(right, 200, int(truth.sum()), 400) == pytest.approx(tail)
