"""Networks from expression alone. Matrices here are regulators by genes."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from pucore.cache.decorator import cached
from pucore.datasets.dataset import Dataset
from pucore.errors import InputError
from pucore.regulation.bayesian_network import ParentSearch
from pucore.regulation.genie3 import importances
from pucore.regulation.links import cut_for_one_link_a_gene
from pucore.regulation.mutual_information import context_likelihood, indirect, mutual_information
from pucore.regulation.profiles import FEWEST_SAMPLES, gene_profiles, regulator_profiles
from pucore.regulation.regulators import own_genes, regulator_nodes
from pucore.tasks.method import Scores, Settings
from pucore.tasks.task import Task

#: With more genes than this, CLR's background is an even sample of them.
MOST_BACKGROUND = 600


@dataclass(frozen=True, eq=False)
class _Profiles:
    """The regulators and genes that have a profile."""

    regulators: np.ndarray
    genes: np.ndarray
    #: Regulators by genes. A regulator's own gene has its profile, which is no evidence of a link.
    own: np.ndarray
    #: Each regulator's place among `genes`, or -1 if it is not a single gene.
    places: np.ndarray

    @property
    def overlapping(self) -> np.ndarray:
        """Regulators by regulators: those with a gene in common, and each with itself."""
        own = self.own.astype(np.float32)
        return own @ own.T > 0

    def information(self) -> np.ndarray:
        return mutual_information(self.regulators, self.genes) * ~self.own


def network_scores(
    infer: Callable[..., np.ndarray],
    task: Task,
    settings: Settings,
    *,
    seeded: bool = False,
    cut: float | None = None,
) -> Scores:
    """One regulator's row of the network that `infer(profiles, **parameters)` gives."""
    parameters = settings.parameters | ({"seed": settings.seed} if seeded else {})
    network = _network(task.dataset, settings.method.title, infer, parameters)
    row = network["scores"][task.column]
    return Scores(row, row > (network["cut"] if cut is None else cut), held_out=True)


@cached(keep=6, on_disk=True)
def _network(
    dataset: Dataset, title: str, infer: Callable[..., np.ndarray], parameters: dict[str, Any]
) -> dict[str, Any]:
    """Pairs that expression says nothing about come last."""
    regulators, genes = regulator_profiles(dataset), gene_profiles(dataset)
    rows, columns = np.flatnonzero(regulators.any(axis=1)), np.flatnonzero(genes.any(axis=1))
    if not len(rows) or len(columns) < 3 or genes.shape[1] < FEWEST_SAMPLES:
        raise InputError(
            f"{title} compares regulators' own profiles with those of other genes, "
            f"over {FEWEST_SAMPLES} samples or more. In {dataset.name}, {len(rows)} regulators "
            f"have a profile, and there are {genes.shape[1]} samples."
        )
    measured = np.ix_(rows, columns)
    places = pd.Index(columns).get_indexer(regulator_nodes(dataset)[rows])
    profiles = _Profiles(regulators[rows], genes[columns], own_genes(dataset)[measured], places)
    found = infer(profiles, **parameters)
    lowest = min(found.min(), 0) - 1
    scores = np.full((len(regulators), len(genes)), lowest, found.dtype)
    scores[measured] = np.where(profiles.own, lowest, found)
    return {"scores": scores, "cut": cut_for_one_link_a_gene(scores, len(dataset))}


def relevance(profiles: _Profiles) -> np.ndarray:
    return profiles.information()


def clr(profiles: _Profiles) -> np.ndarray:
    genes, found = profiles.genes, profiles.information()
    sample = np.linspace(0, len(genes) - 1, min(len(genes), MOST_BACKGROUND)).round().astype(int)
    of_genes = mutual_information(genes[sample], genes)
    of_genes[np.arange(len(sample)), sample] = np.nan
    return context_likelihood(found, np.where(profiles.own, np.nan, found), of_genes.T)


def aracne(profiles: _Profiles, tolerance: float) -> np.ndarray:
    """Indirect links keep their order, below 0."""
    found = profiles.information()
    among = mutual_information(profiles.regulators, profiles.regulators)
    among[profiles.overlapping] = 0
    dropped = indirect(found, among, tolerance)
    return found - dropped * found.max()


def bayesian_network(profiles: _Profiles, parents: int) -> np.ndarray:
    """Links of the network by their gain in BIC, then the others, in the same order, below 0."""
    search = ParentSearch(profiles.regulators, parents)
    links, gains = search.into(profiles.genes, ~profiles.own)
    upper_links, upper_gains = search.among_regulators(~profiles.overlapping)
    single = profiles.places >= 0
    links[:, profiles.places[single]] = upper_links[:, single]
    gains[:, profiles.places[single]] = upper_gains[:, single]
    return np.where(links, gains, -1 / (1 + gains - gains.min()))


def genie3(profiles: _Profiles, trees: int, seed: int) -> np.ndarray:
    return importances(profiles.regulators, profiles.genes, ~profiles.own, trees, seed)
