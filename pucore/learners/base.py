"""What all PU learners share: the scikit-learn interface and input checks."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import check_array
from sklearn.utils.validation import check_is_fitted

from pucore.errors import InputError
from pucore.learners.ensemble import Ensemble
from pucore.learners.machine import Machine
from pucore.learners.problem import Problem, drawn_seed
from pucore.learners.trace import Round, Trace
from pucore.memo import Memo

KERNELS = ("linear", "rbf", "precomputed")
#: What a parameter of this name must be, in whichever learner has it.
_RANGES: dict[str, tuple[str, Callable[[float], bool]]] = {
    **dict.fromkeys(("C", "gamma", "round_C", "round_gamma", "m"), ("above 0", lambda v: v > 0)),
    **dict.fromkeys(("enlarge", "stop_ratio"), ("0 or more", lambda v: v >= 0)),
    "k": ("1 or more", lambda v: v >= 1),
    "one_class_share": ("between 0 and 1", lambda v: 0 < v < 1),
}


class PULearner(ClassifierMixin, BaseEstimator, ABC):
    """A classifier learned from labelled positives (s = 1) and unlabeled rows (s = 0).

    With `kernel="precomputed"`, X is a square kernel matrix. Otherwise it holds features, which
    are centred and scaled as a whole to a mean squared length of 1, so that C and gamma mean the
    same on any data.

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
        s: ArrayLike,
        *,
        groups: ArrayLike | None = None,
        train: ArrayLike | None = None,
        stages: tuple[Memo, str] | None = None,
    ) -> Self:
        """Learn from `s`, which is 1 for a labelled positive and 0 for an unlabeled row.

        Rows with the same value in `groups` stay together in every inner split. Rows outside the
        mask `train` are only scored. `stages`, a store and a key that identifies X, lets fits
        with other parameters reuse the steps that they have in common.
        """
        for name, (allowed, holds) in _RANGES.items():
            if (value := getattr(self, name, None)) is not None and not holds(value):
                raise InputError(f"{name} must be {allowed}, not {value}.")
        gram = self._gram(X)
        labels = _one_per_row(s, "s", len(gram))
        if not np.isin(labels, (0, 1)).all():
            raise InputError("s must be 1 for labelled positives and 0 for unlabeled rows.")
        used = True if train is None else _one_per_row(train, "train", len(gram)).astype(bool)
        problem = Problem(
            gram=gram,
            positives=np.flatnonzero((labels == 1) & used),
            unlabeled=np.flatnonzero((labels == 0) & used),
            groups=None if groups is None else _numbered(_one_per_row(groups, "groups", len(gram))),
            seed=drawn_seed(self.random_state),
            stages=stages,
        )
        if not len(problem.positives) or len(problem.unlabeled) < 2:
            raise InputError("Learning needs at least one positive and two unlabeled examples.")
        self.classes_ = np.array([0, 1])
        self.notes_ = []
        self._learn(problem)
        return self

    def decision_function(self, X: ArrayLike, diagonal: ArrayLike | None = None) -> np.ndarray:
        """Scores of new rows; above 0 is a predicted positive.

        A precomputed X holds each new row's kernel values against the rows given to `fit`.
        `diagonal` holds its value with itself, and is needed only if that is not a constant.
        """
        scores = self.machine_.decide(*self.inner_products(X, diagonal))
        if np.isnan(scores).any():
            raise InputError("This kernel's diagonal is not constant, so pass `diagonal` too.")
        return scores

    def predict(self, X: ArrayLike) -> np.ndarray:
        return (self.decision_function(X) > 0).astype(int)

    def inner_products(
        self, X: ArrayLike, diagonal: ArrayLike | None = None
    ) -> tuple[np.ndarray, np.ndarray]:
        """New rows in the form that `Machine.decide` takes, to apply any round of the trace."""
        check_is_fitted(self, "trace_")
        rows = check_array(X, dtype=(np.float64, np.float32))
        if rows.shape[1] != self.n_features_in_:
            raise InputError(f"X has {rows.shape[1]} columns, not {self.n_features_in_} as in fit.")
        if self.kernel == "precomputed":
            lengths = self._diagonal if diagonal is None else diagonal
            return rows.T, np.broadcast_to(np.asarray(lengths, float), len(rows))
        scaled = (rows - self._centre) / self._scale
        return self._features @ scaled.T, (scaled**2).sum(axis=1)

    def _gram(self, X: ArrayLike) -> np.ndarray:
        if self.kernel not in KERNELS:
            raise InputError(f"kernel must be one of {', '.join(KERNELS)}, not {self.kernel!r}.")
        rows = check_array(X, dtype=(np.float64, np.float32))
        self.n_features_in_ = rows.shape[1]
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

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.pairwise = self.kernel == "precomputed"
        tags.classifier_tags.multi_class = False
        return tags


def _one_per_row(values: ArrayLike, name: str, count: int) -> np.ndarray:
    array = np.asarray(values)
    if array.shape != (count,):
        raise InputError(f"{name} needs one value for each of the {count} rows of X.")
    return array


def _numbered(groups: np.ndarray) -> np.ndarray:
    return np.unique(groups, return_inverse=True)[1]
