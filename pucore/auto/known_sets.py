"""All of a dataset's terms and regulons as one matrix, to test many small lists against."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from pucore.cache.decorator import cached
from pucore.datasets.dataset import Dataset
from pucore.datasets.labels import Labels
from pucore.regulation.links import regulator_labels
from pucore.sources.vectors import compressed

SMALLEST_SET = 3
#: As a share of all genes.
LARGEST_SET = 0.25
#: A set with up to this share of all genes says something particular about each of them.
NARROW = 0.02


class KnownSets(NamedTuple):
    #: Genes by sets, and sets by genes.
    members: sparse.csr_array
    by_set: sparse.csr_array
    #: For each set: its share of all genes, its `name` and its `aspect`.
    shares: np.ndarray
    classes: pd.DataFrame
    #: Each set's aspect as a number, where the regulons are one aspect.
    aspects: np.ndarray
    #: Genes by aspects: how many times the average gene's number of narrow sets each gene is in.
    studied: np.ndarray

    def chances(self, rows: np.ndarray, sets: np.ndarray) -> np.ndarray:
        """Return the chance that each of the `sets` holds a gene as well studied as these are."""
        return in_tries(self.shares[sets], self.studied[rows].mean(axis=0)[self.aspects[sets]])


def in_tries(chance: np.ndarray, tries: np.ndarray) -> np.ndarray:
    """Return the chance of a hit in so many tries, or in one where there are fewer.

    A gene with ten times the usual annotations has ten tries at being in any set.
    """
    return 1 - (1 - chance) ** tries.clip(min=1)


def known_families(dataset: Dataset) -> list[Labels]:
    """Return the labels of the default release's terms, and of the regulators."""
    terms = [dataset.term_labels()] if dataset.manifest.releases else []
    return terms + ([regulator_labels(dataset)] if dataset.has("regulations") else [])


@cached(keep=4)
def known_sets(dataset: Dataset) -> KnownSets:
    matrices = [sparse.csc_array((len(dataset), 0), dtype=bool)]
    classes = [pd.DataFrame(columns=["name", "aspect"], dtype="str")]
    for labels in known_families(dataset):
        usable = labels.sizes.between(SMALLEST_SET, LARGEST_SET * len(dataset)).to_numpy()
        matrices.append(labels.positive[:, usable])
        prefix = "targets of " * (labels.kind == "regulator")
        classes.append(labels.classes.assign(name=prefix + labels.classes["name"])[usable])
    members = sparse.hstack(matrices, "csc")
    shares = np.diff(members.indptr) / len(dataset)
    described = pd.concat(classes)
    aspects, names = pd.factorize(described["aspect"], use_na_sentinel=False)
    narrow = members @ (np.eye(len(names), dtype=np.float32)[aspects] * (shares <= NARROW)[:, None])
    # Where few genes have any, having one does not make a gene well studied.
    studied = narrow / narrow.mean(axis=0).clip(min=1)
    return KnownSets(
        compressed(members), compressed(members.T), shares, described, aspects, studied
    )
