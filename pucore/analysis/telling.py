"""Choosing the few predicted terms that would tell most about a gene."""

import numpy as np

from pucore.cache.decorator import cached
from pucore.features.family import Family
from pucore.sources.own_terms import ancestry

#: A term tells next to nothing, which is so many bits, once this share of all genes has it.
_COMMON_SHARE, _FEWEST_BITS = 0.1, 0.05


def most_telling(family: Family, chances: np.ndarray, most: int) -> tuple[list[int], np.ndarray]:
    """Return the places of the `most` terms that tell most, in order, and every term's worth.

    `chances` has one gene's probability for each of the family's terms, or NaN for a term that is
    not to be chosen. A term with n of all N genes is worth chance * log2(N / 10n). Each choice of a
    term with m genes, of which the two share k, multiplies that by 1 - k / sqrt(nm), so that near
    copies of one term make way for other guesses.
    """
    sizes = family.sizes.astype(float)
    bits = np.log2(_COMMON_SHARE * len(family.dataset) / sizes).clip(min=_FEWEST_BITS)
    worth, free, chosen = chances * bits, ~np.isnan(chances), []
    depths = _depths(family)
    for _ in range(min(most, free.sum())):
        # A term and its parent may have the very same genes, and then the narrower says more.
        tied = np.flatnonzero(free & (worth >= worth[free].max() * (1 - 1e-6)))
        chosen.append(place := int(tied[depths[tied].argmax()]))
        free[place] = False
        shared = family.known @ family.known[[place]].toarray()[0]
        worth[free] *= (1 - shared / np.sqrt(sizes * sizes[place]))[free]
    return chosen, worth


@cached(keep=8)
def _depths(family: Family) -> np.ndarray:
    """Return the number of ancestors of each of the family's terms."""
    return ancestry(family.dataset, family.labels.classes.index).sum(axis=1)[family.columns]
