"""Mutual information between expression profiles, and the two ways of cleaning it up."""

import numpy as np
from scipy.interpolate import BSpline

from pucore import progress
from pucore.parallel import blocks, each, serial_blas

#: CLR's own settings for the estimator. Under 200 samples there are fewer bins.
MOST_BINS, SPLINE_ORDER = 10, 3
_BLOCK = 64


def mutual_information(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """In nats, between each row of `first` and each row of `second`. 0 for a constant row.

    The B-spline estimator of Daub et al. 2004: a histogram in which each value is shared between
    neighbouring bins. All joint histograms of a block are then one matrix product.
    """
    information = np.empty((len(first), len(second)), np.float32)
    left = _memberships(first)
    own, (_, bins, samples) = _entropy(left)[:, None], left.shape

    def measure(block: slice) -> None:
        right = _memberships(second[block])
        joint = left.reshape(-1, samples) @ (right.reshape(-1, samples).T / samples)
        by_bin = _surprises(joint).reshape(len(left), bins, -1).sum(axis=1, dtype=np.float64)
        joint_entropy = by_bin.reshape(len(left), -1, bins).sum(axis=2)
        information[:, block] = own + _entropy(right) - joint_entropy

    with serial_blas():
        each(measure, blocks(len(second), _BLOCK), "Measuring mutual information")
    information[np.ptp(first, axis=1) == 0] = information[:, np.ptp(second, axis=1) == 0] = 0
    return information.clip(min=0, out=information)


def context_likelihood(
    information: np.ndarray, of_rows: np.ndarray, of_columns: np.ndarray
) -> np.ndarray:
    """Context likelihood of relatedness: how far each value stands out for both of its genes.

    `of_rows` and `of_columns` hold each one's background values in a row, NaN for itself. Where a
    value is below both means the published score is 0. The larger z-score is given there instead,
    which keeps those pairs in order.
    """
    by_row = _z_scores(information, of_rows)
    by_column = _z_scores(information.T, of_columns).T
    joint = np.hypot(by_row.clip(min=0), by_column.clip(min=0))
    return np.where(joint > 0, joint, np.maximum(by_row, by_column))


def indirect(information: np.ndarray, among: np.ndarray, tolerance: float) -> np.ndarray:
    """ARACNe's mask of the links that are the weakest of a triangle through another regulator.

    `among` is the information between the regulators. Weakest means below (1 - `tolerance`) times
    both other sides.
    """
    detour = np.zeros_like(information)
    for middle in range(len(among)):
        progress.report("Removing indirect links", middle, len(among))
        np.maximum(detour, np.minimum(among[:, [middle]], information[middle]), out=detour)
    return information < (1 - tolerance) * detour


def _memberships(profiles: np.ndarray) -> np.ndarray:
    """Rows by bins by samples: each value's share in each bin."""
    bins = int(np.clip(np.sqrt(profiles.shape[1] / 2), SPLINE_ORDER, MOST_BINS))
    degree, span = SPLINE_ORDER - 1, bins - SPLINE_ORDER + 1
    knots = np.r_[[0] * degree, np.arange(span + 1), [span] * degree]
    values = profiles.astype(np.float64) - profiles.min(axis=1, keepdims=True)
    values /= values.max(axis=1, keepdims=True).clip(min=1e-30)
    shares = BSpline(knots, np.eye(bins), degree)(span * values)
    return np.ascontiguousarray(shares.transpose(0, 2, 1), np.float32)


def _surprises(probabilities: np.ndarray) -> np.ndarray:
    return -probabilities * np.log(probabilities.clip(min=1e-30))


def _entropy(memberships: np.ndarray) -> np.ndarray:
    return _surprises(memberships.mean(axis=2, dtype=np.float64)).sum(axis=1)


def _z_scores(values: np.ndarray, background: np.ndarray) -> np.ndarray:
    spread = np.nanstd(background, axis=1, keepdims=True)
    return (values - np.nanmean(background, axis=1, keepdims=True)) / spread.clip(min=1e-12)
