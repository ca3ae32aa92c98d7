"""Columns that hold a test's results, and so are no samples."""

import re
from collections.abc import Iterable, Sequence
from itertools import pairwise

import numpy as np
import pandas as pd

from pucore.errors import InputError
from pucore.formats.cells import parse_numbers
from pucore.formats.table import Table

#: The words for the two sides of a screen or a contrast.
UP = (
    r"up(?:regulated)?|pos(?:itive)?|supp|enr(?:iched|ichment)?|increased?|high|right|greater|gain"
    r"|resistance"
)
DOWN = (
    r"down(?:regulated)?|neg(?:ative)?|synth|dep(?:leted|letion)?|decreased?|low|left|less|loss"
    r"|sensiti(?:vity|[sz]ing|[sz]ation)"
)

# Sought among the words of a column's name, which may also name a contrast.
_ADJUSTED = (
    r"p ?adj(?:ust(?:ed)?)?|adj(?:usted)? ?p(?: ?val(?:ue)?s?)?|p ?val(?:ue)?s? adj|b?fdr"
    r"|q ?val(?:ue)?s?"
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
# The next six are sought only in a table that is known to hold no samples.
_CORRECTED = r"bonf(?:erroni)?|benjamini|bh|holm|fwer|(?:corrected|corr) p|q"
_BARE_P = r"(?:(?:neg|minus|[mn])? ?log ?(?:10)? ?)?(?<!avg )(?<!max )p|pr [ftz]|pr chisq"
_RATIO = r"log ?(?:2|10)? ?(?:ratio|fold\w*)s?|(?:abundance|odds|hazard|silac) ratio|^ratio"
_EFFECT = (
    r"beta|coef(?:ficient)?|estimate|effect|diff(?:erence)?|delta|slope|nes|rho|cor(?:relation)?"
)
_SIGNED_STATISTIC = r"z|z ?(?:score|stat)|t|(?:t ?)?stat(?:istic)?"
_NOT_AN_EFFECT = r"abs(?:olute)?|se|sd|std|stderr|error|var|count|min(?:imum)?|max(?:imum)?"
#: gnomAD's pLI and pNull, like pHaplo and pTM, are probabilities and no p-values.
_PROBABILITY_OF = re.compile(r"(?<![A-Za-z])p(?!Wald|LRT|GWAS|Perm|Emp|Raw|Nom)[A-Z]")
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
    """In a table that is known to hold no samples, also a bare "p" and a correction's name."""
    bare = [c for c in _naming(_BARE_P, columns) if not _PROBABILITY_OF.search(c)]
    found = significance_columns(columns) + _naming(_CORRECTED, columns) + bare
    return sorted(dict.fromkeys(found), key=lambda column: not is_adjusted(column))


def is_adjusted(column: str) -> bool:
    return bool(_naming(f"{_ADJUSTED}|{_CORRECTED}", [column]))


def fold_columns(columns: Sequence[str]) -> list[str]:
    """In a table that is known to hold no samples, return the fold changes and the ratios."""
    others = {*significance_columns(columns), *_naming(_NOT_AN_EFFECT, columns)}
    ratios = sorted(_naming(_RATIO, columns), key=lambda column: "log" not in column.lower())
    found = dict.fromkeys(change_columns(columns) + ratios)
    return [column for column in found if column not in others]


def effect_columns(columns: Sequence[str]) -> list[str]:
    """Return the columns whose sign is a direction, but whose size is in a unit of their own."""
    # sleuth's b is an effect, and limma's B is not.
    sleuths = ["b"] if {"b", "se_b"} <= set(columns) else []
    found = sleuths + _naming(_EFFECT, columns) + _naming(_SIGNED_STATISTIC, columns)
    others = {*p_value_columns(columns), *fold_columns(columns), *_naming(_NOT_AN_EFFECT, columns)}
    return [column for column in dict.fromkeys(found) if column not in others]


def contrast_of(column: str) -> str:
    """Return the words of a column's name that do not name its statistic, such as "ko vs wt"."""
    kinds = (_ADJUSTED, _UNADJUSTED, _CHANGE, _RATIO, _CORRECTED, _BARE_P, _EFFECT)
    statistic = rf"\b(?:{'|'.join(kinds)}|wald|log(?:10)?|significant|sig|student s|t test)\b"
    return " ".join(re.sub(statistic, "", words_of(column)).split())


def side_of(text: str) -> int:
    """Return 1 if a word of `text` means up, -1 if one means down, and otherwise 0."""
    return bool(_naming(UP, [text])) - bool(_naming(DOWN, [text]))


def numbers_in(cells: pd.Series) -> np.ndarray:
    """A gene that one condition lacks has an infinite fold change, and <0.001 is significant."""
    text = cells.str.lstrip("<~ ").str.rstrip("*")
    # Neither has thousands, and a spreadsheet leaves the points of a column that it took for text.
    values, wrong = parse_numbers(text.str.replace(",", ".", regex=False), ".")
    if len(wrong):
        raise InputError(f"{text.iloc[wrong[0]]!r} in the column {cells.name!r} is not a number.")
    infinite = text.str.fullmatch(r"(?i)[-+]?inf(?:inity)?").to_numpy()
    return np.where(infinite, np.where(text.str.startswith("-"), -np.inf, np.inf), values)


def readable_numbers(cells: pd.Series) -> np.ndarray:
    """Return the finite numbers among the cells, to judge a column by before it is used."""
    values = parse_numbers(cells.str.replace(",", ".", regex=False), ".")[0]
    return values[np.isfinite(values)]


def is_sorted(cells: pd.Series) -> bool:
    steps = np.diff(readable_numbers(cells))
    return bool(steps.any() and ((steps >= 0).all() or (steps <= 0).all()))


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
