import numpy as np
import pytest
from scipy import special

from pucore.auto.calibration import Calibration, fit_knots, fit_size_weight

SHAPE = (400, 300)
SIZES, EVERYONE = np.full(SHAPE[0], 50), np.ones(SHAPE, bool)


def test_the_curve_gives_the_rate_that_made_the_hits():
    rng = np.random.default_rng(0)
    scores = rng.normal(size=SHAPE)
    true_rate = 0.3 * special.expit(2 * scores - 3)
    knots = fit_knots(scores, SIZES, EVERYONE, rng.random(SHAPE) < true_rate)
    stated = special.expit(Calibration(knots=knots).log_odds(scores))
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
    assert special.expit(Calibration(knots=knots).log_odds(scores)).mean() == pytest.approx(
        hits.mean(), rel=0.15
    )


def test_the_weight_of_size_is_what_made_the_hits_in_units_of_the_score():
    rng = np.random.default_rng(0)
    scores, sizes = 3 * rng.normal(size=SHAPE), rng.integers(5, 100, SHAPE[0])
    hits = rng.random(SHAPE) < special.expit((scores - 4 - 1.5 * np.log(sizes / 50)[:, None]) / 2)
    calibration = Calibration(fit_size_weight(scores, sizes, EVERYONE, hits))
    assert calibration.size[0] == pytest.approx(-1.5, abs=0.2)
    assert calibration.offsets(np.array([5000])) == calibration.offsets(sizes).min()
