"""Numbers as people write them: either decimal mark, thousands marks, many words for missing."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from pucore.errors import InputError

_WORDS = ("na", "n/a", "n.a.", "nan", "null", "none", "nd", "n.d.", "missing", "<na>")
_INFINITE = ("inf", "-inf", "+inf", "infinity", "-infinity")
_SPREADSHEET_ERRORS = ("#N/A", "#DIV/0!", "#VALUE!", "#NUM!", "#NAME?", "#REF!", "#NULL!", "#NV")
MISSING = frozenset(
    {"", "-", "--", "–", "—", ".", "?", "NaN", "\\N", *_SPREADSHEET_ERRORS}
    | {case(word) for word in _WORDS + _INFINITE for case in (str.lower, str.upper, str.title)}
)
_GROUPING = "[ '’\xa0\u202f\u2009]"
_DIGITS = rf"(?:\d+|\d{{1,3}}(?:(?:[.,]|{_GROUPING})\d{{3}})+)(?:[.,]\d*)?|[.,]\d+"
#: Also (1.5), <0.1 and 2*: those are reported as wrong, not taken for a column of words.
_NUMBER = rf"[(<>~]?[-+−–]?(?:{_DIGITS})(?:[eE][-+−]?\d+)?[-)*%]?"
_PLAIN = r"[-+]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?"


def is_missing(cells: pd.Series) -> np.ndarray:
    return cells.isin(MISSING).to_numpy()


def is_number(cells: pd.Series) -> np.ndarray:
    return cells.str.fullmatch(_NUMBER).to_numpy()


def find_decimal(cells: pd.Series, separator: str) -> str:
    """The decimal mark of a sample of cells. Refuses where 1,234 could be meant either way."""
    numbers = cells[is_number(cells)].str.lstrip("-+−–")
    grouped = numbers.str.fullmatch(r"[1-9]\d{0,2}(?:,\d{3})+|[1-9]\d{0,2}(?:\.\d{3})+")
    certain = numbers[~grouped].str.replace(r"^.*([.,]).*$|^[^.,]*$", r"\1", regex=True)
    if (certain != "").any():
        return certain[certain != ""].mode().iloc[0]
    doubtful = numbers[grouped]
    if doubtful.empty:
        return "."
    mark = doubtful.iloc[0][-4]
    other = "," if mark == "." else "."
    if (doubtful.str.len() > 7).any():
        return other
    # Small whole numbers beside 1,234 are what a table of counts looks like.
    among_counts = (numbers[~grouped] != "0").sum() > len(numbers) / 10
    if mark == "." and not (among_counts and separator == ";"):
        return "."
    # Hundreds of counts would not all reach a thousand.
    if len(doubtful) >= 200 and (numbers[~grouped] == "0").all():
        return mark
    if mark == "," and among_counts != (separator == ";"):
        return "." if among_counts else ","
    raise InputError(
        f"{doubtful.iloc[0]} could have a decimal mark or a thousands mark. Choose the decimal "
        "mark, or save the file with decimal points and without thousands marks."
    )


def parse_numbers(cells: pd.Series, decimal: str) -> tuple[np.ndarray, np.ndarray]:
    """Values, NaN where missing, and the positions of the cells that are no number."""
    missing = is_missing(cells)
    text = cells.mask(missing) if missing.any() else cells
    if decimal == ",":
        # Swapped, so that a stray decimal point is reported and not dropped as a thousands mark.
        for old, new in ((".", "\0"), (",", "."), ("\0", ",")):
            text = text.str.replace(old, new, regex=False)
    try:
        return _cast(text), np.empty(0, int)
    except pa.ArrowInvalid:
        text = text.str.replace("[−–]", "-", regex=True).str.replace(_GROUPING, ",", regex=True)
    percent = text.str.endswith("%").to_numpy()
    text = text.str.replace(",?%$", "", regex=True)
    grouped = text.str.fullmatch(r"[-+]?[1-9]\d{0,2}(?:,\d{3})+(?:\.\d*)?")
    text = text.mask(grouped, text.str.replace(",", "", regex=False))
    plain = text.str.fullmatch(_PLAIN)
    values = _cast(text.where(plain))
    return np.where(percent, values / 100, values), np.flatnonzero(text.notna() & ~plain)


def _cast(text: pd.Series) -> np.ndarray:
    return pc.cast(pa.array(text), pa.float64()).to_numpy(zero_copy_only=False)
