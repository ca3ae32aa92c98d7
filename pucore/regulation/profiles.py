"""The expression profiles of genes and regulators."""

import numpy as np

from pucore.cache.decorator import cached
from pucore.datasets.dataset import Dataset
from pucore.errors import InputError
from pucore.regulation.regulators import regulator_rows
from pucore.sources.expression import Expression
from pucore.sources.vectors import View, gaussian
from pucore.tasks.method import Settings

#: SIRENE's kernel width refers to this many standardised arrays.
REFERENCE_ARRAYS = 445
#: What the unsupervised methods need.
FEWEST_SAMPLES = 5
#: Single precision holds no larger exponential.
_SHARPEST = 80


@cached(keep=3)
def gene_profiles(dataset: Dataset) -> np.ndarray:
    """Genes by samples, centred and of length 1. A gene without a profile is a row of zeros."""
    if not dataset.has("expression"):
        raise InputError(
            f"This method needs expression data, and the dataset {dataset.name} has none. Add it "
            "on the Data page (pucore build --expression)."
        )
    return Expression(dataset, Expression.kind).profiles


def sample_names(dataset: Dataset) -> np.ndarray:
    """The columns of `gene_profiles`: the samples that hold any value."""
    table = dataset.table("expression")
    return table.columns[table.notna().any()].to_numpy()


@cached(keep=3)
def regulator_profiles(dataset: Dataset) -> np.ndarray:
    """Regulators by samples, in the order of the labels: the mean profile of each one's genes.

    Scaled like `gene_profiles`; zeros for a regulator that is no gene, or whose gene has none.
    """
    genes = gene_profiles(dataset)
    sums = np.array([genes[rows].sum(axis=0) for rows in regulator_rows(dataset).values()])
    return sums / np.linalg.norm(sums, axis=1, keepdims=True).clip(min=1e-12)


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


def profile_view(dataset: Dataset, sigma: float) -> View:
    """`profile_kernel` but for a constant, which makes no difference to an SVM."""
    sharpness = min(REFERENCE_ARRAYS / sigma**2, _SHARPEST)
    return View(Expression.kind, gene_profiles(dataset), sharpness, prior=1)


def gene_kernel(dataset: Dataset, settings: Settings) -> np.ndarray:
    """`profile_kernel` of all genes, for a method with a `sigma`."""
    return _gene_kernel(dataset.only("expression"), settings.parameters["sigma"])


@cached(keep=3, on_disk=True)
def _gene_kernel(dataset: Dataset, sigma: float) -> np.ndarray:
    return profile_kernel(gene_profiles(dataset), sigma)
