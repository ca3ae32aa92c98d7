"""The rows of a table of pairs that say that their pair does not hold, whichever tool wrote it."""

import re
from collections.abc import Collection

import numpy as np
import pandas as pd

from pucore.formats.cells import is_missing
from pucore.formats.known_formats import plain_name
from pucore.formats.table import Table
from pucore.wording import left_out

ABSENT = "stated not to exist"
#: A table with a larger p-value lists all that was tested, and is cut at the second number.
_UNCUT, _SIGNIFICANT = 0.25, 0.05

# Column names.
_AFFIRMING = re.compile(
    r"(is|has)?(interact(s|ing|ion|or)?|link(ed)?|edge|label|class|bind(s|ing)?|bound|detected"
    r"|observed|present|significant|positive|hit|result|outcome|growth|target|regulat(es|ed|ion)"
    r"|associat(ed|ion)|annotat(ed|ion)|phenotype|gold|true|known|weight|value)"
)
_DENYING = re.compile(r"(is)?(negative|negated|decoy|(potential)?contaminant)")
#: Under any other heading, a minus beside a plus is a direction or a missing value.
_ASSAYS = ("growth", "binding", "bound", "detected", "present", "significant", "hit", "result")

# Cells.
_TRUE, _FALSE = r"(?i)true|t|yes|y|\+|1(?:\.0)?", r"(?i)false|f|no|n|0(?:\.0)?|-1"
_NOT_FOUND = (
    r"(?i)(?:no[nt]?|does[ _-]not)[ _-]?(?:(?:interact|bind|bound|link|detect|signific).*"
    # These also open the names of terms, such as "non-associative learning".
    r"|(?:effect|change|regulat|express|associat|phenotype)\w*(?:[ _-](?:with|to|found|detected))?)"
    r"|undetected|unbound|unchanged|absent|refuted|disputed"
)


def absence_columns(table: Table, without: Collection[str] = ()) -> list[str]:
    """Return the columns that may say whether a row's pair holds."""

    def tells(column: str) -> bool:
        name, cells = plain_name(column), table.peek(column)
        is_named = bool(_AFFIRMING.fullmatch(name) or _DENYING.fullmatch(name))
        if are_flags(cells):
            return is_named or (not table.has_header and len(table.columns) == 3)
        # A description may open with such words too, but it is not one of a few verdicts.
        has_verdicts = cells.nunique() <= 12 and _denying_words(cells, name).any()
        return column in table.text and (is_named or bool(has_verdicts))

    return [column for column in table.columns[:50] if column not in without and tells(column)]


def stated_absent(table: Table, evidence: pd.DataFrame) -> np.ndarray:
    """Return the mask of the rows that any of these whole columns denies."""
    absent = np.zeros(len(evidence), bool)
    for column in evidence:
        name, (codes, distinct) = plain_name(column), pd.factorize(evidence[column])
        values = pd.Series(distinct, dtype="str")
        denial = _denying_words(values, name)
        is_affirming = _AFFIRMING.fullmatch(name) or not table.has_header
        if _DENYING.fullmatch(name):
            denial = values.str.fullmatch(_TRUE)
        elif is_affirming and are_flags(values):
            # Under "interaction", -1 is a sign, and under "label" it is the class of no link.
            denial = values.str.fullmatch(_FALSE) & ((values != "-1") | (name == "label"))
            denial |= (values == "-") & (values == "+").any() & (name in _ASSAYS)
        absent |= denial.to_numpy()[codes]
    return absent


def without_absent(table: Table, rows: pd.DataFrame, columns: list[str], noun: str) -> pd.DataFrame:
    """Return the `rows`, numbered as the table's are, that none of these columns denies."""
    if not columns:
        return rows
    absent = stated_absent(table, table.read(columns))[rows.index]
    table.notes += left_out(absent.sum(), noun, ABSENT)
    return rows[~absent]


def significant_links(p: pd.Series, column: str, notes: list[str]) -> pd.Series:
    """Return the mask that cuts a table of every pair that was tested, as SAINT's is."""
    if not _UNCUT < p.max() <= 1:
        notes.append(f"No link was left out for its {column!r}.")
        return pd.Series(True, p.index)
    failed = p > _SIGNIFICANT
    why = f"with {column!r} above {_SIGNIFICANT}. To keep them, remove that column"
    notes += left_out(failed.sum(), "link", why)
    return ~failed


def are_flags(cells: pd.Series) -> bool:
    """Return whether each cell says yes or no, or is missing."""
    return bool(
        (cells.str.fullmatch(_TRUE) | cells.str.fullmatch(_FALSE) | is_missing(cells)).all()
    )


def _denying_words(cells: pd.Series, heading: str) -> pd.Series:
    words = cells.str.lower()
    denial = cells.str.fullmatch(_NOT_FOUND) | ((words == "normal") & (words == "abnormal").any())
    return denial | ((words == "negative") & (heading in ("label", "class", "result", "outcome")))
