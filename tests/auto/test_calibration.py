import numpy as np
import pytest
from scipy import special

from pucore.auto.calibration import fit_knots, fit_offsets, through
from pucore.tasks.leads import LEADS

SHAPE = (400, 300)
SIZES, EVERYONE = np.full(SHAPE[0], 50), np.ones(SHAPE, bool)


def test_the_curve_gives_the_rate_that_made_the_hits():
    rng = np.random.default_rng(0)
    scores = rng.normal(size=SHAPE)
    true_rate = 0.3 * special.expit(2 * scores - 3)
    knots = fit_knots(scores, SIZES, EVERYONE, rng.random(SHAPE) < true_rate)
    stated = special.expit(through(knots, scores.copy()))
    for low in (0, 1, 2):
        band = (scores > low) & (scores < low + 1)
        assert stated[band].mean() == pytest.approx(true_rate[band].mean(), rel=0.15)
    assert stated.max() < 0.35


@pytest.mark.parametrize("seed", range(5))
def test_the_curve_keeps_the_order_even_of_scores_that_say_nothing(seed):
    rng = np.random.default_rng(seed)
    scores, hits = rng.normal(size=SHAPE), rng.random(SHAPE) < 10.0**-seed / 2
    knots = fit_knots(scores, SIZES, EVERYONE, hits)
    assert (np.diff(knots) > 0).all()
    assert special.expit(through(knots, scores)).mean() == pytest.approx(hits.mean(), rel=0.15)


def test_a_kind_of_lead_that_fares_worse_is_set_back_by_that_much():
    rng = np.random.default_rng(0)
    scores, leads = 3 * rng.normal(size=SHAPE), rng.integers(len(LEADS), size=SHAPE)
    hits = rng.random(SHAPE) < special.expit(scores - 4 - 1.5 * (leads == 2))
    _, *by_lead = fit_offsets(scores, SIZES, leads, EVERYONE, hits)
    expected = -1.5 * (np.arange(len(LEADS)) == 2)
    np.testing.assert_allclose(by_lead - np.median(by_lead), expected, atol=0.2)
