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

FEWEST_GENES = 3
#: As a share of all genes.
LARGEST_SET = 0.25


class KnownSets(NamedTuple):
    #: Genes by sets, and sets by genes.
    members: sparse.csr_array
    by_set: sparse.csr_array
    #: For each set: its share of all genes, its `name` and its `aspect`.
    shares: np.ndarray
    classes: pd.DataFrame


def known_families(dataset: Dataset) -> list[Labels]:
    """The terms of the default release, and the regulators."""
    terms = [dataset.term_labels()] if dataset.manifest.releases else []
    return terms + ([regulator_labels(dataset)] if dataset.has("regulations") else [])


@cached(keep=4)
def known_sets(dataset: Dataset) -> KnownSets:
    matrices = [sparse.csc_array((len(dataset), 0), dtype=bool)]
    classes = [pd.DataFrame(columns=["name", "aspect"], dtype="str")]
    for labels in known_families(dataset):
        usable = labels.sizes.between(FEWEST_GENES, LARGEST_SET * len(dataset)).to_numpy()
        matrices.append(labels.positive[:, usable])
        prefix = "targets of " * (labels.kind == "regulator")
        classes.append(labels.classes.assign(name=prefix + labels.classes["name"])[usable])
    members = sparse.hstack(matrices, "csc")
    shares = np.diff(members.indptr) / len(dataset)
    return KnownSets(compressed(members), compressed(members.T), shares, pd.concat(classes))
