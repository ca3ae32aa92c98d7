"""What all PU learners share: the scikit-learn interface and input checks."""

import warnings
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from inspect import signature
from math import isfinite
from numbers import Integral, Real
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import sparse
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags
from sklearn.utils.multiclass import type_of_target
from sklearn.utils.validation import check_is_fitted, column_or_1d, validate_data

from pucore.errors import InputError
from pucore.learners.problem import KERNEL_KEY, Problem, drawn_seed
from pucore.learners.svm.ensemble import Ensemble
from pucore.learners.svm.machine import Machine
from pucore.learners.svm.space import LengthEstimate
from pucore.learners.trace import Round, Trace

KERNELS = ("linear", "rbf", "precomputed")
_TOO_FEW = "Learning needs at least one positive and two unlabeled examples."
#: What a parameter of this name must be, in whichever learner has it. A default of None is valid.
_VALID: dict[str, tuple[str, Any, Callable[[Any], bool]]] = {
    **dict.fromkeys(
        ("C", "gamma", "round_C", "round_gamma", "m", "bag_size"),
        ("a finite number above 0", Real, lambda v: v > 0 and isfinite(v)),
    ),
    **dict.fromkeys(
        ("one_class_share", "start_share", "spy_share"),
        ("above 0 and below 1", Real, lambda v: 0 < v < 1),
    ),
    "spy_noise": ("0 or more, and below 1", Real, lambda v: 0 <= v < 1),
    "stop_ratio": ("a number, 0 or more", Real, lambda v: v >= 0),
    "enlarge": ("a whole number, 0 or more", Integral, lambda v: v >= 0),
    "k": ("a whole number, 1 or more", Integral, lambda v: v >= 1),
    "bags": ("a whole number, 2 or more", Integral, lambda v: v >= 2),
    "kernel": (f"one of {', '.join(KERNELS)}", str, lambda v: v in KERNELS),
    "random_state": (
        "a RandomState or a whole number from 0 to 2**32 - 1",
        (Integral, np.random.RandomState),
        lambda v: not isinstance(v, Integral) or 0 <= int(v) < 2**32,
    ),
}


class PULearner(ClassifierMixin, BaseEstimator, ABC):
    """A classifier learned from labelled positives (y = 1) and unlabeled rows (y = 0).

    Any two labels will do. The greater, `classes_[1]`, marks the labelled positives. Unless that
    is 1 or True, `fit` warns: "unlabeled" is greater than "positive", and 2 than 1.

    With `kernel="precomputed"`, X is a square kernel matrix. Otherwise it holds features, which
    are centred and scaled as a whole to a mean squared length of 1, so that C and gamma mean the
    same on any data. A sparse X is made dense.

    After `fit`:

    - `scores_`: a score for every row of X, positive for a predicted positive
    - `negatives_`: the rows whose score comes from a model that took them as negatives
    - `trace_`: the rounds that led there
    - `notes_`: plain sentences on anything that had to be adjusted
    """

    kernel: str
    random_state: int | np.random.RandomState | None

    machine_: Machine
    scores_: np.ndarray
    negatives_: np.ndarray
    trace_: Trace
    notes_: list[str]

    @abstractmethod
    def _learn(self, problem: Problem) -> None:
        """Set `machine_`, `scores_`, `negatives_` and `trace_`."""

    def _keep_round(
        self, problem: Problem, rounds: Sequence[Round], chosen: int, reason: str
    ) -> None:
        kept = rounds[chosen]
        self.machine_, self.scores_, self.negatives_ = kept.machine, kept.decision, kept.negatives
        self.trace_ = Trace(tuple(rounds), chosen, reason, problem.positives, problem.unlabeled)

    def _keep_ensemble(self, problem: Problem, ensemble: Ensemble, summary: str) -> None:
        self.machine_, self.scores_ = ensemble.machine, ensemble.scores
        self.negatives_ = np.zeros(0, int)
        self.trace_ = Trace(ensemble.rounds, None, summary, problem.positives, problem.unlabeled)

    def fit(
        self,
        X: ArrayLike,
        y: ArrayLike,
        *,
        groups: ArrayLike | None = None,
        train: ArrayLike | None = None,
    ) -> Self:
        """Learn from `y`, which is 1 for a labelled positive and 0 for an unlabeled row.

        Rows with the same value in `groups` stay together in every inner split. Rows outside the
        mask `train` are only scored.
        """
        self._check_parameters()
        rows = self._rows(X, reset=True)
        self.classes_, labelled = _read_labels(y, len(rows))
        gram = self._gram(rows)
        used = True if train is None else _one_per_row(train, "train", len(gram)).astype(bool)
        problem = Problem(
            gram=gram,
            positives=np.flatnonzero(labelled & used),
            unlabeled=np.flatnonzero(~labelled & used),
            groups=None if groups is None else _numbered(_one_per_row(groups, "groups", len(gram))),
            seed=drawn_seed(self.random_state),
            kernel_key=KERNEL_KEY.get(),
        )
        if not len(problem.positives) or len(problem.unlabeled) < 2:
            raise InputError(_TOO_FEW)
        self.notes_ = []
        self._learn(problem)
        # Only an RBF machine reads lengths, so no other holds on to the kernel.
        uneven = self.kernel == "precomputed" and np.isnan(self._diagonal)
        self._lengths = LengthEstimate(gram) if uneven and self.machine_.gamma else None
        return self

    def decision_function(self, X: ArrayLike, diagonal: ArrayLike | None = None) -> np.ndarray:
        """Scores of new rows; above 0 is a predicted positive.

        A precomputed X holds each new row's kernel values against the rows given to `fit`.
        `diagonal` holds its value with itself, which only `SpeRne` reads. Left out, it is the
        training kernel's constant diagonal, or else estimated: see `LengthEstimate`.
        """
        products = self.inner_products(X, diagonal)
        return self.machine_.decide(*products)

    def predict(self, X: ArrayLike) -> np.ndarray:
        """`classes_[1]` for a predicted positive, and `classes_[0]` otherwise."""
        positive = self.decision_function(X) > 0
        return self.classes_[positive.astype(int)]

    def inner_products(
        self, X: ArrayLike, diagonal: ArrayLike | None = None
    ) -> tuple[np.ndarray, np.ndarray]:
        """New rows in the form that `Machine.decide` takes, to apply any round of the trace."""
        check_is_fitted(self)
        rows = self._rows(X, reset=False)
        if self.kernel != "precomputed":
            scaled = (rows - self._centre) / self._scale
            return self._features @ scaled.T, (scaled**2).sum(axis=1)
        if diagonal is None:
            lengths = self._lengths.of(rows) if self._lengths else self._diagonal
        else:
            lengths = np.asarray(diagonal, float)
            if lengths.shape not in ((), (1,), (len(rows),)) or not np.isfinite(lengths).all():
                raise InputError(f"diagonal needs a number for each of the {len(rows)} rows of X.")
        return rows.T, np.full(len(rows), lengths, float)

    def _check_parameters(self) -> None:
        for name, parameter in signature(type(self)).parameters.items():
            value = getattr(self, name, None)
            if name in _VALID and not (value is None and parameter.default is None):
                allowed, kind, holds = _VALID[name]
                if not (isinstance(value, kind) and holds(value)):
                    raise InputError(f"{name} must be {allowed}, not {value!r}.")

    def _rows(self, X: ArrayLike, reset: bool) -> np.ndarray:
        precisions = (np.float64, np.float32)
        rows = validate_data(self, X, reset=reset, accept_sparse="csr", dtype=precisions)
        # Centring fills a matrix anyway, and sparse sums would round unlike dense ones.
        return rows.toarray() if sparse.issparse(rows) else rows

    def _gram(self, rows: np.ndarray) -> np.ndarray:
        if self.kernel == "precomputed":
            if rows.shape[0] != rows.shape[1]:
                raise InputError(f"A precomputed kernel must be square, not {rows.shape}.")
            diagonal = rows.diagonal()
            self._diagonal = diagonal[0] if np.allclose(diagonal, diagonal[0]) else np.nan
            return rows
        self._centre = rows.mean(axis=0)
        self._scale = np.sqrt(rows.var(axis=0).sum()) or 1.0
        self._features = (rows - self._centre) / self._scale
        return self._features @ self._features.T

    def _rbf(self, gamma: float) -> float | None:
        """The gamma to train with: None, the kernel as it is, unless RBF was asked for."""
        return gamma if self.kernel == "rbf" else None

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "trace_")

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.pairwise = self.kernel == "precomputed"
        tags.input_tags.sparse = True
        tags.classifier_tags.multi_class = False
        return tags


def _read_labels(y: ArrayLike, count: int) -> tuple[np.ndarray, np.ndarray]:
    """The two classes in ascending order, and the mask of the rows that have the greater."""
    labels = _one_per_row(column_or_1d(y, warn=True), "y", count)
    if pd.isna(labels).any():
        raise InputError("y has missing values (NaN). Give unlabeled rows the label 0.")
    kind = type_of_target(labels, input_name="y", raise_unknown=True)
    if kind != "binary":
        raise InputError(
            f"Only binary classification is supported. y is {kind}, but must be 1 for labelled "
            "positives and 0 for unlabeled rows."
        )
    classes = np.unique(labels)
    if len(classes) < 2:
        raise InputError(f"y has only one class. {_TOO_FEW}")
    unlabeled, positive = classes.tolist()
    if positive != 1:
        warnings.warn(
            f"The greater label, {positive!r}, is read as labelled positive, and {unlabeled!r} as "
            "unlabeled. To choose for yourself, pass y == label.",
            stacklevel=3,
        )
    return classes, labels == classes[1]


def _one_per_row(values: ArrayLike, name: str, count: int) -> np.ndarray:
    array = np.asarray(values)
    if array.shape != (count,):
        raise InputError(f"{name} needs one value for each of the {count} rows of X.")
    return array


def _numbered(groups: np.ndarray) -> np.ndarray:
    return np.unique(groups, return_inverse=True)[1]
