"""What a learner did on its way to the answer, and the plane that best shows it."""

from dataclasses import dataclass, field
from math import isnan, nan

import numpy as np

from pucore.learners.svm.machine import Machine
from pucore.learners.svm.space import NO_SYNTHETIC, Synthetic

#: Small, so that the positives' direction only supplies an axis that the hyperplanes lack.
_FALLBACK_WEIGHT = 0.02


def _no_rows() -> np.ndarray:
    return np.zeros(0, int)


@dataclass(frozen=True, eq=False)
class Round:
    title: str
    machine: Machine
    #: The machine's value for every row.
    decision: np.ndarray
    #: The rows it was trained against; for a starting step, the rows it picked.
    negatives: np.ndarray
    #: Unlabeled rows not yet taken as negatives when the round ended.
    unlabeled_left: int
    #: The rows that left the unlabeled set in this round.
    taken: np.ndarray = field(default_factory=_no_rows)
    validation_f1: float = nan
    validation_ap: float = nan

    @property
    def support(self) -> np.ndarray:
        """The real rows among the support vectors."""
        return self.machine.support[self.machine.support < len(self.decision)]


@dataclass(frozen=True, eq=False)
class Trace:
    rounds: tuple[Round, ...]
    #: The round that the answer comes from; None if it averages them all.
    chosen: int | None
    #: One plain sentence.
    stop_reason: str
    #: The rows that the rounds learned from.
    positives: np.ndarray
    unlabeled: np.ndarray
    synthetic: Synthetic = NO_SYNTHETIC

    @property
    def validated(self) -> bool:
        return not all(isnan(one.validation_f1) for one in self.rounds)


def plane_coordinates(trace: Trace, gram: np.ndarray) -> np.ndarray:
    """Every row's position, n by 2, on the orthonormal plane nearest to the rounds' unit normals.

    A linear machine's decision already is each row's product with its normal, so this needs no
    pass over the kernel.
    """
    linear = [one for one in trace.rounds if one.machine.gamma is None]
    weights = [one.machine.weights @ one.machine.mixtures for one in linear]
    products = [one.decision - one.machine.intercept for one in linear]
    for rows in (trace.positives, trace.rounds[-1].negatives):
        weights.append(np.bincount(rows, minlength=len(gram)) / max(len(rows), 1))
        products.append(gram[rows].sum(axis=0, dtype=np.float64) / max(len(rows), 1))

    among = np.array(products) @ np.array(weights).T
    importance = np.array([1.0] * len(linear) + [_FALLBACK_WEIGHT, _FALLBACK_WEIGHT**2])
    scale = importance / np.sqrt(among.diagonal().clip(min=1e-12))
    values, vectors = np.linalg.eigh(among * scale * scale[:, None])
    axes = vectors[:, :-3:-1] * scale[:, None] / np.sqrt(values[:-3:-1].clip(min=1e-15))
    coordinates = np.array(products).T @ axes
    # Positives to the upper right, whatever signs the eigenvectors came with.
    return coordinates * np.where(coordinates[trace.positives].mean(axis=0) < 0, -1, 1)


def slice_line(machine: Machine, coordinates: np.ndarray, ys: np.ndarray) -> np.ndarray:
    """Where a linear machine's hyperplane cuts the plane: a point at each height of `ys`."""
    along_x, along_y = machine.weights @ (machine.mixtures @ coordinates)
    return np.column_stack([-(machine.intercept + along_y * ys) / (along_x or np.nan), ys])
