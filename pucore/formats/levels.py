"""From counts and intensities to log levels that can be compared between samples."""

import numpy as np
import pandas as pd

from pucore.errors import InputError
from pucore.formats.files import Reading
from pucore.formats.options import Unused
from pucore.wording import Change

#: Logarithms of expression stay well below this.
LARGEST_LOG = 50
#: With fewer genes, a change in some of them cannot be told from a change in depth.
FEWEST_FOR_DEPTH = 20
#: Fractional values whose samples differ by less are taken to be normalised, as TPM is.
_EVEN_DEPTH = 1.5
_MOST_VALUES = 2 * 10**7


def _some_values(frame: pd.DataFrame) -> np.ndarray:
    values = frame.to_numpy()[:: len(frame) // 2000 + 1]
    return values[np.isfinite(values)]


def looks_linear(frame: pd.DataFrame) -> bool:
    """Whether these are counts or intensities, and not their logarithms."""
    some = _some_values(frame)
    counts = (some == some.round()).all() and some.max(initial=0) > 20
    is_large = counts or (some > LARGEST_LOG).sum() > len(some) / 1000
    return bool(is_large and np.nanmin(frame.to_numpy(), initial=np.inf) >= 0)


def on_log_scale(
    frame: pd.DataFrame, log: bool | None, depth: bool | None, are_counts: bool = False
) -> Reading[pd.DataFrame]:
    """Scaled for depth and logged, each as chosen or else as the values call for."""
    if (log or depth) and np.nanmin(frame.to_numpy(), initial=np.inf) < 0:
        raise InputError("Some values are negative, so they cannot be log-scaled or depth-scaled.")
    logged = looks_linear(frame) if log is None else log
    notes: list[str] = []
    scaled, wanted = frame, depth or (logged and depth is None)
    if wanted and frame.shape[1] > 1:
        scaled, notes = _at_one_depth(frame, bool(depth), are_counts)
    elif depth:
        notes += Unused.of("there is only one sample", depth=depth)
    if not logged:
        return Reading(scaled, (*notes, "Values were not log-scaled."))
    why = " look like counts or intensities and" if log is None else ""
    note = f"Values{why} were log-scaled, as log2(x + 1)."
    notes.append(Change(note) if log is None else note)
    own_depth = bool(wanted) and (scaled is not frame or frame.shape[1] == 1)
    return Reading(np.log2(scaled + 1), tuple(notes), own_depth=own_depth)


def _at_one_depth(
    frame: pd.DataFrame, chosen: bool, are_counts: bool
) -> tuple[pd.DataFrame, list[str]]:
    if len(frame) < FEWEST_FOR_DEPTH and not chosen:
        return frame, ["There are too few genes to tell each sample's depth, so none was scaled."]
    factors, method = size_factors(frame.to_numpy())
    some, totals = _some_values(frame), frame.sum().to_numpy()
    # Of Salmon's and RSEM's estimates, many are whole too.
    are_counts |= ((some == some.round()) & (some > 0)).sum() > 0.5 * (some > 0).sum()
    span = factors.max() / factors.min()
    uneven = span > _EVEN_DEPTH and totals.max() > _EVEN_DEPTH * totals.min()
    if not (chosen or are_counts or uneven):
        return frame, ["The samples seem to be normalised, and were not scaled for depth."]
    note = (
        f"Each sample was scaled for sequencing depth, by {method}. The deepest, "
        f"{frame.columns[factors.argmax()]}, had {span:,.1f} times the depth of "
        f"{frame.columns[factors.argmin()]}."
    )
    values = frame.to_numpy() / factors.astype(np.float32)
    return pd.DataFrame(values, frame.index, frame.columns, copy=False), [
        note if chosen else Change(note)
    ]


def size_factors(counts: np.ndarray) -> tuple[np.ndarray, str]:
    """Each column's depth, with a geometric mean of 1, and the method in words.

    The median of ratios (Anders and Huber 2010) is not swayed by a few abundant genes, such as
    rRNA. It needs genes that no sample lacks, and sparse counts have hardly any.
    """
    some = counts[:: counts.size // _MOST_VALUES + 1]
    shared = some[~(some <= 0).any(axis=1)]
    expressed = (some > 0).any(axis=1).sum()
    if len(shared) >= expressed / 10 and np.isfinite(shared).any(axis=0).all():
        logs = np.log(shared, dtype=np.float64)
        sizes = np.exp(np.nanmedian(logs - np.nanmean(logs, axis=1, keepdims=True), axis=0))
        method = "the median of ratios"
    else:
        sizes, method = np.nansum(counts, axis=0, dtype=np.float64), "its total"
    typical = np.exp(np.log(sizes[sizes > 0]).mean()) if sizes.any() else 1.0
    return np.where(sizes > 0, sizes / typical, 1.0), method
