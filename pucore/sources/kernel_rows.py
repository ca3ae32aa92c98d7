"""A weighted sum of views, made a few rows at a time."""

from collections.abc import Callable, Sequence
from typing import TypeVar

import numpy as np

from pucore.parallel import blocks, each, row_blocks
from pucore.sources.vectors import View

T = TypeVar("T")

ROWS_AT_ONCE, _CELLS_IN_CACHE = 128, 160_000
_STEP = "Comparing genes"


class KernelRows:
    """This is the kernel of all genes by those in `columns`. Its weights should add up to 1."""

    def __init__(self, views: Sequence[View], weights: np.ndarray, columns: np.ndarray) -> None:
        self._panels = [view.against(columns) for view in views]
        self._weights = weights.tolist()
        self._own = np.full(views[0].vectors.shape[0], -1)
        self._own[columns] = np.arange(len(columns))
        self.shape = len(self._own), len(columns)

    def __getitem__(self, genes: slice | np.ndarray) -> np.ndarray:
        own = self._own[genes]
        rows = np.zeros((len(own), self.shape[1]), np.float32)
        for panel, weight in zip(self._panels, self._weights, strict=True):
            cosines = panel.cosines(genes)
            for strip in row_blocks(len(rows), self.shape[1], _CELLS_IN_CACHE):
                rows[strip] += panel.view.similarity(cosines[strip], weight)
        rows[own >= 0, own[own >= 0]] = 1
        return rows

    def whole(self, genes: np.ndarray | None = None) -> np.ndarray:
        """Return the kernel's rows for these genes, or for all."""
        rows = np.arange(self.shape[0]) if genes is None else genes
        kernel = np.empty((len(rows), self.shape[1]), np.float32)
        parts = blocks(len(rows), ROWS_AT_ONCE)
        each(lambda block: np.copyto(kernel[block], self[rows[block]]), parts, _STEP)
        return kernel

    def map(self, work: Callable[[np.ndarray], T]) -> list[T]:
        """Return the answer of `work` for each block of the kernel's rows, in order."""
        parts = blocks(self.shape[0], 4 * ROWS_AT_ONCE)
        return each(lambda block: work(self[block]), parts, "Scoring every gene")
