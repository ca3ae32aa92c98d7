"""How like a gene is to the regulator's own gene, and to its known targets as a whole."""

from typing import Self

import numpy as np
import pandas as pd
from scipy import sparse

from pucore.cache.decorator import cached
from pucore.datasets.dataset import Dataset
from pucore.datasets.gene_ids import regulator_genes
from pucore.datasets.manifest import SEQUENCE
from pucore.features.base import Clue, Evidence, Features, Pairs
from pucore.features.family import Family
from pucore.regulation.profiles import gene_profiles
from pucore.regulation.regulators import regulator_rows
from pucore.sources.base import DataSource
from pucore.sources.positions import (
    SHARED_REGION,
    Positions,
    operon_means,
    operon_numbers,
    operon_places,
    same_group,
)
from pucore.sources.registry import sources_of, views_of
from pucore.sources.vectors import Vectors, compressed, product, unit
from pucore.tasks.task import Task

#: A trend seen in a few targets is shrunk as if this many more showed none.
_SHRINKAGE = 2
#: Being near the regulator's gene fades over so many bases.
_NEARBY = 10_000
_OWN_GENE = "the regulator's own gene"


class RegulatorLink(Evidence):
    """In one source, this is a gene's likeness to the regulator's gene, or 0 if it has none."""

    def __init__(self, family: Family, source: DataSource) -> None:
        super().__init__(family)
        self._source, self._encoding = source, regulator_genes(self.dataset, family.keys.tolist())
        self._operon = same_group(operon_numbers(self.dataset))
        self._places = operon_places(self.dataset) if source.kind == Positions.kind else None
        self._views = _vectors(self.dataset, source.name)

    @classmethod
    def of(cls, family: Family) -> list[Self]:
        return [cls(family, source) for source in _telling_sources(family)]

    def features(self, pairs: Pairs) -> Features:
        encoding, name = self._encoding[pairs.classes], self._source.name
        for at, (vectors, columns) in enumerate(self._views):
            close = product(unit(encoding @ vectors), columns)
            yield f"like the regulator: {name} {at}", close
            if name == "expression":
                theirs = sparse.csr_array(pairs.known * close)
                trend = theirs.sum(axis=1)[:, None] - product(theirs, self._operon)
                yield f"with or against the regulator: {at}", abs(close)
                yield f"as the targets are: {at}", close * trend / _others(pairs, self._operon)
        if self._places is not None:
            for at, near in enumerate(_nearness(self._places, encoding)):
                yield f"near the regulator: {at}", near

    def clue(self, task: Task, row: int, gain: float) -> Clue | None:
        own, source = regulator_rows(self.dataset)[task.key], self._source
        if row in own:
            return Clue(row, gain, source.name, (_OWN_GENE,), _OWN_GENE)
        # A view of operons makes the regulator's mates like it, whatever their own data say.
        link = "same operon" if self._operon[row, own[0]] else source.describe(row, own[0])
        seen, names = ("the regulator", link), self.dataset.gene_names
        return Clue(own[0], gain, source.name, seen, f"{names[own[0]]}: {', '.join(seen)}")


class Regulon(Evidence):
    """A regulon is spread too widely for a gene's nearest to tell all, so its mean counts too.

    Long operons also have more regulators, and so do those with a wide gap before them.
    """

    def __init__(self, family: Family) -> None:
        super().__init__(family)
        operons, self._views = operon_numbers(self.dataset), []
        self._operon, self._room = same_group(operons), [np.bincount(operons)[operons]]
        at = self._operon.tocoo().coords
        for source in _telling_sources(family):
            if source.kind == Positions.kind:
                gap = operon_places(self.dataset)["upstream"].clip(20, SHARED_REGION)
                self._room.append(gap.reindex(range(len(operons))).fillna(gap.median()).to_numpy())
                continue
            for vectors, columns in _vectors(self.dataset, source.name):
                in_operon = sparse.csr_array(((vectors[at[0]] * vectors[at[1]]).sum(axis=1), at))
                self._views.append((vectors, columns, in_operon))

    @classmethod
    def of(cls, family: Family) -> list[Self]:
        return [cls(family)] if family.labels.kind == "regulator" else []

    def features(self, pairs: Pairs) -> Features:
        others = _others(pairs, self._operon)
        for at, (vectors, columns, in_operon) in enumerate(self._views):
            alike = product(pairs.known @ vectors, columns) - product(pairs.known, in_operon)
            yield f"like the regulon: {at}", alike / others
        yield from ((f"room for sites: {at}", np.log(of)) for at, of in enumerate(self._room))


def _telling_sources(family: Family) -> list[DataSource]:
    """A regulator's protein says nothing about its targets' proteins."""
    chosen = (one for name, one in sources_of(family.dataset).items() if name in family.sources)
    return [one for one in chosen if family.labels.kind == "regulator" and one.group != SEQUENCE]


@cached(keep=8)
def _vectors(dataset: Dataset, source: str) -> list[tuple[Vectors, Vectors]]:
    """Return the genes' vectors in each of a source's views, as rows and as columns."""
    matrices = [view.vectors for view in views_of(dataset, [source])]
    if source == "expression":
        matrices.append(operon_means(dataset, gene_profiles(dataset)))
    # In single precision, a product's last digit would depend on how many regulators are scored.
    return [(m, compressed(m.T) if sparse.issparse(m) else m.T.astype(float)) for m in matrices]


def _others(pairs: Pairs, same_operon: sparse.csr_array) -> np.ndarray:
    """Count the known targets outside each gene's operon, and a few more to shrink their mean."""
    return pairs.known.sum(axis=1)[:, None] - product(pairs.known, same_operon) + _SHRINKAGE


def _nearness(places: pd.DataFrame, encoding: sparse.csr_array) -> np.ndarray:
    """Return whether each gene is in the regulator's operon or the next, and how near it is."""
    nearness = np.zeros((3, *encoding.shape), np.float32)
    chromosome, step, low, high = places[["chromosome", "step", "low", "high"]].to_numpy().T
    for at, row in zip(*encoding.nonzero(), strict=True):
        if row in places.index:
            own = places.index.get_loc(row)
            steps, gaps = abs(step - step[own]), np.maximum(low - high[own], low[own] - high)
            found = np.array([steps == 0, steps == 1, np.exp(-gaps.clip(min=0) / _NEARBY)])
            found *= chromosome == chromosome[own]
            nearness[:, at, places.index] = np.maximum(nearness[:, at, places.index], found)
    return nearness
