"""The p-values and effects in a table of test results, and which of them belong together."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd

from pucore.errors import InputError
from pucore.formats.statistics import (
    DOWN,
    UP,
    contrast_of,
    fold_columns,
    is_adjusted,
    numbers_in,
    p_value_columns,
    readable_numbers,
    side_of,
    significance_columns,
    words_of,
)
from pucore.formats.table import Table

#: How sure a proteomics search is that a protein is there at all.
_OF_IDENTIFICATION = re.compile(r"((pg|eg|gg|lib|global|protein|exp|n) )*q ?value( combined)?")


def find_p_columns(table: Table, cells: pd.DataFrame) -> list[str]:
    """Return those of the columns of numbers `cells` that hold p-values, the best first."""
    named = dict.fromkeys([*table.roles("significance"), *p_value_columns(list(cells))])
    sure = significance_columns(list(cells))

    def holds_p(column: str) -> bool:
        values = readable_numbers(cells[column])
        within = ((values >= 0) & (values <= 1)).all()
        return column in sure or "log" in column.lower() or bool(within)

    found = [column for column in named if column in cells and holds_p(column)]
    tests = [column for column in found if not _OF_IDENTIFICATION.fullmatch(words_of(column))]
    is_search = table.find(".*(peptide|precursor).*") and any(map(is_adjusted, tests))
    return tests if is_search or table.is_a("maxquant") else found


def contrasts_of(columns: Sequence[str]) -> dict[str, str]:
    """Return the best of the columns for each contrast that they name, if they name several."""
    best: dict[str, str] = {}
    for column in columns:
        if is_adjusted(column) == is_adjusted(columns[0]):
            best.setdefault(contrast_of(column), column)
    best.pop("", None)
    return best if len(best) > 1 else {}


def most_alike(column: str | None, among: Sequence[str]) -> str | None:
    """Return the column that is of the same contrast, or else is named most like it."""
    contrast, words = contrast_of(column or ""), set(words_of(column or "").split())

    def likeness(other: str) -> tuple[bool, int]:
        return contrast_of(other) == contrast, len(words & set(words_of(other).split()))

    return max(among, key=likeness, default=None)


def two_sided(
    table: Table, p_columns: Sequence[str], cells: pd.DataFrame
) -> dict[str, tuple[str, str]]:
    """Return, for each p-value of one side of a screen, the columns for down and for up."""

    def without_side(column: str) -> list[str]:
        return re.sub(rf"\b(?:{UP}|{DOWN})\b", "", words_of(column)).split()

    folds = fold_columns(list(cells))
    ups = [column for column in p_columns if side_of(column) > 0]
    pairs = {}
    for down in (column for column in p_columns if side_of(column) < 0):
        if up := next((one for one in ups if without_side(one) == without_side(down)), None):
            own = filter(None, (most_alike(side, folds) for side in (down, up)))
            changes = {tuple(readable_numbers(cells[column])) for column in own}
            # A high and a low dose are two contrasts, each with its own fold change.
            if len(changes) < 2 or table.is_a("mageck"):
                pairs[down] = pairs[up] = down, up
    return pairs


def p_values(cells: pd.Series) -> np.ndarray:
    values = numbers_in(cells) / (100 if "%" in str(cells.name) else 1)
    outside = ((values < 0) | (values > 1)).any()
    if outside and re.search(r"\b(?:neg|minus|[mn])?log", words_of(str(cells.name))):
        return 10 ** -np.abs(values)
    if outside:
        raise InputError(
            f"The column {cells.name!r} has values outside 0 to 1, so they are no p-values."
        )
    return values


def log2_changes(cells: pd.Series) -> np.ndarray:
    """From logs, from ratios, or from folds whose sign says that they are down."""
    values, name = numbers_in(cells), words_of(str(cells.name))
    if re.search("log|l2?fc", name):
        return values / np.log10(2) if re.search("log ?10", name) else values
    with np.errstate(divide="ignore"):
        if not (values < 0).any():
            return np.log2(values)
        is_signed = not (np.abs(values) < 1).any()
        return np.sign(values) * np.log2(np.abs(values)) if is_signed else values
