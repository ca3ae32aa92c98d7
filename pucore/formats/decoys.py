"""The rows that a proteomics search marks as decoys or contaminants, which are no findings."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd

from pucore.formats.cells import MISSING
from pucore.formats.known_formats import plain_name

_YES, _NO = ("+", "true", "yes", "1", "x"), ("false", "no", "0")
#: Perseus puts C: before a name, and Spectronaut PG. or EG.
_FLAG = re.compile(r"(c|[pe]g)?(is|potential)?(decoy|contaminant)s?|c?onlyidentifiedbysite")
_REVERSED = re.compile("c?reversed?")
#: CON_1 and Cont_2 are control samples, so a short prefix counts only before an accession.
_PREFIX = (
    r"(?:sp\|)?(?:REV__|CON__|(?i:decoy_|contam_|crap-)"
    r"|(?i:rev|reversed?|cont?|xxx)_(?:(?:sp|tr)\||[A-Z]\d[A-Z\d]{3}\d))"
)


def flag_columns(columns: Sequence[str], body: np.ndarray) -> list[str]:
    """Return the columns that are named as such marks, and whose first cells hold nothing else."""

    def is_flag(at: int, name: str) -> bool:
        if not (_FLAG.fullmatch(name) or _REVERSED.fullmatch(name)):
            return False
        # Perseus gives each column's type in a row of its own.
        marks = {cell.lower() for cell in body[:, at] if cell not in MISSING} - {"c"}
        # With anything but a plus, "reverse" is a strand or its counts.
        return marks <= {*_YES, *_NO} if _FLAG.fullmatch(name) else marks <= {"+"}

    return [column for at, column in enumerate(columns) if is_flag(at, plain_name(column))]


def is_decoy(ids: pd.Series, flags: Sequence[pd.Series] = ()) -> np.ndarray:
    """Return the mask of the rows that a flag marks, or the prefix of their id."""
    return np.any([ids.str.match(_PREFIX), *(f.str.lower().isin(_YES) for f in flags)], axis=0)
