"""The discovery head: a weighted sum of the data's log odds and a candidate's own features.

One release shows what is known, and not what is found next, so the weights are learned from a pair
of releases. With strengths s, a gene that was confirmed later would be drawn before all of its
class's unconfirmed candidates with the chance p = exp(s) / (exp(s) + sum(exp(s_others))). The
weights maximise the mean of p ** _FOCUS, which cares more for the top of a list than a log loss.
"""

import json
from functools import reduce
from pathlib import Path

import numpy as np
import scipy
from scipy import special

from pucore.auto.regression import Sample, Values

DATA, ELECTRONIC = "data", "electronic"
#: This file holds the weights for datasets that cannot learn their own.
STORED_FILE = Path(__file__).with_name("weights.json")
DATA_WEIGHTS, DISCOVERY_WEIGHTS = json.loads(STORED_FILE.read_bytes()).values()
_FOCUS = 0.22
#: Moving a weight by 1 from its prior costs this much, or if it has none, from 0.
_FIRM, _FREE = 0.002, 1e-4


def data_log_odds(features: list[Values]) -> np.ndarray:
    return reduce(np.add, (values[DATA] for values in features if DATA in values))


def strength(weights: dict[str, float], values: Values) -> np.ndarray:
    """Return the weighted sum, in units of the data's log odds.

    A feature that no pair of releases has weighed counts for nothing.
    """
    terms = (
        of if name == DATA else weights.get(name, 0) / weights[DATA] * of
        for name, of in values.items()
    )
    return reduce(np.add, terms)


def fit_discovery_head(sample: Sample, prior: dict[str, float]) -> dict[str, float]:
    """Return a weight for each of the sample's features.

    They are learned among the new leads, and then how far an electronic annotation outweighs them.
    """
    values = dict(sample.values)
    electronic = values.pop(ELECTRONIC, np.zeros(len(sample.is_hit)))
    if not (sample.is_hit & (new := electronic == 0)).any() or new.all():
        return _best_weights(sample, prior)
    weights = _best_weights(sample._replace(values=values).only(new), prior)
    both = {DATA: weights[DATA] * strength(weights, values), ELECTRONIC: electronic}
    scaled = _best_weights(sample._replace(values=both), prior | {DATA: 1})
    return weights | {ELECTRONIC: round(scaled[ELECTRONIC] / scaled[DATA], 3)}


def _best_weights(sample: Sample, prior: dict[str, float]) -> dict[str, float]:
    """All classes count alike."""
    design, hit = np.column_stack(list(sample.values.values())).astype(float), sample.is_hit
    classes = np.unique(sample.classes, return_inverse=True)[1]
    hits, others, of_hits, of_others = design[hit], design[~hit], classes[hit], classes[~hit]
    shares = 1 / np.bincount(of_hits)[of_hits] / len(set(of_hits))
    expected = np.array([prior.get(name, 0.0) for name in sample.values])
    penalties = np.where([name in prior for name in sample.values], _FIRM, _FREE)

    def cost(weights: np.ndarray) -> tuple[float, np.ndarray]:
        rivals = sample.stands_for[~hit] * np.exp((others @ weights).clip(max=200))
        totals = np.bincount(of_others, rivals, classes.max() + 1) + 1e-300
        first = special.expit(hits @ weights - np.log(totals[of_hits]))
        slopes, moves = shares * first**_FOCUS * (1 - first), weights - expected
        pressure = (np.bincount(of_hits, slopes, len(totals)) / totals)[of_others] * rivals
        value = penalties @ moves**2 - shares @ first**_FOCUS / _FOCUS
        return value, 2 * penalties * moves - slopes @ hits + pressure @ others

    # The data's weight is the unit of the others, so it must stay above 0.
    bounds = [(0.05 if name == DATA else None, None) for name in sample.values]
    found = scipy.optimize.minimize(cost, expected, jac=True, bounds=bounds).x
    return dict(zip(sample.values, found.round(3).tolist(), strict=True))
