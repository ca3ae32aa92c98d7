"""The unsupervised methods on a dataset. Each scores all regulators at once, and is cached."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from pucore.cache.keys import digest
from pucore.datasets.cache import cached_array
from pucore.datasets.dataset import Dataset
from pucore.errors import InputError
from pucore.memo import Memo
from pucore.ranking.result import Scores
from pucore.ranking.settings import Settings
from pucore.ranking.task import Task
from pucore.regulation.links import cut_for_one_link_a_gene
from pucore.regulation.profiles import FEWEST_SAMPLES, gene_profiles, regulator_profiles
from pucore.regulation.regulators import own_genes, regulator_nodes
from pucore.regulation.unsupervised import bayesian, genie3, information

#: With more genes than this, CLR's background is an even sample of them.
MOST_BACKGROUND = 600

_networks = Memo(6)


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
        return information.mutual_information(self.regulators, self.genes) * ~self.own


def score(task: Task, settings: Settings) -> Scores:
    dataset = task.dataset
    # Only GENIE3 draws random numbers.
    choices = (
        settings.method_name,
        settings.values,
        "trees" in settings.parameters and settings.seed,
    )
    key = digest(dataset.digest, choices)

    def scores_and_cut() -> tuple[np.ndarray, float]:
        scores = cached_array(settings.method_name, key, lambda: _network(dataset, settings))
        if settings.method_name == "bayesian-network":
            return scores, 0
        return scores, cut_for_one_link_a_gene(scores, len(dataset))

    scores, cut = _networks.get(key, scores_and_cut)
    row = scores[task.labels.classes.index.get_loc(task.key)]
    return Scores(row, row > cut)


def _network(dataset: Dataset, settings: Settings) -> np.ndarray:
    """All regulators by all genes. Pairs that expression says nothing about come last."""
    regulators, genes = regulator_profiles(dataset), gene_profiles(dataset)
    rows, columns = np.flatnonzero(regulators.any(axis=1)), np.flatnonzero(genes.any(axis=1))
    if not len(rows) or len(columns) < 3 or genes.shape[1] < FEWEST_SAMPLES:
        raise InputError(
            f"{settings.method.title} compares regulators' own profiles with those of other genes, "
            f"over {FEWEST_SAMPLES} samples or more. In {dataset.name}, {len(rows)} regulators "
            f"have a profile, and there are {genes.shape[1]} samples."
        )
    measured = np.ix_(rows, columns)
    places = pd.Index(columns).get_indexer(regulator_nodes(dataset)[rows])
    profiles = _Profiles(regulators[rows], genes[columns], own_genes(dataset)[measured], places)
    found = _METHODS[settings.method_name](profiles, settings)
    lowest = min(found.min(), 0) - 1
    scores = np.full((len(regulators), len(genes)), lowest)
    scores[measured] = np.where(profiles.own, lowest, found)
    return scores


def _relevance(profiles: _Profiles, _settings: Settings) -> np.ndarray:
    return profiles.information()


def _clr(profiles: _Profiles, _settings: Settings) -> np.ndarray:
    genes, found = profiles.genes, profiles.information()
    sample = np.linspace(0, len(genes) - 1, min(len(genes), MOST_BACKGROUND)).round().astype(int)
    of_genes = information.mutual_information(genes[sample], genes)
    of_genes[np.arange(len(sample)), sample] = np.nan
    return information.clr(found, np.where(profiles.own, np.nan, found), of_genes.T)


def _aracne(profiles: _Profiles, settings: Settings) -> np.ndarray:
    """Indirect links keep their order, below 0."""
    found = profiles.information()
    among = information.mutual_information(profiles.regulators, profiles.regulators)
    among[profiles.overlapping] = 0
    dropped = information.indirect(found, among, settings.parameters["tolerance"])
    return found - dropped * found.max()


def _bayesian_network(profiles: _Profiles, settings: Settings) -> np.ndarray:
    """Links of the network by their gain in BIC, then the others, in the same order, below 0."""
    search = bayesian.Search(profiles.regulators, settings.parameters["parents"])
    links, gains = search.into(profiles.genes, ~profiles.own)
    upper_links, upper_gains = search.among_regulators(~profiles.overlapping)
    single = profiles.places >= 0
    links[:, profiles.places[single]] = upper_links[:, single]
    gains[:, profiles.places[single]] = upper_gains[:, single]
    return np.where(links, gains, -1 / (1 + gains - gains.min()))


def _genie3(profiles: _Profiles, settings: Settings) -> np.ndarray:
    trees = settings.parameters["trees"]
    return genie3.importances(
        profiles.regulators, profiles.genes, ~profiles.own, trees, settings.seed
    )


_METHODS: dict[str, Callable[[_Profiles, Settings], np.ndarray]] = {
    "relevance": _relevance,
    "clr": _clr,
    "aracne": _aracne,
    "bayesian-network": _bayesian_network,
    "genie3": _genie3,
}
