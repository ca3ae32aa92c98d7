"""Scores without p-values: which columns hold them, and which rows stand out by them."""

import re
from typing import NamedTuple

import numpy as np
import pandas as pd

from pucore.formats.statistics import effect_columns, is_sorted, readable_numbers, words_of

#: A shorter table is someone's hits, and a longer one is not, whatever their scores.
FEWEST_SCREENED, _MOST_HITS = 20, 2000
#: How many standard deviations from the median a score stands out. Both are robust estimates.
_STANDING_OUT = 3
_FEWEST_STANDING_OUT = 3
_SCORE = re.compile(
    r"\b(?:\w*scores?|metric|importance|fitness|phenotype"
    r"|enrichment|lod|weight)\b"
)
#: How much there is of a gene's product does not make it a hit.
_AMOUNT = re.compile(
    r"\b(?:[tc]pm|[fr]pkm|counts?|\w*expr\w*|intensity|quantity|abundance|mean|length|size|mass"
    r"|kda|mw|gc|version)\b"
)
_NO_SCORE = re.compile(r"\b(?:mol(?:ecular)?|sd|se|sem|std\w*|error|var|strand|start|end)\b")


class Bounds(NamedTuple):
    """A hit scores `least` or more, or else `most` or less. None is no such bound."""

    least: float | None = None
    most: float | None = None


#: By the words of a heading, the threshold that goes with that score.
_CONVENTIONS = {
    r"bf|bayes factor": Bounds(least=0),
    r"saint ?score|avg ?p": Bounds(least=0.8),
    r"p li": Bounds(least=0.9),
    r"mist(?: score)?": Bounds(least=0.75),
    r"prob(?:ability)?|posterior|pip": Bounds(least=0.5),
    r"chronos|ceres|gene effect|demeter2?": Bounds(most=-0.5),
}


def convention_for(column: str) -> Bounds | None:
    words = words_of(column)
    return next(
        (b for name, b in _CONVENTIONS.items() if re.search(rf"\b(?:{name})\b", words)), None
    )


def is_named_score(column: str) -> bool:
    return bool(
        convention_for(column) or effect_columns([column]) or _SCORE.search(words_of(column))
    )


def find_score_columns(cells: pd.DataFrame) -> list[str]:
    """Return those of the columns of numbers that could say which genes are hits, the best first.

    A column that is not named as a score is one if it has both signs, if it orders the rows, or
    if it is the only one with fractions.
    """

    columns = [column for column in cells if not _NO_SCORE.search(words_of(column))]
    values = {column: readable_numbers(cells[column]) for column in columns}
    measured = [column for column in columns if (values[column] % 1 != 0).any()]

    def acts_as_score(column: str) -> bool:
        if (values[column] < 0).any():
            return True
        is_measure = column in measured and not _AMOUNT.search(words_of(column))
        return is_measure and (len(measured) == 1 or is_sorted(cells[column]))

    named = sorted(filter(is_named_score, columns), key=lambda column: not convention_for(column))
    return named or list(filter(acts_as_score, columns))


def screens_among(cells: pd.DataFrame) -> list[str]:
    """Return the columns of scores, if they are one kind of score in several screens."""
    unnamed = [column for column in cells if not is_named_score(column)]
    if any(has_misses(cells[column], is_sure=False) for column in unnamed):
        return unnamed if len(unnamed) > 1 else []
    # As BF_day7 and BF_day14, or score_A and score_B.
    kinds = [_kind_of(column) for column in cells]
    alike = [column for column, kind in zip(cells, kinds, strict=True) if kind and kind == kinds[0]]
    is_whole = any(convention_for(c) or has_misses(cells[c], is_sure=True) for c in alike)
    return alike if len(alike) > 1 and is_whole and kinds[0] not in map(words_of, alike) else []


def _kind_of(column: str) -> str:
    found = re.search(
        rf"\b(?:{'|'.join(_CONVENTIONS)}|z|beta)\b|{_SCORE.pattern}", words_of(column)
    )
    return found[0] if found else ""


def standing_out(values: np.ndarray) -> Bounds:
    """Return the bounds beyond which a score is unlike the bulk of them, to three digits."""
    centre = np.median(values)
    distances = np.abs(values - centre)
    reach = _STANDING_OUT * 1.4826 * np.median(distances)
    # Where most scores are the same, as in a column of -1, 0 and 1, every other stands out.
    reach = reach or np.min(distances[distances > 0], initial=np.inf) / 2
    digits = 2 - int(np.floor(np.log10(reach))) if np.isfinite(reach) else 0
    least, most = (round(float(centre + side * reach), digits) for side in (1, -1))
    return Bounds(least, most if most >= values.min() or values.min() < 0 else None)


def has_misses(cells: pd.Series, is_sure: bool) -> bool:
    """Return whether the scores are a whole screen's, and not those of its hits alone.

    A screen has scores near zero, or a bulk with a tail below it. Unless the column `is_sure` to be
    a score, some must stand out as well: the samples of a heat map are near zero too.
    """
    values = readable_numbers(cells)
    if len(values) < FEWEST_SCREENED or values.min() == values.max():
        return False
    if usual := convention_for(str(cells.name)):
        hits = values <= usual.most if usual.least is None else values >= usual.least
        return bool(hits.mean() < 0.5)
    least, most = standing_out(values)
    below = (values <= most).sum() if most is not None else 0
    small, large = np.quantile(np.abs(values), [0.05, 0.98])
    has_tail = values.min() >= 0 and below >= _FEWEST_STANDING_OUT and len(set(values)) > 10
    has_hits = below + (values >= least).sum() >= _FEWEST_STANDING_OUT
    return bool(
        len(values) > _MOST_HITS or has_tail or (small < 0.15 * large and (is_sure or has_hits))
    )
