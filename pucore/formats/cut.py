"""What a user may say about which rows of a table are hits, and what came of it."""

from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from pucore.errors import InputError
from pucore.formats.grades import Grades
from pucore.formats.groups import Groups
from pucore.wording import count

USUAL_P, USUAL_LOG2FC = 0.05, 1.0
Direction = Literal["both", "up", "down"]
DIRECTIONS: dict[Direction, str] = {"both": "up or down", "up": "up", "down": "down"}


@dataclass(frozen=True)
class Cut:
    """The rule for which rows of a table of results make up a list of genes.

    Whatever is not given is the usual. That is an adjusted p below 0.05 and a twofold change,
    unless the table has been cut already. Without p-values it is the table's own grades, or else
    the scores that stand out.

    Parameters
    ----------
    max_p : float, optional
        The largest p-value that passes. With 1, every p-value does.
    min_log2fc : float, optional
        The smallest log2 fold change that passes, up or down. With 0, every change does.
    direction : {"both", "up", "down"}, optional
        The direction of change to keep. The usual is both, but up for markers, preys and a ranking.
    p_column : str, optional
        The column of p-values, where the wrong one is taken or none is found.
    fc_column : str, optional
        The column of fold changes, where the wrong one is taken or none is found.
    group : str, optional
        The cluster, bait or contrast to take, of a table that holds several.
    group_column : str, optional
        The column that names each row's group, where the wrong one is taken or none is found.
    score_column : str, optional
        The column of scores, where the wrong one is taken or none is found.
    min_score : float, optional
        The smallest score that passes. If it is above `max_score`, rows beyond either one pass.
    max_score : float, optional
        The largest score that passes.
    grades : tuple of str, optional
        The grades that pass, such as ("green", "amber").
    best : int, optional
        The number of rows to take, which are those with the smallest p or else the strongest score.
    gene_column : str, optional
        The column of genes, where the wrong one is taken or none is found.
    every_row : bool, default False
        Whether to take the table as a plain list, or with a `group` all of that group.

    Examples
    --------
    >>> import pucore
    >>> cut = pucore.Cut(max_p=0.01, min_log2fc=2, direction="up")
    >>> cut.given
    ['max_p', 'min_log2fc', 'direction']
    """

    max_p: float | None = None
    min_log2fc: float | None = None
    direction: Direction | None = None
    p_column: str | None = None
    fc_column: str | None = None
    group: str | None = None
    group_column: str | None = None
    score_column: str | None = None
    min_score: float | None = None
    max_score: float | None = None
    grades: tuple[str, ...] | None = None
    best: int | None = None
    gene_column: str | None = None
    every_row: bool = False

    def __post_init__(self) -> None:
        if self.max_p is not None and not 0 < self.max_p <= 1:
            raise InputError(f"The largest p must be above 0 and at most 1, not {self.max_p}.")
        if self.min_log2fc is not None and not self.min_log2fc >= 0:
            raise InputError("The least log2 fold change is 0 or more. Its sign is the direction.")
        if self.direction not in (None, *DIRECTIONS):
            raise InputError(f"The direction is both, up or down, not {self.direction!r}.")
        if self.best is not None and not (self.best >= 1 and self.best % 1 == 0):
            raise InputError(f"The number of best rows is a whole one from 1, not {self.best}.")
        if self.every_row and (others := set(self.given) - _BESIDE_EVERY_ROW):
            raise InputError(
                f"Every row cannot be taken and also cut by {', '.join(sorted(others))}."
            )
        # Clusters are often numbered, and one grade is a likely slip for a tuple of them.
        if self.group is not None:
            object.__setattr__(self, "group", str(self.group))
        if self.grades is not None:
            grades = [self.grades] if isinstance(self.grades, str | int) else self.grades
            object.__setattr__(self, "grades", tuple(map(str, grades)) or None)

    @property
    def pools(self) -> bool:
        """Whether a table's groups are to be taken together."""
        return self.every_row and self.group is None

    @property
    def given(self) -> list[str]:
        """The names of the fields that ask for something that a plain list cannot give."""
        idle = (("direction", "both"), ("every_row", True), ("every_row", False), ("grades", ()))
        return [item[0] for item in vars(self).items() if item[1] is not None and item not in idle]


_BESIDE_EVERY_ROW = {"group", "group_column", "gene_column"}
USUAL_CUT = Cut()


@dataclass(frozen=True, eq=False)
class Selection:
    """A cut with nothing left open, what it kept, and the columns that it could have used."""

    cut: Cut
    kept: np.ndarray
    p_columns: tuple[str, ...] = ()
    fc_columns: tuple[str, ...] = ()
    #: Whether the rows are all that could have been hits. False if nothing tells.
    is_whole: bool = False
    #: Those of `fc_columns` that are in a unit of their own, and no fold changes.
    effects: tuple[str, ...] = ()
    score_columns: tuple[str, ...] = ()
    grades: Grades | None = None
    groups: Groups | None = None
    #: For a p-value of one side of a screen, the columns for down and for up.
    sides: dict[str, tuple[str, str]] = field(default_factory=dict)
    #: What the rows that were kept have in common, in words.
    rules: tuple[str, ...] = ()
    #: Sentences on what else the table offers, or on why it was cut so.
    remarks: tuple[str, ...] = ()

    @property
    def summary(self) -> str:
        rows = count(len(self.kept), "row")
        whose = f"{self.groups.noun} {self.cut.group!r}" if self.groups and self.cut.group else ""
        if not self.rules:
            kept = f"Kept all {rows} of {whose or 'the table'}, with no cut."
        else:
            among = f"the {rows} of {whose}" if whose else f"the table's {rows}"
            kept = f"Kept {self.kept.sum():,} of {among}: those with {' and '.join(self.rules)}."
        return " ".join([kept, *self.remarks])
