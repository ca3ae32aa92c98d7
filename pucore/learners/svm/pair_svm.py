"""An SVM on the cells of a table, whose kernel is a row kernel times a column kernel."""

import numpy as np
from scipy import optimize, sparse

from pucore import progress

#: The intercept is the weight of a feature with this value. At 1 the solver is far slower.
INTERCEPT_FEATURE = 0.1
_MOST_STEPS = 500
#: No example's margin may be off by more than this at the end.
_TOLERANCE = 0.02


def cell_decisions(
    row_kernel: np.ndarray,
    column_kernel: np.ndarray,
    positive: np.ndarray,
    negative: np.ndarray,
    C: float,
) -> np.ndarray:
    """The decision value of every cell, learned from the masks `positive` and `negative`.

    The kernel matrix of 20,000 cells would fill 3 GB. It is never formed: its product with a table
    of weights W is row_kernel @ W @ column_kernel, which is all that L-BFGS needs to solve the
    dual.
    """
    columns, rows = np.nonzero((positive | negative).T)
    signs = np.where(positive[rows, columns], 1.0, -1.0)
    across = column_kernel.astype(np.float32)

    def decisions(alpha: np.ndarray) -> np.ndarray:
        used = alpha > 0
        entries = (alpha * signs)[used].astype(np.float32), (columns[used], rows[used])
        weights = sparse.csr_array(entries, shape=positive.T.shape)
        return (across @ (weights @ row_kernel)).T + INTERCEPT_FEATURE**2 * (alpha @ signs)

    def dual(alpha: np.ndarray) -> tuple[float, np.ndarray]:
        progress.report("Training on pairs")
        margins = signs * decisions(alpha)[rows, columns]
        return alpha @ (margins / 2 - 1), margins - 1

    solution = optimize.minimize(
        dual,
        np.zeros(len(signs)),
        jac=True,
        method="L-BFGS-B",
        bounds=optimize.Bounds(0, C),
        options={"maxfun": _MOST_STEPS, "gtol": _TOLERANCE, "ftol": 0, "maxcor": 5},
    )
    return decisions(solution.x).astype(np.float64)
