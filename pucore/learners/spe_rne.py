"""SPE-RNE: synthetic positive examples and representative negative examples."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import product
from typing import NamedTuple

import numpy as np
from sklearn.utils import Tags

from pucore import progress
from pucore.learners.base import PULearner
from pucore.learners.problem import Problem
from pucore.learners.svm.iteration import iterate, trained
from pucore.learners.svm.machine import FINE_TOLERANCE, solve, training_points
from pucore.learners.svm.one_class import one_class_start
from pucore.learners.svm.space import Space, enlarge, enlarging_times
from pucore.learners.trace import Round, Trace
from pucore.learners.validation import average_precision, f1
from pucore.parallel import on_idle_cores, serial_blas

C_GRID = (3.0, 30.0, 300.0)
GAMMA_GRID = (0.03125, 0.125, 0.5)
#: Of the search over these grids.
FOLDS = 3
#: Rounding alone moves a cell's average precision by less than this.
SAME_AP = 1e-3
#: One fold in this many is held back to choose the round.
VALIDATION_FOLDS = 10


@dataclass(frozen=True, eq=False)
class Grid:
    """Cross-validated F1 and AP, with a row for each gamma and a column for each C."""

    gammas: tuple[float, ...]
    Cs: tuple[float, ...]
    f1: np.ndarray
    ap: np.ndarray

    @property
    def best(self) -> tuple[float, float]:
        """C and gamma with the best F1, then the best AP, then the smoothest model."""
        ap = np.where(self.f1 == self.f1.max(), self.ap, -1)
        row, column = np.argwhere(ap > ap.max() - SAME_AP)[0]
        return self.Cs[column], self.gammas[row]


class _Fold(NamedTuple):
    #: Squared distances from the training points to themselves, and to the tested ones.
    among: np.ndarray
    across: np.ndarray
    is_positive: np.ndarray
    truth: np.ndarray


def search(
    problem: Problem,
    negatives: np.ndarray,
    times: int,
    k: int,
    Cs: Sequence[float],
    gammas: Sequence[float],
) -> Grid | None:
    """Score each pair on pooled held-out folds; None if no fold can be both trained and tested.

    Folds hold real rows only, and each training part is enlarged by itself. All held-out
    unlabeled rows count, not just the chosen negatives, so F1 sees the true imbalance.
    """
    folds = [
        (fold, training, np.intersect1d(negatives, training.unlabeled), held_out)
        for fold, (training, held_out) in enumerate(problem.folds(FOLDS, "grid folds"))
    ]
    folds = [parts for parts in folds if len(parts[1].positives) and len(parts[2])]
    if not any(len(held_out.positives) for *_, held_out in folds):
        return None

    def prepared(parts: tuple[int, Problem, np.ndarray, Problem]) -> _Fold:
        fold, training, training_negatives, held_out = parts
        rng = problem.rng(f"grid fold {fold}")
        space = Space(problem.gram, enlarge(problem.gram, training.positives, times, k, rng))
        tested = np.union1d(held_out.positives, held_out.unlabeled)
        points, is_positive = training_points(space, training.positives, training_negatives)
        among, across = (space.squared_distances(points, other) for other in (points, tested))
        return _Fold(among, across, is_positive, np.isin(tested, held_out.positives))

    progress.report("Searching for C and gamma")
    tests = on_idle_cores(prepared, folds)
    cells = list(product(tests, gammas))
    decisions = on_idle_cores(lambda cell: _decisions(cell[0], cell[1], Cs), cells)
    truth = np.concatenate([test.truth for test in tests])
    pooled = [np.hstack(decisions[at :: len(gammas)]) for at in range(len(gammas))]
    return Grid(
        tuple(gammas),
        tuple(Cs),
        f1=np.array([[f1(truth, cell > 0) for cell in row] for row in pooled]),
        ap=np.array([[average_precision(truth, cell) for cell in row] for row in pooled]),
    )


def _decisions(fold: _Fold, gamma: float, Cs: Sequence[float]) -> np.ndarray:
    """A row for each C."""
    decisions = []
    among, across = np.exp(-gamma * fold.among).astype(np.float64), np.exp(-gamma * fold.across)
    at_bound = True
    for C in Cs:
        # Once no weight reaches C, a larger C has the same solution.
        if at_bound:
            weights, intercept = solve(among, fold.is_positive, C, tolerance=FINE_TOLERANCE)
            at_bound = bool(np.abs(weights).max() >= C * (1 - 1e-9))
            decision = weights.astype(across.dtype) @ across + intercept
        decisions.append(decision)
    return np.array(decisions)


@dataclass(kw_only=True, eq=False, repr=False)
class SpeRne(PULearner):
    """Enlarge the positives, find representative negatives, then train an RBF SVM.

    This follows Chen et al. 2010, "Predicting gene function using few positive examples and
    unlabeled ones". Unlike in the paper, validation rows are held back before the positives are
    enlarged.

    Parameters
    ----------
    enlarge : int, optional
        This many synthetic points are made for each positive. The default follows the paper's
        Table 7.
    k : int, default 10
        A synthetic point lies between a positive and one of its k nearest positives.
    m : float, default 3
        A round takes at most m new negatives for each positive, synthetic ones included.
    stop_ratio : float, default 4
        The rounds stop once fewer than this many unlabeled rows are left for each positive.
    one_class_share : float, default 0.1
        This share of the unlabeled rows become the first negatives.
    C, gamma : float, optional
        These are the final SVM's cost of a training error, and how fast its similarity fades with
        distance. By default a grid is searched for each.
    round_C, round_gamma : float, default 10 and 1
        These are the same for each round's SVM, whose gamma is used only with `kernel="rbf"`.
    kernel : {"linear", "rbf", "precomputed"}, default "linear"
        With "precomputed", X is a square kernel matrix. Otherwise it holds features.
    random_state : int or RandomState, optional
        This fixes every random choice.

    Attributes
    ----------
    scores_, negatives_, trace_, notes_
        Every learner has these after `fit`, as `pucore.learners.base.PULearner` describes.
    enlarge_, C_, gamma_
        These are the values that were used.
    grid_ : Grid or None
        It holds the scores of the search, and is None if nothing was searched.

    Examples
    --------
    >>> X = [[x] for x in [*range(12), *range(100, 160)]]
    >>> y = [1] * 10 + [0] * 62
    >>> model = pucore.SpeRne(random_state=0).fit(X, y)
    >>> near, far = model.decision_function([[5], [130]])
    >>> bool(near > far)
    True
    """

    enlarge: int | None = None
    k: int = 10
    m: float = 3.0
    stop_ratio: float = 4.0
    one_class_share: float = 0.1
    C: float | None = None
    gamma: float | None = None
    round_C: float = 10.0
    round_gamma: float = 1.0
    kernel: str = "linear"
    random_state: int | None = None

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        # With as few unlabeled rows as positives, the rounds stop at the first negatives.
        tags.classifier_tags.poor_score = True
        return tags

    @serial_blas()
    def _learn(self, problem: Problem) -> None:
        count = len(problem.positives)
        self.enlarge_ = enlarging_times(count) if self.enlarge is None else self.enlarge
        self.trace_ = self._find_negatives(problem)
        self.negatives_ = self.trace_.rounds[self.trace_.chosen or 0].negatives

        self.grid_, self.C_, self.gamma_ = self._tune(problem)
        space = self._enlarged(problem, "final synthetic")
        self.machine_, self.scores_ = trained(problem, space, self.negatives_, self.C_, self.gamma_)

    def _enlarged(self, problem: Problem, purpose: str) -> Space:
        rng = problem.rng(purpose)
        return Space(
            problem.gram, enlarge(problem.gram, problem.positives, self.enlarge_, self.k, rng)
        )

    def _find_negatives(self, problem: Problem) -> Trace:
        training, validation = problem.folds(VALIDATION_FOLDS, "validation")[0]
        if not training.has_both:
            training, validation = problem, problem.only(np.zeros(len(problem.gram), bool))
            self.notes_.append(
                "No positive could be spared for validation: the last round is used."
            )
        others = len(training.positives) - 1
        if self.enlarge_ and self.k > others:
            self.notes_.append(
                f"k was capped at {others}, the number of other positives there are to train on."
            )

        space = self._enlarged(training, "synthetic")
        progress.report("Drawing the one-class boundary")
        start = one_class_start(training, space, self.one_class_share)
        rounds, reason = iterate(
            training,
            space,
            start.negatives,
            m=self.m,
            stop_ratio=self.stop_ratio,
            C=self.round_C,
            gamma=self._rbf(self.round_gamma),
        )
        best = len(rounds) - 1
        if len(validation.positives):
            rounds = [_validated(one, validation) for one in rounds]
            merits = [(one.validation_f1, one.validation_ap, at) for at, one in enumerate(rounds)]
            # On a full tie the later round wins: its negatives are the more representative.
            best = max(merits)[-1]
        return Trace(
            (start, *rounds),
            1 + best,
            reason,
            training.positives,
            training.unlabeled,
            space.synthetic,
        )

    def _tune(self, problem: Problem) -> tuple[Grid | None, float, float]:
        Cs = C_GRID if self.C is None else (self.C,)
        gammas = GAMMA_GRID if self.gamma is None else (self.gamma,)
        if len(Cs) == len(gammas) == 1:
            return None, Cs[0], gammas[0]
        choices = (self.negatives_, self.enlarge_, self.k if self.enlarge_ else 0, Cs, gammas)
        grid = problem.step(
            ("grid", problem.positives, problem.unlabeled, problem.groups, problem.seed, *choices),
            lambda: search(problem, *choices),
        )
        if grid is None:
            self.notes_.append(
                "Too few positives to search for C and gamma: middle values are used."
            )
            return None, Cs[len(Cs) // 2], gammas[len(gammas) // 2]
        return grid, *grid.best


def _validated(one: Round, validation: Problem) -> Round:
    decision = one.decision[np.concatenate([validation.positives, validation.unlabeled])]
    truth = np.arange(len(decision)) < len(validation.positives)
    return replace(
        one, validation_f1=f1(truth, decision > 0), validation_ap=average_precision(truth, decision)
    )
