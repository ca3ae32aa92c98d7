"""Learning how much each view counts, by the gradient of the leave-one-out error."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import scipy
from scipy import sparse, special

from pucore.auto.ridge import RIDGE, Training, invert
from pucore.parallel import each
from pucore.sources.vectors import View

#: Weights are learned on samples of the genes and classes, at a fraction of a full fit's cost.
_SAMPLES, _SAMPLE_GENES, _SAMPLE_CLASSES = 2, 850, 300
_STEP = "Weighing the data sources"


class Search(NamedTuple):
    tries: int
    #: The cost of moving a log weight by 1 from its prior, in units of one class's whole error.
    doubt: float


#: The priors suit gene function. Regulation lies far from them.
NEAR_PRIORS, FAR_FROM_PRIORS = Search(5, 0.2), Search(15, 0.02)


def prior_weights(views: Sequence[View]) -> np.ndarray:
    priors = np.array([view.prior for view in views])
    return priors / priors.sum()


def learn_weights(
    views: Sequence[View],
    known: sparse.csr_array,
    training: Training,
    search: Search,
    rng: np.random.Generator,
) -> np.ndarray:
    """A weight for each view, adding up to 1. `known` is classes by training genes."""
    # One gene stands for its operon, so that leaving one out leaves the operon out.
    order = rng.permutation(len(training.rows))
    firsts = np.unique(training.groups[training.rows[order]], return_index=True)[1]
    chosen = order[np.sort(firsts)][: _SAMPLES * _SAMPLE_GENES]
    samples = [
        _sample(views, known[:, part], training.rows[part], rng)
        for part in np.array_split(chosen, -(-len(chosen) // _SAMPLE_GENES))
    ]
    start = np.log(prior_weights(views))

    def cost(moves: np.ndarray) -> tuple[float, np.ndarray]:
        weights = special.softmax(start + moves)
        parts = each(lambda sample: error_and_slopes(weights, *sample), samples, _STEP)
        errors, slopes = zip(*parts, strict=True)
        slope = weights * (sum(slopes) - weights @ sum(slopes))
        return sum(errors) + search.doubt * moves @ moves, slope + 2 * search.doubt * moves

    found = scipy.optimize.minimize(
        cost, np.zeros(len(views)), jac=True, method="L-BFGS-B", options={"maxfun": search.tries}
    )
    return special.softmax(start + found.x)


def error_and_slopes(
    weights: np.ndarray, kernels: np.ndarray, targets: np.ndarray
) -> tuple[float, np.ndarray]:
    """The squared leave-one-out error of ridge regression, and its slope in each weight."""
    kernel = np.tensordot(weights.astype(np.float32), kernels, 1)
    kernel[np.diag_indices_from(kernel)] += RIDGE
    inverse = invert(kernel)
    diagonal = inverse.diagonal()[:, None]
    duals = inverse @ targets
    errors = duals / diagonal
    by_dual = 2 * errors / diagonal
    scaled = inverse * np.sqrt(np.vecdot(by_dual, errors))
    by_kernel = scaled @ scaled.T - (inverse @ by_dual) @ duals.T
    slopes = kernels.reshape(len(kernels), -1) @ by_kernel.ravel()
    return float(np.sum(errors**2, dtype=np.float64)), slopes.astype(np.float64)


def _sample(
    views: Sequence[View], known: sparse.csr_array, rows: np.ndarray, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """The views among `rows`, and genes by classes, centred and scaled so that all count alike."""
    kernels = np.stack([view.against(rows).similarity(rows) for view in views])
    kernels[:, np.arange(len(rows)), np.arange(len(rows))] = 1
    sizes = known.sum(axis=1)
    classes = rng.permutation(np.flatnonzero((sizes >= 2) & (sizes < len(rows))))
    targets = known[classes[:_SAMPLE_CLASSES]].toarray().T
    targets -= targets.mean(axis=0)
    return kernels, targets / np.linalg.norm(targets, axis=0)
