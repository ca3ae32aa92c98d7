import numpy as np
import pandas as pd
import pytest
from scipy import stats

from pucore.evaluation.tables import by_size, differences, interval


def test_the_interval_agrees_with_scipys_bootstrap():
    values = np.random.default_rng(1).beta(2, 5, 80)
    expected = stats.bootstrap((values,), np.mean, method="percentile", random_state=0)
    assert interval(values) == pytest.approx(tuple(expected.confidence_interval), abs=0.004)
    assert np.isnan(interval(values[:2])).all()


def test_pairing_finds_a_small_steady_lead_among_very_different_terms():
    rng = np.random.default_rng(0)
    ap = rng.random(30)
    ahead = pd.DataFrame(
        {"method": "ahead", "term": range(30), "ap": ap + rng.uniform(0, 0.02, 30)}
    )
    table = pd.concat([ahead.assign(method="usual", ap=ap), ahead[::-1]])
    (gap,) = differences(table, "usual").itertuples()
    assert 0 < gap.low < gap.difference < gap.high < 0.02
    assert (gap.better, gap.worse) == (30, 0)


def test_size_groups_are_the_papers_and_an_empty_one_is_not_zero():
    table = pd.DataFrame({"method": "m", "genes": [59, 60, 100, 301], "f1": [0.1, 0.2, 0.4, 0.9]})
    np.testing.assert_allclose(by_size(table).loc["m"], [0.1, 0.3, np.nan, 0.9])
