"""Joining expression tables from different experiments."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import pandas as pd

#: Log ratios fall below zero about half of the time. Absolute levels hardly ever do.
_MOST_NEGATIVE_LEVELS = 0.05
#: A series that varies this many times more or less than the first is in other units.
_OTHER_UNITS = 5


def join_series(series: Sequence[tuple[str, pd.DataFrame]]) -> tuple[pd.DataFrame, list[str]]:
    """All samples side by side, and notes on what was done to make them comparable.

    Joined raw, the step between absolute levels and log ratios, or between two platforms, would
    be the largest feature of every profile and would make all genes look alike.
    """
    notes: list[str] = []
    tables: list[pd.DataFrame] = []
    levels = [table for _, table in series if _holds_levels(table)]
    one_platform = len(levels) == len(series) and all(_alike(*pair) for pair in pairwise(levels))
    for name, table in series:
        if _holds_levels(table) and not one_platform:
            table = table.sub(table.mean(axis="columns"), axis="index")
            notes.append(
                f"{name} holds absolute levels on a scale of its own, so each gene was "
                "centred on its mean in that series."
            )
        if tables and not one_platform and min(_spread(table), _spread(tables[0])) > 0:
            ratio = _spread(table) / _spread(tables[0])
            if not 1 / _OTHER_UNITS < ratio < _OTHER_UNITS:
                table = table / ratio
                notes.append(f"{name} was rescaled to vary as much as {series[0][0]}.")
        if any(table.columns.isin(earlier.columns).any() for earlier in tables):
            table = table.add_prefix(f"{name}: ")
        tables.append(table)
    return pd.concat(tables, axis="columns").sort_index(), notes


def _holds_levels(table: pd.DataFrame) -> bool:
    return bool((table < 0).sum().sum() < _MOST_NEGATIVE_LEVELS * table.count().sum())


def _spread(table: pd.DataFrame) -> float:
    return float(np.nanstd(table.to_numpy(np.float64)))


def _alike(first: pd.DataFrame, second: pd.DataFrame) -> bool:
    """Whether genes sit at about the same level in both, as in batches of one experiment."""
    step = (first.mean(axis="columns") - second.mean(axis="columns")).abs().median()
    return bool(step < 0.5 * min(_spread(first), _spread(second)))
