"""Columns that hold a test's results, and so are no samples."""

import re
from collections.abc import Iterable, Sequence
from itertools import pairwise

from pucore.formats.table import Table

# Sought among the words of a column's name, which may also name a contrast.
_ADJUSTED = (
    r"p ?adj(?:ust(?:ed)?)?|adj(?:usted)? ?p(?: ?val(?:ue)?s?)?|p ?vals? adj|fdr|q ?val(?:ue)?s?"
)
_UNADJUSTED = r"p ?val(?:ue)?s?"
_CHANGE = r"(?:log ?(?:2|10)? ?)?(?:fold ?changes?|fc)|l2?fc|log ?2? ?fold"
_OTHER = (
    r"base ?mean[ab]?|lfc ?se|ave ?expr|^log ?cpm$|t ?stat\w*|(?:test|wald) ?stat\w*|statistic"
    r"|dispersion|s ?value|conf (?:lo|hi|low|high)|ci ?(?:95)? ?(?:l|r|lo|hi|low|high|lower|upper)"
    r"|(?:lower|upper) ?(?:95)? ?(?:ci|bound|limit)|std ?(?:dev|err(?:or)?)|st ?dev"
    r"|standard (?:deviation|error)"
)
#: Also the names of samples: SD is a medium, and "stat" the stationary phase.
_DOUBTFUL = re.compile(r"[tbfzp]|lr|stat|df|z ?score|scores?|rank|mean|average|sd|se|sem|pct \d")
_SPREAD = r"sd|se|sem|std|var|variance|cv"


def words_of(column: str) -> str:
    """log2FoldChange becomes "log2 fold change"."""
    parted = re.sub(r"(?<=[a-z0-9])(?=[A-Z])", " ", column)
    return " ".join(re.findall("[a-z0-9]+", parted.lower()))


def _naming(pattern: str, columns: Iterable[str]) -> list[str]:
    found = re.compile(rf"\b(?:{pattern})\b")
    return [column for column in columns if found.search(words_of(column))]


def significance_columns(columns: Sequence[str]) -> list[str]:
    """Adjusted p-values first."""
    return list(dict.fromkeys(_naming(_ADJUSTED, columns) + _naming(_UNADJUSTED, columns)))


def p_value_columns(columns: Sequence[str]) -> list[str]:
    """In a table that is known to hold no samples, also a bare "p"."""
    return significance_columns(columns) + [c for c in columns if words_of(c) in ("p", "q")]


def is_adjusted(column: str) -> bool:
    return bool(_naming(_ADJUSTED, [column]))


def change_columns(columns: Sequence[str]) -> list[str]:
    """Fold changes, without their p-values and errors."""
    others = {*significance_columns(columns), *_naming(_OTHER, columns)}
    return [column for column in _naming(_CHANGE, columns) if column not in others]


def statistics_among(table: Table, columns: Sequence[str]) -> list[str]:
    """Fold changes count too, unless they are all that was measured, in several contrasts."""
    tests, changes = significance_columns(columns), change_columns(columns)
    found = {*tests, *_naming(_OTHER, columns)}
    if _naming("mean|average|avg", columns):
        found.update(_naming(_SPREAD, columns))
    # A and B are samples as often as B is limma's log-odds.
    lettered = "A" in columns
    for order in (columns, columns[::-1]) if tests else ():
        for before, column in pairwise(order):
            name = words_of(column)
            beside = before in found or before in changes
            if beside and _DOUBTFUL.fullmatch(name) and not (lettered and len(name) == 1):
                found |= set() if table.peek(column).str.isdecimal().all() else {column}
    # A bare "FC_1" may be a flow cell or the frontal cortex.
    changes = [c for c in changes if tests or re.search("log|fold|lfc|^fc$", words_of(c))]
    are_the_data = set(columns) <= found | set(changes) and len(changes) > 1 + bool(tests)
    return [c for c in columns if c in found or (c in changes and not are_the_data)]
