"""The clusters, baits or contrasts of one table, of which each is a list of its own."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd

from pucore.errors import InputError
from pucore.formats.cells import is_missing
from pucore.formats.statistics import is_sorted, readable_numbers, side_of, words_of
from pucore.wording import count, examples

_HEADING = re.compile(
    r"(?!(?:\w+ )?(?:protein|gene|locus|n|num|number) )(?:\w+ )?"
    r"(cluster|bait|contrast|comparison|cell ?type|group|module|leiden|louvain|ident)s?"
    r"(?: (?:id|name|label|number|gene|colou?r|group1 group2|l?\d+))?"
)
_NOUNS = {"leiden": "cluster", "louvain": "cluster", "ident": "cluster", "celltype": "cell type"}
#: These sort the genes of one list, or its rows.
_OF_A_GENE = re.compile(r"\b(?:chr\w*|seqnames?|strand|(?:bio)?type|rank|rep\w*|guide|sg ?rna)\b")
#: The two ends of a link, or columns that a program has numbered.
_OF_ONE_LIST = re.compile(
    r"(?:gene|protein|node|interactor|symbol) ?[12ab]|source|target|from|to|(?:v|x|column) ?\d+"
)
_OF_GENES = re.compile(r"(?i)^(?:genes?|names?|symbols?)[ _.]|[ _.](?:genes?|names?|n|symbols?)$")
_MOST_OFFERED = 40


@dataclass(frozen=True)
class Groups:
    noun: str
    names: tuple[str, ...]
    #: The column that names each row's group. None where each group has its own columns.
    column: str | None = None

    @property
    def summary(self) -> str:
        where = f"in the column {self.column!r}" if self.column else "side by side"
        names = examples(self.names, _MOST_OFFERED)
        return f"The table has {count(len(self.names), self.noun)} {where}: {names}."

    def choose(self, wanted: str | None) -> str:
        """Return the group that `wanted` names, in any case and however its words are joined."""
        if wanted is None:
            raise GroupNeeded(self)
        alike = [name for name in self.names if _loosely(name) == _loosely(wanted)]
        if wanted not in self.names and len(alike) != 1:
            raise InputError(f"There is no {self.noun} {wanted!r}. {self.summary}")
        return wanted if wanted in self.names else alike[0]


class GroupNeeded(InputError):
    """A table holds several lists, and none was chosen."""

    def __init__(self, groups: Groups) -> None:
        super().__init__(
            f"{groups.summary} Choose one (--group NAME, or group in a Cut). If they are one list "
            "of hits, take every row (--every-row)."
        )
        self.groups = groups


def group_noun(heading: str) -> str | None:
    """Return "cluster", "bait" or the like if a column of that name holds groups."""
    found = _HEADING.fullmatch(words_of(heading))
    return _NOUNS.get(found[1], found[1]) if found else None


def groups_in(column: pd.Series) -> Groups:
    name = str(column.name)
    return Groups(group_noun(name) or "group", tuple(column[column != ""].unique()), name)


def groups_in_rows(
    cells: pd.DataFrame, genes: pd.Series, statistic: pd.Series | None
) -> Groups | None:
    """Find the column of groups among `cells`, by its name or by how the rows are arranged.

    Whatever its name, a column holds groups if the table tests each gene once in each of them, or
    if each is a run of rows that is sorted by the `statistic` anew.
    """

    def could_be(column: pd.Series) -> bool:
        names = column[column != ""].unique()
        # Both directions of one contrast are one list.
        return 1 < len(names) <= 0.7 * len(column) and not all(map(_is_direction, names))

    few = [column for _, column in cells.items() if could_be(column)]
    if named := [column for column in few if group_noun(str(column.name))]:
        return groups_in(max(named, key=lambda column: -_repeats(genes, column)))
    if statistic is None:
        return None
    repeats = _repeats(genes)
    for column in few:
        if _OF_A_GENE.search(words_of(str(column.name))) or 3 * column.nunique() > len(column):
            continue
        runs = (column != column.shift()).cumsum()
        in_runs = runs.iloc[-1] == column.nunique()
        is_label = in_runs or not len(readable_numbers(column[:100]))
        if is_label and repeats >= len(genes) / 10 and _repeats(genes, column) <= repeats / 10:
            return groups_in(column)
        if in_runs and not is_sorted(statistic):
            parts = [part for _, part in statistic.groupby(runs)]
            if all(len(part) >= 5 and is_sorted(part) for part in parts):
                return groups_in(column)
    return None


def groups_side_by_side(headings: Sequence[str]) -> Groups | None:
    """Return the groups that head several columns of genes, unless those are parts of one list."""
    names = [_OF_GENES.sub("", re.sub(r" \(\d+\)$", "", heading)) for heading in headings]
    as_one = all(_OF_ONE_LIST.fullmatch(words_of(h)) or _is_direction(h) for h in headings)
    # Ids that the dataset lacks are no headings.
    as_one |= any(re.fullmatch(r"[A-Z]{3,}\d\w*|column \d+", heading) for heading in headings)
    if as_one or all(map(_is_direction, names)) or len(set(names)) < max(len(names), 2):
        return None
    return Groups("list", tuple(names))


def _loosely(name: str) -> str:
    """CD4+ and CD4- stay apart, and pandas writes cluster 1 as 1.0."""
    return re.sub(r"\.0$|[\s_|]+|(?<=[^\W\d])[-.](?=\w)", "", name.casefold())


def _is_direction(name: str) -> bool:
    return bool(side_of(name)) and len(words_of(name).removesuffix(" regulated").split()) == 1


def _repeats(genes: pd.Series, within: pd.Series | None = None) -> int:
    rows = pd.concat([genes, within], axis="columns")
    return int(rows[~is_missing(genes)].duplicated().sum())
