"""A probability is for four years, however the releases fell, and leaves out waves of curation."""

import numpy as np
import pandas as pd
import pytest
from scipy import special

import pucore
from pucore.auto.calibration import Calibration
from pucore.auto.waves import steadily_known
from pucore.datasets.releases import release_pair
from pucore.records.release_pair import ReleasePair
from tests.simulated import GENES, MODULE, MODULES, UNKNOWN, curated, curated_tables, module_term

TERM, FUNCTION = module_term(0), "molecular_function"
ROWS = curated_tables()["annotations"]


def released(**copies):
    """Return the curated organism with each named release as a copy of 2010 or of 2015."""
    parts = [ROWS[ROWS["release"] == of].assign(release=name) for name, of in copies.items()]
    return curated(tuple(copies), annotations=pd.concat(parts))


def test_twice_the_time_gives_two_chances():
    odds = np.linspace(-9, 2, 12)
    calibration = Calibration(knots=np.array([odds, odds]))
    once, twice = (
        special.expit(one.log_odds(odds)) for one in (calibration, calibration.for_longer(2))
    )
    np.testing.assert_allclose(twice, once + (1 - once) * once, rtol=1e-4)


@pytest.mark.parametrize(
    ("years", "chosen", "pair"),
    [
        ((2026, 2024, 2022, 2018), 2026, (2022, 2026)),
        ((2026, 2024, 2022, 2018), 2024, (2018, 2024)),
        ((2026, 2024, 2022, 2018), 2018, (2018, 2022)),
        ((2026, 2025), 2026, (2025, 2026)),
    ],
)
def test_the_earlier_release_is_about_four_years_older(years, chosen, pair):
    dataset = released(**{str(year): "2010" for year in years})
    assert release_pair(dataset, str(chosen), FUNCTION) == tuple(map(str, pair))


def probabilities(dataset):
    scores = pucore.predict_function(dataset, TERM).scores
    return scores.probability[20:25], scores.horizon


def test_the_same_gains_in_half_the_time_are_two_chances():
    slow, horizon = probabilities(released(**{"2018": "2015", "2010": "2010"}))
    quick, _ = probabilities(released(**{"2014": "2015", "2010": "2010"}))
    assert horizon == "within four years"
    np.testing.assert_allclose(quick, 1 - (1 - slow) ** 2, atol=0.01)


def test_a_refresh_with_nothing_new_leaves_the_probabilities():
    before, _ = probabilities(released(**{"2015-01": "2015", "2010-01": "2010"}))
    after, _ = probabilities(released(**{"2015-02": "2015", "2015-01": "2015", "2010-01": "2010"}))
    np.testing.assert_allclose(after, before, rtol=0.02)


def test_releases_without_dates_promise_no_years():
    assert probabilities(released(new="2015", old="2010"))[1] == "in as long as from old to new"


def test_a_wave_counts_at_twice_the_pace_of_the_other_codes():
    """Experiments add a gene to each term's twenty, and a new code then adds a hundred."""
    earlier, rng = ROWS[ROWS["release"] == "2010"], np.random.default_rng(0)
    added = []
    for module in range(MODULES):
        others = rng.permutation(np.flatnonzero(module != MODULE))[:100]
        own = np.flatnonzero((module == MODULE) & UNKNOWN)[-1]
        added += [(own, module, "IDA"), *((row, module, "IBA") for row in others)]
    added = [("2015", GENES[r], module_term(m), FUNCTION, code, False) for r, m, code in added]
    rows = [earlier, earlier.assign(release="2015"), pd.DataFrame(added, columns=ROWS.columns)]
    dataset = curated(annotations=pd.concat(rows))
    pair = ReleasePair(dataset.term_labels("2010"), dataset.term_labels("2015"), ("2010", "2015"))
    keys = pd.Index(map(module_term, range(MODULES)))
    kept = steadily_known(dataset, pair, keys) & pair.candidates(keys)
    own = np.arange(MODULES)[:, None] == MODULE
    assert kept[own].sum() == MODULES
    assert kept[~own].sum() == pytest.approx(100 * MODULES * 2 / 21, rel=0.35)
