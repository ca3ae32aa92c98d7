"""A table's own verdict on each row: hit or not, green or red, definitive or refuted."""

import re
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from pucore.errors import check_name
from pucore.formats.cells import MISSING
from pucore.formats.statistics import words_of

_CALLED = r"hits?|sig|signif\w*|de|degs?|diff ?expressed|pass(?:ed)?|call(?:ed)?|selected|reject\w*"
_FOUND = r"^(?:is )?(?:present|detected|observed|found|identified|bound|member|in list)$"
_RATED = r"confidence|evidence|rating|grade|tier|classification|validity"
_CHANGED = r"(?:up|down) ?(?:regulated)?|enriched|depleted|(?:in|de)creased|sig(?:nificant)?|hit"
_UNCHANGED = r"n ?s|no[nt]? ?(?:sig\w*|de|hit|changed?)?|none|insignificant|unchanged|stable"
_VALID = "definitive|strong|moderate|supportive|confirmed"
_INVALID = "limited|(?:disputed|refuted)(?: evidence)?|no known disease relationship|animal model.*"


class _Scale(NamedTuple):
    #: Patterns for a word of the heading, for the grades that make a hit, and for the others.
    heading: str
    good: str
    bad: str
    #: A grade that the column must have, where its heading says nothing.
    telling: str = ".*"


#: The first that fits is used. Nothing says which grades of the last make a hit.
_SCALES = (
    _Scale(_CALLED, r"\+|\*+|x|y|yes|t|true|1", "n|no|f|false|0|ns"),
    _Scale(_FOUND, r"\+|x|y|yes|t|true|1", "n|no|f|false|0"),
    _Scale(".*", "present|detected|found", "absent|(?:not |un)(?:detected|found)"),
    _Scale(".*", _CHANGED, _UNCHANGED),
    _Scale(f"{_RATED}|status|review|sources", "green", "amber|red|gr[ae]y|removed"),
    # A plot's colours are red and green too.
    _Scale(".*", "green", "amber|red", telling="amber"),
    _Scale("^gel status$", "[34]", "[012]"),
    _Scale(".*", _VALID, _INVALID, telling=_INVALID),
    _Scale("role", "candidate|positive control", "negative control"),
    _Scale("confidence|evidence", "(?:very )?high", "medium|moderate|(?:very )?low"),
    _Scale(f"{_RATED}|validated|confirmed|essential", ".{1,30}", ""),
)
_MOST_GRADES = 12
BLANK = "(blank)"


@dataclass(frozen=True, eq=False)
class Grades:
    column: str
    #: The grade of each row.
    cells: pd.Series
    #: The grades that make a hit, unless others are chosen. None if nothing says which those are.
    usual: tuple[str, ...] | None

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(self.cells.unique())

    def having(self, wanted: tuple[str, ...]) -> np.ndarray:
        """Return the mask of the rows with one of these grades."""
        grades = _as_grades(pd.Series(wanted, dtype="str"))
        for grade in grades:
            check_name(grade, "grade", self.names)
        return self.cells.isin(grades).to_numpy()


def find_grades(cells: pd.DataFrame) -> list[Grades]:
    """Return the columns that hold nothing but grades, in the order of `_SCALES`."""
    graded = {
        str(name): _as_grades(column)
        for name, column in cells.items()
        if column.nunique() <= _MOST_GRADES or "Expert Review" in column.iloc[0]
    }
    found = {}
    for scale in _SCALES:
        for name, column in graded.items():
            if name in found or not re.search(rf"\b(?:{scale.heading})\b", words_of(name)):
                continue
            names = [grade for grade in column.unique() if grade != BLANK]
            fits = all(re.fullmatch(f"{scale.good}|{scale.bad}", grade) for grade in names)
            if not (fits and any(re.fullmatch(scale.telling, grade) for grade in names)):
                continue
            if scale.bad:
                usual = tuple(grade for grade in names if re.fullmatch(scale.good, grade))
                found[name] = Grades(name, column, usual)
            elif 1 < len(names) <= len(column) / 3:
                found[name] = Grades(name, column, None)
    return list(found.values())


def _as_grades(column: pd.Series) -> pd.Series:
    def as_grade(cell: str) -> str:
        # PanelApp gives the grade among a gene's sources, and pandas writes 1 as 1.0.
        grade = re.sub(r".*Expert Review (\w+).*|^(\d+)\.0$", r"\1\2", cell)
        return BLANK if cell in MISSING else re.sub(r"(?<=[a-z])[-._](?=[a-z])", " ", grade.lower())

    return column.map({cell: as_grade(cell) for cell in column.unique()})
