"""From a strength to the log odds of an outcome, as it was seen for genes of that strength.

The log odds are f(strength + w * log(size)), where f is a rising curve of straight pieces.
"""

from typing import NamedTuple

import numpy as np
import scipy
from scipy import special

from pucore.auto.regression import logistic

#: A larger class counts no more than one of this size.
_TYPICAL_SIZE = 50
#: The head of a list is so many genes, and as many again as its class has.
_HEAD = 30
#: The fewest hits between two knots. Down the scores, each piece has half as many again.
_FEWEST_HITS, _GROWTH = 25, 1.5
_BINS, _FAR, _CUTS = 2000, 1000, 16
#: This keeps the odds finite where a piece has only hits, or none.
_PENALTY = 0.01
#: Where rates do not rise with the score, this slope still keeps the genes in order.
_LEAST_SLOPE = 0.01


class Calibration(NamedTuple):
    """By default a calibration changes nothing."""

    #: The weight of the log size, and the size that any larger class counts as.
    size: np.ndarray = np.array([0, np.inf])
    #: A row of strengths, and a row of the log odds at each.
    knots: np.ndarray = np.array([[-_FAR, _FAR]] * 2)

    def offsets(self, sizes: np.ndarray) -> np.ndarray:
        """Return what is added to the strengths of classes of these sizes, as a column."""
        offsets = self.size[0] * np.log(sizes.clip(1, self.size[1]) / _TYPICAL_SIZE)
        return offsets.astype(np.float32)[:, None]

    def log_odds(self, strengths: np.ndarray) -> np.ndarray:
        return np.interp(strengths, *self.knots).astype(np.float32)

    def for_longer(self, times: float) -> "Calibration":
        """Return the calibration for a time so many `times` as long, at a steady pace."""
        # The pieces bend, so each is cut into shorter ones.
        places = np.arange(self.knots.shape[1])
        finer = np.linspace(0, places[-1], _CUTS * places[-1] + 1)
        strengths, log_odds = (np.interp(finer, places, row) for row in self.knots)
        hazards = times * np.logaddexp(0, log_odds)
        return self._replace(knots=np.array([strengths, hazards + np.log(-np.expm1(-hazards))]))


def fit_size_weight(
    scores: np.ndarray, sizes: np.ndarray, counted: np.ndarray, hits: np.ndarray
) -> np.ndarray:
    """Return a calibration's `size`, from a logistic regression on the head of each list.

    The matrices are classes by genes, and only the `counted` pairs are looked at.
    """
    heads = []
    for row, among, size in zip(scores, counted, sizes, strict=True):
        depth = min(_HEAD + size, among.sum())
        heads.append(np.flatnonzero(among)[np.argpartition(-row[among], depth - 1)[:depth]])
    depths = np.array(list(map(len, heads)))
    at = np.repeat(np.arange(len(heads)), depths), np.concatenate(heads)
    log_sizes = np.log(sizes.clip(min=1) / _TYPICAL_SIZE)[at[0]]
    design, zeros = np.column_stack([scores[at], log_sizes, np.ones_like(log_sizes)]), np.zeros(3)
    penalties = np.array([20, 20, _PENALTY])
    by_score, by_size, _ = logistic(
        design, hits[at], _HEAD / depths[at[0]], penalties, zeros, zeros
    )
    # A score that says next to nothing must not blow the weight up.
    return np.array([by_size / max(by_score, 0.1), sizes.max()])


def fit_knots(
    scores: np.ndarray, sizes: np.ndarray, counted: np.ndarray, hits: np.ndarray
) -> np.ndarray:
    """Return a calibration's `knots`, from the rate of `hits` among the `counted` pairs."""
    of_hits = np.sort(scores[hits & counted])[::-1]
    first = max(_FEWEST_HITS, 2 * np.sqrt(len(of_hits)))
    places = first * (_GROWTH ** np.arange(40) - 0.5)
    places = np.append(places[places < len(of_hits) - first], len(of_hits) - first / 2)
    lowest, highest = float(scores.min()), float(scores.max()) + 1e-3
    inner = of_hits[places.clip(min=0).astype(int)] if len(of_hits) else []
    knots = np.unique([lowest, *inner])

    width, totals = (highest - lowest) / _BINS, np.zeros((2, _BINS + 1))
    for row, among, right, size in zip(scores, counted, hits, sizes, strict=True):
        bins = ((row[among] - lowest) / width).astype(int)
        counts = [np.bincount(part, minlength=_BINS + 1) for part in (bins, bins[right[among]])]
        totals += np.array(counts) * _TYPICAL_SIZE / max(size, _TYPICAL_SIZE)
    centres = lowest + width * (np.arange(_BINS + 1) + 0.5)
    log_odds = _rising_curve(knots, centres, *totals)
    # Past the strongest hits nothing more was seen, so the curve only keeps the order.
    ends = log_odds[[0, -1]] + _LEAST_SLOPE * np.array([-_FAR, _FAR])
    return np.array([[knots[0] - _FAR, *knots, knots[-1] + _FAR], [ends[0], *log_odds, ends[1]]])


def _rising_curve(
    knots: np.ndarray, scores: np.ndarray, pairs: np.ndarray, hits: np.ndarray
) -> np.ndarray:
    """Return the most likely log odds at each knot, for straight pieces that all rise."""
    spans = np.diff(knots)
    # The parameters are the last knot's log odds, and how far each piece falls below the next.
    below = ((knots[1:] - scores[:, None]) / spans).clip(0, 1)
    design = np.column_stack([np.ones_like(scores), -below])

    def cost(values: np.ndarray) -> tuple[float, np.ndarray]:
        odds = design @ values
        misfit = pairs @ np.logaddexp(0, odds) - hits @ odds + _PENALTY * values @ values
        return misfit, (pairs * special.expit(odds) - hits) @ design + 2 * _PENALTY * values

    bounds = [(None, None), *((_LEAST_SLOPE * span, None) for span in spans)]
    start = np.append(0, _LEAST_SLOPE * spans)
    top, *falls = scipy.optimize.minimize(cost, start, jac=True, bounds=bounds, tol=1e-12).x
    return top - np.append(np.cumsum(falls[::-1])[::-1], 0)
