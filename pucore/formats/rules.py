"""Applying a cut that leaves nothing open to a table's rows, and saying it in words."""

from dataclasses import dataclass
from typing import TypeVar

import numpy as np
import pandas as pd

from pucore.errors import InputError
from pucore.formats.cut import DIRECTIONS, Cut, Direction
from pucore.formats.grades import Grades
from pucore.formats.measures import Measures
from pucore.formats.scores import convention_for
from pucore.formats.significance import most_alike, p_values
from pucore.formats.statistics import is_adjusted, numbers_in, side_of

T = TypeVar("T")

NO_FOLD_CHANGES = (
    "A fold change was asked for, but the table has no column of them. Name the column whose sign "
    "is the direction (--fc-column, or fc_column in a Cut)."
)
#: A condition in words, and the mask of the rows that meet it.
Rule = tuple[str, np.ndarray]


@dataclass(frozen=True, eq=False)
class Rules:
    cells: pd.DataFrame
    measures: Measures
    grades: Grades | None
    cut: Cut
    direction: Direction

    def apply(self) -> tuple[np.ndarray, tuple[str, ...]]:
        """Return the mask of the rows that pass, and each condition in words."""
        rules = self._conditions()
        kept = np.all([np.ones(len(self.cells), bool), *(mask for _, mask in rules)], axis=0)
        words = [words for words, _ in rules]
        if self.cut.best:
            column, strength = self._strength()
            order = np.argsort(-strength, kind="stable")
            best = order[(kept & ~np.isnan(strength))[order]][: int(self.cut.best)]
            kept = np.isin(np.arange(len(kept)), best)
            words.append(f"the {self.cut.best:,} best values of {column!r}")
        return kept, tuple(words)

    def _conditions(self) -> list[Rule]:
        cut, rules = self.cut, []
        # The first of these that can tell up from down sees to the direction.
        direction = self.direction
        if cut.p_column and cut.max_p not in (None, 1):
            columns, p = self._p_values(cut.p_column)
            unadjusted = "" if is_adjusted(cut.p_column) else " (not adjusted for multiple tests)"
            named = " or ".join(map(repr, columns))
            rules.append((f"{named} below {cut.max_p:g}{unadjusted}", p < (cut.max_p or 1)))
            direction = "both" if cut.p_column in self.measures.sides else direction
        if cut.fc_column and (cut.min_log2fc or direction != "both"):
            rules.append(self._of_change(cut.fc_column, cut.min_log2fc or 0))
            direction = "both"
        if self.grades and not (having := self.grades.having(cut.grades or ())).all():
            words = " or ".join(cut.grades or ()) or "that of a hit"
            rules.append((f"{self.grades.column!r} {words}", having[self.cells.index]))
        if cut.score_column:
            return rules + self._of_score(cut.score_column, direction)
        return rules if direction == "both" else [*rules, self._of_direction_in_words()]

    def _of_change(self, column: str, least: float) -> Rule:
        size = _towards(self.direction, self._changes(column))
        amount = f"{least:g}" if column in self.measures.effects else f"{2**least:.3g}-fold"
        words = f"{amount} or more " * bool(least) + DIRECTIONS[self.direction]
        return f"{column!r} {words}", (size >= least) & (size > 0)

    def _changes(self, column: str) -> np.ndarray:
        """Where each side of a screen has its own fold change, that of the smaller p counts."""
        measures, cells = self.measures, self.cells
        pair = measures.sides.get(self.cut.p_column or "", ())
        folds = [most_alike(side, measures.folds) for side in pair]
        if column not in folds:
            return measures.changes(cells[column])
        down, up = (p_values(cells[side]) for side in pair)
        return np.where(down <= up, *(measures.changes(cells[fold]) for fold in folds))

    def _of_score(self, column: str, direction: Direction) -> list[Rule]:
        values, least, most = numbers_in(self.cells[column]), self.cut.min_score, self.cut.max_score
        bounds = [] if least is None else [(f"at least {least:g}", values >= least)]
        bounds += [] if most is None else [(f"at most {most:g}", values <= most)]
        if least is not None and most is not None and least > most:
            words, masks = zip(*_sides(direction, bounds[1], bounds[0]), strict=True)
            return [(f"{column!r} {' or '.join(words)}", np.any(masks, axis=0))]
        # The best of scores that have no sign are "down" if they are the lowest.
        if direction != "both" and not (self.cut.best and not (values < 0).any()):
            bounds.append((DIRECTIONS[direction], _towards(direction, values) > 0))
        return [(f"{column!r} {words}", mask) for words, mask in bounds]

    def _of_direction_in_words(self) -> Rule:
        for grades in self.measures.gradings:
            sides = self.cells[grades.column].map(side_of).to_numpy()
            if sides.any():
                return f"{grades.column!r} {self.direction}", _towards(self.direction, sides) > 0
        raise InputError(NO_FOLD_CHANGES)

    def _p_values(self, column: str) -> tuple[list[str], np.ndarray]:
        """Return the columns of the sides that count, and the smaller p of each row."""
        pair = self.measures.sides.get(column)
        columns = _sides(self.direction, *pair) if pair else [column]
        return columns, np.fmin.reduce([p_values(self.cells[name]) for name in columns])

    def _strength(self) -> tuple[str, np.ndarray]:
        """Return the column that orders the rows, and numbers that are high for a hit."""
        cut, direction = self.cut, self.direction
        if column := cut.score_column:
            if (usual := convention_for(column)) and direction == "both":
                direction = "up" if usual.most is None else "down"
            return column, _towards(direction, numbers_in(self.cells[column]))
        if cut.p_column:
            columns, p = self._p_values(cut.p_column)
            return columns[0], -p
        if column := cut.fc_column:
            return column, _towards(direction, self.measures.changes(self.cells[column]))
        raise InputError(
            "The best rows were asked for, but no column orders them. Name one (--score-column, or "
            "score_column in a Cut)."
        )


def _sides(direction: Direction, down: T, up: T) -> list[T]:
    return {"both": [down, up], "down": [down], "up": [up]}[direction]


def _towards(direction: Direction, values: np.ndarray) -> np.ndarray:
    return {"both": np.abs(values), "up": values, "down": -values}[direction]
