"""Operons, as predicted from the strands of neighbouring genes and the distance between them."""

from collections.abc import Mapping

import pandas as pd

from pucore.datasets.tables import PREDICTED
from pucore.formats.files import Reading
from pucore.wording import count

#: Neighbours on one strand are joined over at most so many bases. Half of it is right a little
#: more often, but splits true operons, whose halves then give each other away in held-out tests.
LONGEST_GAP = 150
#: In bacteria and archaea over half of such neighbours are that close, and in yeast few.
_FEWEST_JOINED = 0.2


def operon_numbers(places: pd.DataFrame, longest_gap: int = LONGEST_GAP) -> pd.Series:
    """By gene, in their order on the chromosomes, a number that those of one operon share."""
    ordered = places.sort_values(["chromosome", "start"])
    along = ordered.groupby("chromosome")
    gap = ordered["start"] - along["end"].shift() - 1
    joined = (ordered["strand"] == along["strand"].shift()) & (gap <= longest_gap)
    return (~joined).cumsum().set_axis(ordered["gene"])


def predicted_operons(places: pd.DataFrame, names: Mapping[str, str]) -> Reading[pd.DataFrame]:
    """`gene` and `operon`, whose name says that it is predicted. None for a eukaryote's genome."""
    numbers = operon_numbers(places)
    joined = numbers.duplicated().sum()
    # Without a limit on the gap, all neighbours on one strand are joined.
    if joined <= _FEWEST_JOINED * operon_numbers(places, 2**62).duplicated().sum():
        none = pd.DataFrame(columns=["gene", "operon"], dtype="str")
        return Reading(none, ("No operons were predicted: few genes lie close on one strand.",))
    by_operon = numbers.index.to_series().groupby(numbers)
    ends = [by_operon.transform(end) for end in ("first", "last")]
    first, last = (genes.map(lambda gene: names.get(gene) or gene) for genes in ends)
    titles = first.where(ends[0] == ends[1], first + "–" + last)
    # Copies of a transposase have one name.
    titles = titles.mask(
        numbers.groupby(titles).transform("nunique") > 1, titles + " at " + ends[0]
    )
    sizes = numbers.value_counts()
    note = (
        f"Predicted {count((sizes > 1).sum(), 'operon')} of two or more genes, with "
        f"{count(sizes[sizes > 1].sum(), 'gene')} in all: neighbours on one strand that are at "
        f"most {LONGEST_GAP} bases apart."
    )
    return Reading((titles + PREDICTED).rename("operon").reset_index(), (note,))
