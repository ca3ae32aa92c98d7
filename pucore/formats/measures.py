"""The columns by which the rows of a table could be told into hits and others."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from pucore.formats.cut import Cut
from pucore.formats.grades import Grades, find_grades
from pucore.formats.scores import find_score_columns
from pucore.formats.significance import find_p_columns, log2_changes, two_sided
from pucore.formats.statistics import effect_columns, fold_columns, numbers_in
from pucore.formats.table import Table


@dataclass(frozen=True, eq=False)
class Measures:
    """Each kind of column, the best first. Those that a cut names are among them."""

    p_columns: list[str]
    #: For a p-value of one side of a screen, the columns for down and for up.
    sides: dict[str, tuple[str, str]]
    #: The fold changes, and beside p-values also the `effects`, which have a unit of their own.
    fc_columns: list[str]
    effects: list[str]
    score_columns: list[str]
    gradings: list[Grades]

    @classmethod
    def of(cls, table: Table, cells: pd.DataFrame, cut: Cut) -> "Measures":
        numeric = [column for column in cells if column in table.numeric]
        p_columns = _with(find_p_columns(table, cells[numeric]), cut.p_column)
        rest = [column for column in numeric if column not in p_columns]
        effects = effect_columns(rest)
        folds = [c for c in (*table.roles("change"), *fold_columns(rest)) if c in rest]
        gradings = find_grades(cells)
        taken = {*folds, *(grades.column for grades in gradings)}
        rest = [] if table.format and table.format.unscored else [c for c in rest if c not in taken]
        return cls(
            p_columns,
            two_sided(table, p_columns, cells[numeric]),
            _with(folds + effects * bool(p_columns), cut.fc_column),
            effects,
            _with(find_score_columns(cells[rest]), cut.score_column),
            gradings,
        )

    @property
    def folds(self) -> list[str]:
        return [column for column in self.fc_columns if column not in self.effects]

    @property
    def has_verdict(self) -> bool:
        return any(grades.usual is not None for grades in self.gradings)

    @property
    def columns(self) -> list[str]:
        graded = (grades.column for grades in self.gradings)
        return list(
            dict.fromkeys([*self.p_columns, *self.fc_columns, *self.score_columns, *graded])
        )

    def changes(self, cells: pd.Series) -> np.ndarray:
        """Return a column of fold changes as log2, or one of effects as it is."""
        return numbers_in(cells) if cells.name in self.effects else log2_changes(cells)


def _with(found: list[str], chosen: str | None) -> list[str]:
    return list(dict.fromkeys([*found, *filter(None, [chosen])]))
