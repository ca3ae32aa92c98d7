"""Genes on the genome: what a whole operon looks like, and where it lies."""

from functools import cached_property

import numpy as np
import pandas as pd
from scipy import sparse

from pucore.cache.decorator import cached
from pucore.datasets.dataset import Dataset
from pucore.sources.base import DataSource, symmetric
from pucore.sources.vectors import Vectors, unit

#: Bases within which two operons may share a regulatory region, or count as neighbours.
SHARED_REGION, _NEIGHBOURHOOD = 600, 4000
_BINS = 8
#: More operons than this do not fit into a neighbourhood.
_MOST_BETWEEN = 12


class Positions(DataSource):
    kind = "positions"
    tables = ("positions", "operons")
    shapes = ((0.0, 0.3), (0.0, 0.05))
    legend, colour = "Same operon", "#B8A800"
    regulation_only = True

    def vectors(self) -> tuple[Vectors, Vectors]:
        """Return the stretches of genome around each gene's operon: its start, and both ends."""
        places, genes = operon_places(self.dataset), len(self.dataset)
        return (
            _stretches(places, ["first"], SHARED_REGION, genes),
            _stretches(places, ["low", "high"], _NEIGHBOURHOOD, genes),
        )

    def describe(self, row: int, other: int) -> str:
        chromosome, start, end = self._places
        if chromosome[row] != chromosome[other]:
            return "neighbouring operon"
        gap = max(start[row] - end[other], start[other] - end[row], 0)
        return f"{gap:,.0f} bases away" if gap else "adjacent"

    @cached_property
    def _places(self) -> list[np.ndarray]:
        places = self.dataset.table("positions").set_index("gene").reindex(self.dataset.genes.index)
        return [places[name].to_numpy() for name in ("chromosome", "start", "end")]


def operon_numbers(dataset: Dataset) -> np.ndarray:
    """Return a number for each gene's operon. Where operons are unknown, each gene is its own."""
    return np.arange(len(dataset)) if dataset.operon_groups is None else dataset.operon_groups


def membership(groups: np.ndarray) -> sparse.csr_array:
    """Return a matrix of genes by groups, from a group's number for each gene."""
    return sparse.csr_array((np.ones(len(groups), np.float32), (np.arange(len(groups)), groups)))


def same_group(groups: np.ndarray) -> sparse.csr_array:
    """Return a matrix of genes by genes, with 1 where the two have the same number."""
    return sparse.csr_array(membership(groups) @ membership(groups).T)


@cached(keep=6)
def operon_names(dataset: Dataset) -> np.ndarray:
    """Return the name of each gene's operon, or empty text for a gene in no known one."""
    operons = dataset.table("operons").set_index("gene")["operon"]
    return operons.reindex(dataset.genes.index, fill_value="").to_numpy(object)


def operon_means(dataset: Dataset, vectors: Vectors) -> Vectors:
    """Each gene takes the direction of its whole operon."""
    groups = operon_numbers(dataset)
    return unit(membership(groups).T @ vectors)[groups]


def operon_places(dataset: Dataset) -> pd.DataFrame:
    """Return the place of each gene's operon, by the rows of the genes whose operon has one.

    `low` and `high` are its ends, `first` is the end where transcription starts, `leader` the row
    of the gene there, and `upstream` the gap before it. `step` counts operons along the genome.
    """
    groups, genes = operon_numbers(dataset), dataset.table("positions")
    genes = genes.set_index(dataset.rows(genes["gene"]))
    genes = genes.assign(along=genes["start"].where(genes["strand"] != "-", -genes["end"]))
    operons = genes.groupby(groups[genes.index]).agg(
        chromosome=("chromosome", "first"),
        strand=("strand", "first"),
        low=("start", "min"),
        high=("end", "max"),
        leader=("along", "idxmin"),
    )
    operons = operons.sort_values(["chromosome", "low"])
    chromosomes, forward = operons.groupby("chromosome"), operons["strand"] != "-"
    before = operons["low"] - chromosomes["high"].shift()
    after = chromosomes["low"].shift(-1) - operons["high"]
    operons = operons.assign(
        chromosome=chromosomes.ngroup(),
        first=operons["low"].where(forward, operons["high"]),
        upstream=before.where(forward, after).fillna(SHARED_REGION),
        step=np.arange(len(operons)),
    )
    placed = np.flatnonzero(np.isin(groups, operons.index))
    return operons.loc[groups[placed]].set_index(placed)


def genome_neighbours(dataset: Dataset) -> sparse.csr_array:
    """Return genes by genes, with 1 where their operons lie close.

    Without operons, only adjacent genes do.
    """
    groups, places = operon_numbers(dataset), operon_places(dataset)
    places = places.assign(group=groups[places.index]).drop_duplicates("step").sort_values("step")
    group, chromosome, low, high = places[["group", "chromosome", "low", "high"]].to_numpy().T
    pairs = []
    for step in range(1, _MOST_BETWEEN if dataset.has("operons") else 2):
        gap = low[step:] - high[:-step]
        close = (chromosome[step:] == chromosome[:-step]) & (gap <= _NEIGHBOURHOOD)
        pairs.append([group[:-step][close], group[step:][close]])
    first, second = np.hstack(pairs)
    beside = symmetric(first, second, np.ones(len(first), np.float32), groups.max() + 1)
    return sparse.csr_array(membership(groups) @ beside @ membership(groups).T)


def _stretches(places: pd.DataFrame, centres: list[str], reach: int, genes: int) -> Vectors:
    steps = np.arange(1 - _BINS, _BINS)
    bins = np.hstack([places[[centre]].to_numpy() * _BINS // reach + steps for centre in centres])
    columns = pd.factorize((bins + places[["chromosome"]].to_numpy() * 2**40).ravel())[0]
    heights = np.resize(_BINS - abs(steps), bins.size)
    rows = np.repeat(places.index, bins.shape[1])
    return unit(sparse.csr_array((heights, (rows, columns)), shape=(genes, columns.max() + 1)))
