"""Finding the samples of an expression table that a dataset already has."""

import numpy as np
import pandas as pd

from pucore.formats.variation import varying_rows

_MOST_GENES = 2000
#: Samples are not told apart by fewer values than this, unless the table has no more.
_FEWEST_VALUES = 10
#: One minus the cosine, for values that agree in single precision. Replicates are far above it.
_ROUNDING = 1e-9
_SAMPLES_AT_ONCE = 500


def repeated_samples(table: pd.DataFrame, earlier: pd.DataFrame) -> pd.Series:
    """For each sample of `table` that `earlier` has too, the name that it has there.

    Joining may have centred each gene of `earlier` and rescaled it. The step from one sample to
    the next survives both, so steps are compared as well as values.
    """
    genes = table.index.intersection(earlier.index)
    genes = genes[:: len(genes) // _MOST_GENES + 1]
    new, old = (part.loc[genes].to_numpy(np.float64) for part in (table, earlier))
    fewest = min(_FEWEST_VALUES, max(len(table), 3))
    places = _twins(new, old, fewest)
    for sample, place in _twins(np.diff(new), np.diff(old), max(fewest, 5)).items():
        places = {sample: place, sample + 1: place + 1} | places
    samples = sorted(places)
    return pd.Series(earlier.columns[[places[at] for at in samples]], table.columns[samples])


def _twins(new: np.ndarray, old: np.ndarray, fewest: int) -> dict[int, int]:
    """By column of `new`, one of `old` that is proportional to it wherever both have values."""
    twins: dict[int, int] = {}
    in_old, old = np.isfinite(old), np.nan_to_num(old)
    for start in range(0, new.shape[1], _SAMPLES_AT_ONCE):
        block = new[:, start : start + _SAMPLES_AT_ONCE].T
        # Two series may each have a control of all ones, and share nothing.
        varying = varying_rows(block)[0][:, None]
        in_block, block = np.isfinite(block), np.nan_to_num(block)
        lengths = np.sqrt((block**2 @ in_old) * (in_block @ old**2))
        telling = (block != 0).astype(np.float32) @ in_old >= fewest
        same = varying & telling & (block @ old > (1 - _ROUNDING) * lengths)
        twins |= {start + at: int(row.argmax()) for at, row in enumerate(same) if row.any()}
    return twins
