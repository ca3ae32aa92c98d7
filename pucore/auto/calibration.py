"""From scores to the log odds of an outcome, as it was seen for genes that scored alike."""

from typing import NamedTuple

import numpy as np
import scipy
from scipy import special

from pucore.installation import imported
from pucore.parallel import each, row_blocks
from pucore.tasks.leads import LEADS

#: A larger class counts no more than one of this size.
_TYPICAL_SIZE = 50
#: The head of a list is so many genes, and as many again as its class has.
_HEAD = 30
#: The fewest hits between two knots. Down the scores, each piece has half as many again.
_FEWEST_HITS, _GROWTH = 25, 1.5
_BINS, _FAR = 2000, 1000
#: Keeps the odds finite where a piece has only hits, or none.
_CAUTION = 0.01
#: Where rates do not rise with the score, this slope still keeps the genes in order.
_LEAST_SLOPE = 0.01


class Calibration(NamedTuple):
    #: What is added to a score for each unit of log class size, and then for each kind of lead.
    offsets: np.ndarray
    #: A row of scores with their offsets, and a row of the log odds at each.
    knots: np.ndarray


def through(knots: np.ndarray, scores: np.ndarray) -> np.ndarray:
    """The log odds at `scores`, which are overwritten."""
    parts = row_blocks(len(scores), scores.shape[1], 500_000)
    each(
        lambda at: np.copyto(scores[at], np.interp(scores[at], *knots)), parts, "Scoring every gene"
    )
    return scores


def fit_knots(
    scores: np.ndarray, sizes: np.ndarray, counted: np.ndarray, hits: np.ndarray
) -> np.ndarray:
    """The rate of `hits` among the `counted` pairs. All matrices are classes by genes."""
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
    """The most likely log odds at each knot, for straight pieces that all rise."""
    spans = np.diff(knots)
    # The parameters are the last knot's log odds, and how far each piece falls below the next.
    below = ((knots[1:] - scores[:, None]) / spans).clip(0, 1)
    design = np.column_stack([np.ones_like(scores), -below])

    def cost(values: np.ndarray) -> tuple[float, np.ndarray]:
        odds = design @ values
        misfit = pairs @ np.logaddexp(0, odds) - hits @ odds + _CAUTION * values @ values
        return misfit, (pairs * special.expit(odds) - hits) @ design + 2 * _CAUTION * values

    bounds = [(None, None), *((_LEAST_SLOPE * span, None) for span in spans)]
    start = np.append(0, _LEAST_SLOPE * spans)
    top, *falls = scipy.optimize.minimize(cost, start, jac=True, bounds=bounds, tol=1e-12).x
    return top - np.append(np.cumsum(falls[::-1])[::-1], 0)


def with_offsets(
    offsets: np.ndarray,
    scores: np.ndarray,
    sizes: np.ndarray,
    leads: np.ndarray | None,
) -> np.ndarray:
    offsets = offsets.astype(np.float32)
    moved = scores + offsets[0] * _log_sizes(sizes)[:, None]
    for row, kinds in zip(moved, () if leads is None else leads, strict=False):
        row += offsets[1:].take(kinds)
    return moved


def fit_offsets(
    scores: np.ndarray,
    sizes: np.ndarray,
    leads: np.ndarray | None,
    counted: np.ndarray,
    hits: np.ndarray,
) -> np.ndarray:
    """By logistic regression on the head of each list, in units of the score."""
    heads = []
    for row, among, size in zip(scores, counted, sizes, strict=True):
        depth = min(_HEAD + size, among.sum())
        heads.append(np.flatnonzero(among)[np.argpartition(-row[among], depth - 1)[:depth]])
    depths = np.array(list(map(len, heads)))
    at = np.repeat(np.arange(len(heads)), depths), np.concatenate(heads)
    kinds = np.zeros((len(at[0]), len(LEADS))) if leads is None else np.eye(len(LEADS))[leads[at]]
    design = np.column_stack([scores[at], _log_sizes(sizes)[at[0]], kinds])
    if len(np.unique(hits[at])) < 2:
        return np.zeros(1 + len(LEADS))
    regression = imported("sklearn.linear_model").LogisticRegression(
        C=0.05, solver="newton-cholesky"
    )
    slope, *others = regression.fit(design, hits[at], _HEAD / depths[at[0]]).coef_[0]
    # A score that says next to nothing must not blow the offsets up.
    return np.array(others) / max(slope, 0.3)


def _log_sizes(sizes: np.ndarray) -> np.ndarray:
    return np.log(sizes.clip(min=1) / _TYPICAL_SIZE, dtype=np.float32)
