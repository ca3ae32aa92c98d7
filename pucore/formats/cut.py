"""Keeping the significant rows of a table of test results, such as differential expression."""

import re
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from pucore.errors import InputError
from pucore.formats.cells import parse_numbers
from pucore.formats.statistics import change_columns, is_adjusted, p_value_columns, words_of
from pucore.formats.table import Table
from pucore.wording import count

USUAL_P, USUAL_LOG2FC = 0.05, 1.0
#: A table with no p-value above this has been cut already, as DESeq2's default is 0.1.
_CUT_ALREADY = 0.1
Direction = Literal["both", "up", "down"]
DIRECTIONS: dict[Direction, str] = {"both": "up or down", "up": "up", "down": "down"}


@dataclass(frozen=True)
class Cut:
    """Which rows of a table of test results are listed. Whatever is None is the usual.

    That is an adjusted p below 0.05 and a twofold change, unless the table has been cut already.
    A `max_p` of 1 and a `min_log2fc` of 0 keep every row.
    """

    max_p: float | None = None
    min_log2fc: float | None = None
    direction: Direction = "both"
    p_column: str | None = None
    fc_column: str | None = None

    def __post_init__(self) -> None:
        if self.max_p is not None and not 0 < self.max_p <= 1:
            raise InputError(f"The largest p must be above 0 and at most 1, not {self.max_p}.")
        if self.min_log2fc is not None and not self.min_log2fc >= 0:
            raise InputError("The least log2 fold change is 0 or more. Its sign is the direction.")
        if self.direction not in DIRECTIONS:
            raise InputError(f"The direction is both, up or down, not {self.direction!r}.")


USUAL_CUT = Cut()


@dataclass(frozen=True, eq=False)
class Selection:
    """A cut with nothing left open, what it kept, and the columns that it could have used."""

    cut: Cut
    kept: np.ndarray
    p_columns: tuple[str, ...]
    fc_columns: tuple[str, ...]
    #: False if the table had been cut already, or nothing tells.
    is_whole: bool

    @property
    def summary(self) -> str:
        cut, rows = self.cut, count(len(self.kept), "row")
        rules = []
        if cut.p_column and cut.max_p != 1:
            unadjusted = "" if is_adjusted(cut.p_column) else " (not adjusted for multiple tests)"
            rules.append(f"{cut.p_column!r} below {cut.max_p:g}{unadjusted}")
        if cut.fc_column and (cut.min_log2fc or cut.direction != "both"):
            fold = f"{2 ** (cut.min_log2fc or 0):.3g}-fold or more " * bool(cut.min_log2fc)
            rules.append(f"{cut.fc_column!r} {fold}{DIRECTIONS[cut.direction]}")
        if not rules:
            return f"Kept all {rows} of the table, with no cut."
        return f"Kept {self.kept.sum():,} of the table's {rows}: those with {' and '.join(rules)}."


def select(table: Table, cut: Cut) -> Selection | None:
    """None if the table has neither p-values nor fold changes."""
    p_columns = _numeric(table, cut.p_column, "significance", p_value_columns(table.columns))
    fc_columns = _numeric(table, cut.fc_column, "change", change_columns(table.columns))
    if not (p_columns or fc_columns):
        return None
    p_column = cut.p_column or next(iter(p_columns), None)
    # Of several contrasts, the fold change that is named most like the p-value.
    words = set(words_of(p_column or "").split())
    alike = sorted(fc_columns, key=lambda column: -len(words & set(words_of(column).split())))
    fc_column = cut.fc_column or next(iter(alike), None)
    if not p_column and cut.max_p not in (None, 1):
        raise InputError("A largest p was given, but the table has no column of p-values.")
    if not fc_column and (cut.min_log2fc or cut.direction != "both"):
        raise InputError("A fold change was asked for, but the table has no column of them.")

    p = _p_values(table, p_column) if p_column else np.zeros(0)
    whole = bool((p > _CUT_ALREADY).any()) or bool(np.isnan(p).all() and len(p))
    max_p = cut.max_p or (USUAL_P if whole else 1.0)
    least = USUAL_LOG2FC * (whole and bool(fc_column)) if cut.min_log2fc is None else cut.min_log2fc
    kept = (p < max_p) | (max_p == 1) if p_column else np.ones(sum(map(len, table.blocks())), bool)
    if fc_column and (least or cut.direction != "both"):
        change = _log2_changes(table, fc_column)
        size = {"both": np.abs(change), "up": change, "down": -change}[cut.direction]
        kept &= (size >= least) & (size > 0)
    used = replace(cut, max_p=max_p, min_log2fc=least, p_column=p_column, fc_column=fc_column)
    return Selection(used, kept, tuple(p_columns), tuple(fc_columns), whole)


def _numeric(table: Table, chosen: str | None, role: str, named: list[str]) -> list[str]:
    if chosen:
        table.position(chosen)
    found = [column for column in (*table.roles(role), *named) if column in table.numeric]
    return list(dict.fromkeys([*found, *filter(None, [chosen])]))


def _values(table: Table, column: str) -> np.ndarray:
    """A gene that one condition lacks has an infinite fold change, and <0.001 is significant."""
    cells = table.read([column])[column].str.lstrip("<~ ").str.rstrip("*")
    # Neither has thousands, and a spreadsheet leaves the points of a column that it took for text.
    values, wrong = parse_numbers(cells.str.replace(",", ".", regex=False), ".")
    if len(wrong):
        raise InputError(f"{cells.iloc[wrong[0]]!r} in the column {column!r} is not a number.")
    infinite = cells.str.fullmatch(r"(?i)[-+]?inf(?:inity)?").to_numpy()
    return np.where(infinite, np.where(cells.str.startswith("-"), -np.inf, np.inf), values)


def _p_values(table: Table, column: str) -> np.ndarray:
    values = _values(table, column)
    if re.search(r"\blog", words_of(column)) and not ((values >= 0) & (values <= 1)).all():
        return 10 ** -np.abs(values)
    if ((values < 0) | (values > 1)).any():
        raise InputError(
            f"The column {column!r} has values outside 0 to 1, so they are no p-values."
        )
    return values


def _log2_changes(table: Table, column: str) -> np.ndarray:
    """From logs, from ratios, or from folds whose sign says that they are down."""
    values, name = _values(table, column), words_of(column)
    if re.search("log|l2?fc", name):
        return values / np.log10(2) if re.search("log ?10", name) else values
    with np.errstate(divide="ignore"):
        if not (values < 0).any():
            return np.log2(values)
        is_signed = not (np.abs(values) < 1).any()
        return np.sign(values) * np.log2(np.abs(values)) if is_signed else values
