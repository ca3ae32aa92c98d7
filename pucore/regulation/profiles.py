"""The expression profiles of genes and regulators."""

import numpy as np

from pucore.cache.keys import digest
from pucore.datasets.cache import cached_array
from pucore.datasets.dataset import Dataset
from pucore.errors import InputError
from pucore.kernels.expression import unit_profiles
from pucore.kernels.gaussian import gaussian
from pucore.memo import Memo
from pucore.regulation.regulators import regulator_rows

#: SIRENE's kernel width refers to this many standardised arrays.
REFERENCE_ARRAYS = 445
#: What the unsupervised methods need.
FEWEST_SAMPLES = 5

_profiles = Memo(3)
_kernels = Memo(3)


def gene_profiles(dataset: Dataset) -> np.ndarray:
    """Genes by samples, centred and of length 1. A gene without a profile is a row of zeros."""
    if not dataset.has("expression"):
        raise InputError(
            f"This method needs expression data, and the dataset {dataset.name} has none. Add it "
            "on the Data page or with `pucore build --expression`."
        )
    return _profiles.get(("genes", dataset.digest), lambda: unit_profiles(dataset))


def sample_names(dataset: Dataset) -> np.ndarray:
    """The columns of `gene_profiles`: the samples that hold any value."""
    table = dataset.table("expression")
    return table.columns[table.notna().any()].to_numpy()


def regulator_profiles(dataset: Dataset) -> np.ndarray:
    """Regulators by samples, in the order of the labels: the mean profile of each one's genes.

    Scaled like `gene_profiles`; zeros for a regulator that is no gene, or whose gene has none.
    """

    def average() -> np.ndarray:
        genes = gene_profiles(dataset)
        sums = np.array([genes[rows].sum(axis=0) for rows in regulator_rows(dataset).values()])
        return sums / np.linalg.norm(sums, axis=1, keepdims=True).clip(min=1e-12)

    return _profiles.get(("regulators", dataset.digest), average)


def has_profile(dataset: Dataset, regulator: str) -> bool:
    rows = regulator_rows(dataset)[regulator]
    return dataset.has("expression") and bool(gene_profiles(dataset)[rows].any())


def profile_kernel(profiles: np.ndarray, sigma: float) -> np.ndarray:
    """exp(-d^2 / 2 sigma^2) between unit `profiles`, as if standardised over 445 arrays.

    A missing profile counts as uncorrelated with every other, missing ones included.
    """
    gamma = REFERENCE_ARRAYS / (2 * sigma**2)
    kernel = gaussian(profiles, gamma)
    missing = ~profiles.any(axis=1)
    kernel[missing] = kernel[:, missing] = np.exp(-2 * gamma)
    np.fill_diagonal(kernel, 1)
    return kernel


def gene_kernel(dataset: Dataset, sigma: float) -> np.ndarray:
    """`profile_kernel` of all genes. Cached on disk."""
    key = digest(dataset.table_digest("expression"), sigma)
    return _kernels.get(
        key,
        lambda: cached_array("sirene", key, lambda: profile_kernel(gene_profiles(dataset), sigma)),
    )
