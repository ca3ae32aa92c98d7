"""The published learners on a large genome, whose kernel is too large to hold.

They learn from a sample of the genes, and the rest are scored as new examples.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from pucore.cache.decorator import cached
from pucore.datasets.dataset import Dataset
from pucore.learners.svm.machine import Machine
from pucore.parallel import serial_blas
from pucore.regulation.profiles import gene_profiles, profile_view
from pucore.sources.kernel_rows import KernelRows
from pucore.sources.registry import chosen_sources, views_of
from pucore.sources.vectors import prior_weights
from pucore.tasks.method import Settings
from pucore.tasks.task import Task

MOST_UNLABELED, MOST_KNOWN = 3000, 2000


class Sample(NamedTuple):
    """Some of a dataset's genes, and what they are compared by."""

    dataset: Dataset
    rows: np.ndarray
    weights: dict[str, float]
    #: For a method on expression alone, the width of its kernel.
    sigma: float | None

    def kernel(self) -> np.ndarray:
        return _kernel(self)

    def against(self, places: np.ndarray | slice = slice(None)) -> KernelRows:
        """All genes by those at these `places` of the sample."""
        if self.sigma is not None:
            view = profile_view(self.dataset, self.sigma)
            return KernelRows([view], np.ones(1), self.rows[places])
        views, shares = [], []
        for source in chosen_sources(self.dataset, self.weights):
            views += (own := views_of(self.dataset, [source.name]))
            shares += list(self.weights[source.name] * prior_weights(own))
        return KernelRows(views, np.array(shares) / sum(shares), self.rows[places])

    @serial_blas()
    def decisions(self, machines: Sequence[Machine]) -> np.ndarray:
        """For all genes, a row from each machine that was trained on the sample."""
        used = np.unique(np.concatenate([machine.mixtures.indices for machine in machines]))
        lean = [replace(machine, mixtures=machine.mixtures[:, used]) for machine in machines]

        def decided(rows: np.ndarray) -> np.ndarray:
            inner = np.ascontiguousarray(rows.T)
            return np.array([machine.decide(inner, np.ones(len(rows))) for machine in lean])

        return np.hstack(self.against(used).map(decided))

    def note(self, task: Task, title: str) -> str:
        known, unlabeled = task.positive.sum(), task.unlabeled.sum()
        drawn = int(task.positive[self.rows].sum())
        some = f"{drawn:,} of the {known:,}" if drawn < known else f"all {known:,}"
        kernels = " It compared them by Auto's kernels." if self.sigma is None else ""
        return (
            f"In so large a genome, {title} learned from {some} known genes and a random "
            f"{len(self.rows) - drawn:,} of the {unlabeled:,} unlabeled ones, and then scored "
            f"every gene.{kernels}"
        )


def training_genes(task: Task, settings: Settings) -> np.ndarray:
    train = task.positive | task.unlabeled
    if settings.method.expression_only:
        # A gene without a profile is scored, but would teach nothing as a negative.
        train &= task.positive | gene_profiles(task.dataset).any(axis=1)
    return train


def sample_of(task: Task, settings: Settings) -> Sample | None:
    """None where the genome is small enough to learn from whole."""
    if not task.dataset.is_large:
        return None
    order = np.random.default_rng(settings.seed).permutation(len(task.dataset))
    order = order[training_genes(task, settings)[order]]
    known = task.positive[order]
    rows = np.union1d(order[known][:MOST_KNOWN], order[~known][:MOST_UNLABELED])
    sigma = settings.parameters["sigma"] if settings.method.kernel else None
    return Sample(task.dataset, rows, settings.source_weights(task), sigma)


@cached(keep=3)
@serial_blas()
def _kernel(sample: Sample) -> np.ndarray:
    return sample.against().whole(sample.rows)
