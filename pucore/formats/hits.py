"""Deciding what a cut leaves open: which group, columns and thresholds give a table's hits."""

from dataclasses import replace

import numpy as np
import pandas as pd

from pucore.errors import InputError
from pucore.formats.cut import USUAL_LOG2FC, USUAL_P, Cut, Direction, Selection
from pucore.formats.grades import Grades
from pucore.formats.groups import Groups, group_noun, groups_in, groups_in_rows
from pucore.formats.measures import Measures
from pucore.formats.rules import NO_FOLD_CHANGES, Rules
from pucore.formats.scores import (
    FEWEST_SCREENED,
    convention_for,
    has_misses,
    is_named_score,
    screens_among,
    standing_out,
)
from pucore.formats.significance import contrasts_of, most_alike, p_values
from pucore.formats.statistics import contrast_of, is_adjusted, is_sorted, readable_numbers, side_of
from pucore.formats.table import Table
from pucore.wording import count, examples

#: A table with no p-value above this has been cut already, as DESeq2's default is 0.1.
_CUT_ALREADY = 0.1
#: Nobody lists a gene for a smaller log2 fold change than this.
_UNCHANGED = 0.25
#: The genes of such a group are those that are higher in it.
_MARKED = ("cluster", "cell type", "bait")


class Hits:
    """The `cells` of a table, less its columns of `genes`, and what a cut makes of them.

    `asked` is the user's cut. Each step fills in the fields of `cut` that it decides, and `cells`
    narrows to the chosen group.
    """

    def __init__(self, table: Table, cells: pd.DataFrame, genes: pd.Series, cut: Cut) -> None:
        self.table, self.genes = table, genes
        self.cells = self._all_cells = cells
        self.cut = self.asked = cut
        self.measures = Measures.of(table, cells, cut)
        self.groups: Groups | None = None
        self.grades: Grades | None = None
        self._remarks: list[str] = []
        self._is_whole = self._is_ranking = False
        self._scores_asked = bool(cut.score_column) or (cut.min_score, cut.max_score) != (
            None,
            None,
        )

    def select(self, groups: Groups | None = None) -> Selection | None:
        """Return None if nothing tells one row from another. Of `groups` one was chosen already."""
        self.groups, measures = groups, self.measures
        if not (groups or self.asked.pools):
            self._choose_group()
        if not (measures.columns or self.groups or self.cut.given):
            return None
        kept, rules = np.ones(len(self.cells), bool), tuple[str, ...]()
        if not self.cut.every_row:
            self._settle_tests()
            self._settle_grades()
            self._settle_scores()
            kept, rules = self._passing(self._settle_direction())
        return Selection(
            self.cut,
            kept,
            p_columns=tuple(measures.p_columns),
            fc_columns=tuple(measures.fc_columns),
            is_whole=self._is_whole and self._lists_all_tested(),
            effects=tuple(measures.effects),
            score_columns=tuple(measures.score_columns),
            grades=self.grades,
            groups=self.groups,
            sides=measures.sides,
            rules=rules,
            remarks=tuple(self._remarks),
        )

    @property
    def used(self) -> list[str]:
        cut = self.cut
        columns = [cut.p_column, cut.fc_column, cut.score_column]
        columns += self.measures.sides.get(cut.p_column or "", ())
        columns += [chosen.column for chosen in (self.grades, self.groups) if chosen]
        return list(filter(None, columns))

    def _choose_group(self) -> None:
        cut, cells, measures = self.cut, self.cells, self.measures
        labels = cells.drop(columns=measures.columns)
        # Unadjusted p-values have the fewest ties.
        order = min(measures.columns, key=is_adjusted, default=None)
        self.groups = (
            groups_in(cells[cut.group_column])
            if cut.group_column
            else groups_in_rows(labels, self.genes, cells[order] if order else None)
        )
        tests = [column for column in measures.p_columns if column not in measures.sides]
        contrasts = contrasts_of(tests if measures.p_columns else measures.folds)
        if not (self.groups or contrasts) and cut.group is not None:
            # A table may hold just one.
            self.groups = next((groups_in(labels[c]) for c in labels if group_noun(c)), None)
        only_scored = measures.columns == measures.score_columns
        may_have_screens = only_scored and (cut.group is not None or not cut.score_column)
        if self.groups:
            self.cut = replace(cut, group=self.groups.choose(cut.group))
            self.cells = cells[cells[self.groups.column] == self.cut.group]
        elif contrasts:
            self._choose_contrast(contrasts)
        elif may_have_screens and (screens := screens_among(cells[measures.score_columns])):
            self.groups = Groups("screen", tuple(screens))
            chosen = self.groups.choose(cut.group)
            if cut.score_column not in (None, chosen):
                raise InputError(f"The column {cut.score_column!r} is not the screen {chosen!r}.")
            self.cut = replace(cut, group=chosen, score_column=None if cut.every_row else chosen)
        elif cut.group is not None:
            raise InputError(
                f"The group {cut.group!r} was asked for, but no column of groups was found. Name "
                "it (--group-column, or group_column in a Cut)."
            )

    def _choose_contrast(self, contrasts: dict[str, str]) -> None:
        """Each has its own columns, so the first can be taken without pooling any."""
        cut, offered = self.cut, Groups("contrast", tuple(contrasts))
        named = cut.p_column if self.measures.p_columns else cut.fc_column
        if cut.group is None:
            if not named:
                self._remarks.append(f"{offered.summary} Another can be chosen (--group NAME).")
            return
        chosen = offered.choose(cut.group)
        if named and contrast_of(named) != chosen:
            raise InputError(f"The column {named!r} is not of the contrast {chosen!r}.")
        if not (named or cut.every_row):
            column, is_p = contrasts[chosen], bool(self.measures.p_columns)
            self.cut = replace(cut, p_column=column) if is_p else replace(cut, fc_column=column)

    def _settle_tests(self) -> None:
        cut, measures = self.cut, self.measures
        p_column = cut.p_column or next(iter(measures.p_columns), None)
        fc_column = cut.fc_column or most_alike(p_column, measures.folds or measures.fc_columns)
        if not p_column and cut.max_p not in (None, 1):
            raise InputError(
                "A largest p was given, but the table has no column of p-values. Name one "
                "(--p-column, or p_column in a Cut)."
            )
        if not fc_column and cut.min_log2fc:
            raise InputError(NO_FOLD_CHANGES)
        by_fold = fc_column in measures.folds
        if p_column:
            sides = measures.sides.get(p_column, [p_column])
            p = np.concatenate([p_values(self._all_cells[column]) for column in sides])
            self._is_whole = bool((p > _CUT_ALREADY).any() or np.isnan(p).all())
        elif fc_column and len(self.cells) >= FEWEST_SCREENED:
            unchanged = np.abs(measures.changes(self.cells[fc_column])) < _UNCHANGED
            self._is_whole = bool(unchanged.mean() >= 0.1)
            has_threshold = measures.has_verdict or any(map(convention_for, measures.score_columns))
            by_fold = by_fold and not (has_threshold or self._scores_asked)
        # The best rows are asked for in place of a threshold.
        usual = self._is_whole and not cut.best
        least = USUAL_LOG2FC * (usual and by_fold) if cut.min_log2fc is None else cut.min_log2fc
        max_p = cut.max_p or (USUAL_P if usual and p_column else 1.0)
        self.cut = replace(
            cut, p_column=p_column, fc_column=fc_column, max_p=max_p, min_log2fc=least
        )

    def _settle_grades(self) -> None:
        """The table's own verdict holds, unless the user sets a threshold in its place."""
        asked, measures, gradings = self.asked, self.measures, self.measures.gradings
        if contrasts_of(measures.p_columns) and not measures.sides:
            contrast = contrast_of(self.cut.p_column or "")
            gradings = [grades for grades in gradings if contrast_of(grades.column) == contrast]
        if not gradings:
            if asked.grades:
                raise InputError("Grades were asked for, but the table has no column of them.")
            return
        self.grades = gradings[0]
        overruled = self._scores_asked or (asked.max_p, asked.min_log2fc) != (None, None)
        usual = self.grades.usual
        if usual is None and not (overruled or asked.grades or measures.p_columns):
            self._remarks.append(
                f"The table is graded by {self.grades.column!r} ({examples(self.grades.names)}), "
                "and nothing says which grades are hits. Choose them if not all are (--grade NAME)."
            )
        usual = self.grades.names if overruled or usual is None else usual
        self.cut = replace(self.cut, grades=asked.grades or usual)

    def _settle_scores(self) -> None:
        cut, asked = self.cut, self._scores_asked
        column = cut.score_column or next(iter(self.measures.score_columns), None)
        if not column and asked:
            raise InputError(
                "A bound on the score was given, but the table has no column of scores. Name one "
                "(--score-column, or score_column in a Cut)."
            )
        if not column:
            return
        convention = convention_for(column)
        if not asked and (cut.p_column or (cut.fc_column and not convention)):
            return
        self.cut, cells = replace(cut, score_column=column), self.cells[column]
        values, is_alone = readable_numbers(cells), self.cells.shape[1] == 1
        is_whole = has_misses(cells, is_named_score(column) or (is_alone and is_sorted(cells)))
        self._is_whole |= is_whole
        if is_whole and is_alone and not (asked or convention):
            self._is_ranking = is_sorted(cells) and values[0] > 0 > values[-1]
        is_graded = self.grades and not asked and cut.grades != self.grades.names
        takes_all = (self.asked.max_p, self.asked.min_log2fc) == (1, 0)
        if (cut.min_score, cut.max_score) != (None, None) or cut.best or is_graded or takes_all:
            return
        how = "(--min-score, --max-score, --best or --every-row)"
        if convention:
            remark = f"That is the usual threshold for this score, and can be changed {how}."
        elif is_whole:
            remark = (
                f"With no p-values, these are the scores that stand out. Set your own cut {how}."
            )
        else:
            remark = (
                f"The table is scored by {column!r} and was not cut. If its rows are not all hits, "
                "cut it (--min-score, --max-score or --best)."
            )
        self._remarks.append(remark)
        if convention or is_whole:
            least, most = convention or standing_out(values)
            self.cut = replace(self.cut, min_score=least, max_score=most)

    def _settle_direction(self) -> Direction:
        direction = self.asked.direction or self._usual_direction()
        if not self.asked.direction and direction != "both":
            kept, both = self._passing(direction)[0], self._passing("both")[0]
            if not (kept.any() or self.asked.p_column in self.measures.sides):
                # Such as a cluster of the genes that fall over time.
                direction = "both"
            elif others := (both & ~kept).sum():
                self._remarks.append(
                    f"The other direction, with {count(others, 'row')}, was left out "
                    "(--direction both)."
                )
        self.cut = replace(self.cut, direction=direction)
        return direction

    def _usual_direction(self) -> Direction:
        if (named := self.asked.p_column) in self.measures.sides:
            return "up" if side_of(named) > 0 else "down"
        # scanpy calls its clusters groups.
        of_markers = self.groups and (self.groups.noun in _MARKED or "logfoldchanges" in self.cells)
        return "up" if (of_markers and self.cut.fc_column) or self._is_ranking else "both"

    def _passing(self, direction: Direction) -> tuple[np.ndarray, tuple[str, ...]]:
        return Rules(self.cells, self.measures, self.grades, self.cut, direction).apply()

    def _lists_all_tested(self) -> bool:
        """Some tools write only the genes that passed a first test, though they adjust for all."""
        raw = [c for c in self.measures.p_columns if not is_adjusted(c) and "log" not in c.lower()]
        passed = (readable_numbers(self._all_cells[c]).max(initial=0) <= USUAL_P for c in raw)
        if self.table.is_a("seurat") or (raw and not self.measures.sides and all(passed)):
            return False
        return self.genes[self.cells.index].nunique() >= 0.8 * self.genes.nunique()
