"""Splitting a gene list into modules: genes that belong together more than chance would give.

A module starts from a known set that holds too many listed genes, or else from a listed gene with
too many others near it. It then takes in the genes that are most like it, by the data or by the
sets that its genes share. A gene's depth is the share of all genes that are at least as like it.

Well-studied genes are in many sets and near many genes, whatever the list. So a set's chance grows
with how annotated the genes are, and a hub's depth is taken among the hubs.
"""

from collections.abc import Collection
from functools import cached_property
from typing import Any

import numpy as np
from scipy import sparse, special

from pucore.auto.known_sets import LARGEST_SET, SMALLEST_SET, in_tries, known_sets
from pucore.cache.decorator import cached
from pucore.datasets.dataset import Dataset
from pucore.sources.interactions import Interactions
from pucore.sources.neighbours import neighbours_of
from pucore.sources.registry import sources_of
from pucore.sources.vectors import compressed, product
from pucore.tasks.method import ANNOTATIONS, OF_CANDIDATES
from pucore.tasks.popularity import PARTNERS, popularity

MOST_MODULES = 10
#: The chance of a module in a random list, from known sets and again from the data.
_FALSE_MODULES = 0.03
#: Of the genes that join a module later, about this share may do so by chance.
_FALSE_MEMBERS = 0.4
#: Fewer genes left count as so many, or a lone stranger would often join.
_FEWEST_TESTS = 10
#: As shares of all genes: how far around a gene is looked, and the largest sets of each try.
_DEPTHS = np.array([0.001, 0.003, 0.01, 0.03, 0.1])
_LARGEST_SETS = (0.01, 0.03, LARGEST_SET)
#: Two modules are one if each puts half of the other's genes this near the top.
_SAME = 0.025
#: So many genes share the top. In a small dataset, a module's own kind fills much of a ranking.
_EQUALLY_NEAR = 30
#: Likewise, a hub may join a module though so many of its tier are nearer to it.
_EQUAL_HUBS = 1
#: How much a gene's nearest speak for it, beside the gene itself.
_BY_NEIGHBOURS = 30
_MOST_SEEDS = 200
#: A set is typical of a module if it holds this share of its genes.
_TYPICAL = 0.4
#: Of the chance of joining by accident, the share that is allowed to the sets and not the data.
_FOR_SETS = 0.8
#: Hubs are this share of the genes, with the most partners. Half of them make the next tier, and
#: so on, for as long as a tier has so many genes.
_HUBS, _SMALLEST_TIER = 1 / 32, 80


class ModuleFinder:
    """It finds the modules of the genes in `rows`. With `ANNOTATIONS`, known sets count too."""

    def __init__(self, dataset: Dataset, rows: np.ndarray, sources: Collection[str]) -> None:
        compared_by = tuple(sorted(set(sources) - set(OF_CANDIDATES)))
        self._stand_ins, self._influence, self._hubs = _likeness(dataset, compared_by)
        self._listed = sparse.eye_array(len(dataset), dtype=np.float32, format="csr")[rows]
        self._rows = rows
        self._seeds = np.arange(0, len(rows), -(-len(rows) // _MOST_SEEDS))
        self._near = self._depths_by_data(self._listed[self._seeds])[1]
        self._near[np.arange(len(self._seeds)), self._seeds] = 1
        self._sets, self._shares = sparse.csr_array((0, len(rows))), np.zeros(0)
        if ANNOTATIONS in sources:
            self._known = known = known_sets(dataset)
            held = known.members[rows]
            self._possible = np.flatnonzero(held.sum(axis=0) >= SMALLEST_SET)
            self._sets = sparse.csr_array(held[:, self._possible].T, dtype=np.float32)
            self._shares, self._tests = known.shares[self._possible], len(known.shares)
            self._among_all = sparse.eye_array(self._tests, format="csr")[self._possible]

    @cached_property
    def cores(self) -> list[np.ndarray]:
        """These are the masks of the genes of each known set that holds too many of them."""
        return max(map(self._from_sets, _LARGEST_SETS), key=lambda found: found[0])[1]

    @cached_property
    def numbers(self) -> np.ndarray:
        """This is each gene's module, counted from 1 for the largest, or 0 for none."""
        modules = self._grown(self.cores.copy())
        while len(modules) < MOST_MODULES and (core := self._from_data(modules)).any():
            modules = self._grown([*modules, core])
        modules.sort(key=lambda members: -members.sum())
        return sum((at * members for at, members in enumerate(modules, 1)), 0 * self._rows)

    def _free(self, modules: list[np.ndarray]) -> np.ndarray:
        return sum(modules, 0 * self._rows) == 0

    def _from_sets(self, largest: float) -> tuple[float, list[np.ndarray]]:
        """Take the most surprising set of the free genes in turn. Return the evidence and them."""
        free, evidence, cores = self._free([]), 0.0, list[np.ndarray]()
        while len(cores) < MOST_MODULES and len(self._shares) and free.any():
            chances = self._known.chances(self._rows[free], self._possible)
            p = binomial_tail(self._sets @ free, free.sum(), chances) * self._tests
            p[self._shares > largest] = np.inf
            if p.min() > _FALSE_MODULES:
                break
            cores.append(free & (self._sets[[p.argmin()]].toarray()[0] > 0))
            free &= ~cores[-1]
            evidence -= np.log(p.min() + 1e-300)
        return evidence, cores

    def _from_data(self, modules: list[np.ndarray]) -> np.ndarray:
        """Return the most crowded neighbourhood of a free gene, if that is no accident."""
        free = self._free(modules)
        inside = (self._near <= _DEPTHS[:, None, None]) & free & free[self._seeds, None]
        p = binomial_tail(inside.sum(axis=2), free.sum() - 1, _DEPTHS[:, None], SMALLEST_SET - 1)
        depth, seed = np.unravel_index(p.argmin(), p.shape)
        # The depths overlap so much that they count as two tests.
        if not free.any() or 2 * min(free.sum(), _MOST_SEEDS) * p.min() > _FALSE_MODULES:
            return np.zeros_like(free)
        return inside[depth, seed] | (np.arange(len(free)) == self._seeds[seed])

    def _grown(self, modules: list[np.ndarray]) -> list[np.ndarray]:
        while modules:
            among_all, depths = self._depths_from(np.array(modules))
            medians = np.array([np.median(among_all[:, members], axis=1) for members in modules])
            apart = np.maximum(medians, medians.T) + np.eye(len(modules))
            if apart.min() <= _SAME:
                first, second = sorted(np.unravel_index(apart.argmin(), apart.shape))
                modules[first] = modules[first] | modules.pop(second)
                continue
            free = np.flatnonzero(self._free(modules))
            nearest = depths[:, free].min(axis=0) * len(modules)
            # Benjamini and Hochberg's rule.
            allowed = _FALSE_MEMBERS * (np.arange(len(free)) + 1) / max(len(free), _FEWEST_TESTS)
            joining = free[nearest <= allowed[np.sort(nearest) <= allowed].max(initial=-1)]
            if not len(joining):
                break
            for at in joining:
                modules[depths[:, at].argmin()][at] = True
        return modules

    def _depths_from(self, modules: np.ndarray) -> np.ndarray:
        """Return each gene's depth from each module, by the data or by typical sets if nearer.

        There are two such tables: among all genes, and allowing for how well studied each is.
        """
        by_data = self._depths_by_data(sparse.csr_array(modules) @ self._listed, _EQUAL_HUBS)
        by_data = (by_data - min(_EQUALLY_NEAR / self._listed.shape[1], 0.1)).clip(min=0)
        if not len(self._shares):
            return by_data
        return np.minimum(by_data / (1 - _FOR_SETS), self._depths_by_sets(modules) / _FOR_SETS)

    def _depths_by_data(self, groups: sparse.csr_array, equal_hubs: int = 0) -> np.ndarray:
        """Return the depths among all genes, and with each hub no nearer than among its tiers."""
        scores = product(groups @ self._stand_ins, self._influence)
        listed = scores[:, self._rows]
        depths = np.stack([_depths(listed, scores)] * 2)
        # A group's own hubs are no rivals of the one that is judged.
        scores[groups.nonzero()] = -np.inf
        for tier in self._hubs:
            hubs = tier[self._rows]
            among_hubs = _depths(listed[:, hubs], scores[:, tier]) - (1 + equal_hubs) / tier.sum()
            depths[1][:, hubs] = np.maximum(depths[1][:, hubs], among_hubs)
        return depths

    def _depths_by_sets(self, modules: np.ndarray) -> np.ndarray:
        """Return the depths among all genes, and in as many tries as each gene has annotations."""
        known = self._known
        held = (self._sets @ modules.T).T / modules.sum(axis=1, keepdims=True)
        typical = (held >= _TYPICAL) * held**2
        in_aspect = np.eye(known.studied.shape[1])[known.aspects[self._possible]]
        # Aspects count alike, or the many phenotypes of one syndrome would drown its pathway.
        typical /= ((typical > 0) @ in_aspect @ in_aspect.T).clip(min=1)
        scores = product(sparse.csr_array(typical / self._shares) @ self._among_all, known.by_set)
        depths = _depths(scores[:, self._rows], scores)
        # An aspect's annotations give a gene more tries as far as the typical sets are of it.
        aspects = typical @ in_aspect
        aspects /= aspects.sum(axis=1, keepdims=True) + 1e-9
        return np.stack([depths, in_tries(depths, aspects @ known.studied[self._rows].T)])


def _depths(scores: np.ndarray, among: np.ndarray) -> np.ndarray:
    """Return, row by row, the share of the scores `among` that reach each of the `scores`."""
    behind = np.array(list(map(np.searchsorted, np.sort(among), scores)))
    return 1 - behind / among.shape[1]


def binomial_tail(
    found: np.ndarray, draws: int, shares: np.ndarray, fewest: int = SMALLEST_SET
) -> np.ndarray:
    """Return the binomial chance of so many or more, or infinity for fewer than `fewest`."""
    return np.where(found >= fewest, special.bdtrc(found - 1, max(draws, 0), shares), np.inf)


@cached(keep=3)
def _likeness(dataset: Dataset, sources: tuple[str, ...]) -> tuple[Any, Any, list[np.ndarray]]:
    """Return the genes that stand in for each, their influence in all views, and tiers of hubs."""
    views = neighbours_of(dataset, sources)
    similarities = (view.closeness.sqrt() for view in views)
    shares = sparse.csr_array(sum(of / (1 + of.sum(axis=0)) for of in similarities))
    influence = compressed(sum((view.influence for view in views), shares))
    # A gene's stand-ins are the genes that have it among their nearest.
    nearest = shares * (_BY_NEIGHBOURS / (shares.sum(axis=1) + 1e-9))[:, None]
    stand_ins = compressed(nearest + sparse.eye_array(len(dataset), dtype=np.float32))
    return stand_ins, influence, _hubs(dataset, sources)


def _hubs(dataset: Dataset, sources: tuple[str, ...]) -> list[np.ndarray]:
    """Return the masks of ever fewer genes, with ever more partners."""
    if not any(sources_of(dataset)[source].kind == Interactions.kind for source in sources):
        return []
    counts = popularity(dataset, None, "")[PARTNERS]
    most_first, size, tiers = np.sort(counts)[::-1], int(_HUBS * len(dataset)), []
    while size >= _SMALLEST_TIER:
        tiers.append(counts > most_first[size])
        size //= 2
    return tiers


@cached(keep=16)
def module_finder(dataset: Dataset, rows: np.ndarray, sources: tuple[str, ...]) -> ModuleFinder:
    return ModuleFinder(dataset, rows, sources)
