"""Telling the rows of numbers that vary from those that hold one value throughout."""

import numpy as np

#: A range this many times below the typical one is rounding, and its square would underflow.
NEGLIGIBLE = 1e-12


def varying_rows(values: np.ndarray) -> tuple[np.ndarray, float]:
    """Mask of the rows that vary, and the median range of such a row. NaN is no value."""
    highest = np.fmax.reduce(values, axis=1, initial=-np.inf).astype(np.float64)
    ranges = highest - np.fmin.reduce(values, axis=1, initial=np.inf)
    typical = float(np.median(ranges[ranges > 0])) if (ranges > 0).any() else 1.0
    return ranges > NEGLIGIBLE * typical, typical
