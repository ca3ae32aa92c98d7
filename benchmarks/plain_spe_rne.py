"""SPE-RNE transcribed plainly in scikit-learn: the speed baseline, and the tests' oracle.

It borrows only the product's random draws, so that both must reach the same negatives.
"""

from itertools import product

import numpy as np
from sklearn.metrics import average_precision_score, f1_score
from sklearn.svm import SVC, OneClassSVM

from pucore.learners.problem import Problem
from pucore.learners.spe_rne import C_GRID, FOLDS, GAMMA_GRID, SAME_AP, VALIDATION_FOLDS
from pucore.learners.svm.machine import FINE_TOLERANCE
from pucore.learners.svm.space import enlarge


def plain_spe_rne(
    problem: Problem, times: int, k: int, m: float, stop_ratio: float
) -> tuple[np.ndarray, np.ndarray]:
    """The chosen negatives, and every gene's score."""
    negatives = _negatives(problem, times, k, m, stop_ratio)
    C, gamma = _grid_search(problem, negatives, times, k)
    kernel, positives = _enlarged(problem, times, k, "final synthetic")
    genes = np.arange(len(problem.gram))
    return negatives, _svm(_rbf(kernel, gamma), positives, negatives, C, genes)[0]


def _enlarged(problem: Problem, times: int, k: int, draw: str) -> tuple[np.ndarray, np.ndarray]:
    made = enlarge(problem.gram, problem.positives, times, k, problem.rng(draw))
    kernel, share = problem.gram.astype(float), made.share[:, None]
    rows = share * kernel[made.first] + (1 - share) * kernel[made.second]
    corner = share * rows.T[made.first] + (1 - share) * rows.T[made.second]
    positives = np.r_[problem.positives, len(kernel) + np.arange(len(made))]
    return np.block([[kernel, rows.T], [rows, corner]]), positives


def _rbf(kernel: np.ndarray, gamma: float) -> np.ndarray:
    lengths = kernel.diagonal()
    return np.exp(-gamma * (lengths[:, None] + lengths[None, :] - 2 * kernel))


def _svm(
    kernel: np.ndarray, positives: np.ndarray, negatives: np.ndarray, C: float, scored: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The decision for `scored`, and the support vectors."""
    used = np.union1d(positives, negatives)
    svm = SVC(C=C, kernel="precomputed", tol=FINE_TOLERANCE)
    svm.fit(kernel[np.ix_(used, used)], np.isin(used, positives))
    return svm.decision_function(kernel[np.ix_(scored, used)]), used[svm.support_]


def _merit(truth: np.ndarray, decision: np.ndarray) -> tuple[float, float]:
    return f1_score(truth, decision > 0), round(average_precision_score(truth, decision), 12)


def _negatives(problem: Problem, times: int, k: int, m: float, stop_ratio: float) -> np.ndarray:
    training, validation = problem.folds(VALIDATION_FOLDS, "validation")[0]
    kernel, positives = _enlarged(training, times, k, "synthetic")

    used = np.union1d(positives, training.unlabeled)
    local = _rbf(kernel[np.ix_(used, used)], 1.0)
    one_class = OneClassSVM(kernel="precomputed", nu=0.1, tol=FINE_TOLERANCE).fit(local)
    weight = np.bincount(one_class.support_, one_class.dual_coef_[0], len(used))
    side = np.select([weight >= 1, weight == 0], [-1, 1], 0)
    decision = side * np.abs(one_class.decision_function(local))
    shuffled = problem.rng("one-class").permutation(training.unlabeled)
    ranked = shuffled[np.argsort(decision[np.searchsorted(used, shuffled)], kind="stable")]
    negatives, unlabeled = np.split(ranked, [round(0.1 * len(ranked))])

    tested = np.union1d(validation.positives, validation.unlabeled)
    rounds: list[tuple[tuple[float, float], int, np.ndarray]] = []
    while True:
        decision, support = _svm(kernel, positives, negatives, 10, np.arange(len(problem.gram)))
        merit = _merit(np.isin(tested, validation.positives), decision[tested])
        rounds.append((merit, len(rounds), np.sort(negatives)))
        lowest = unlabeled[np.argsort(decision[unlabeled])][: int(m * len(positives))]
        taken = lowest[decision[lowest] < 0]
        unlabeled = np.setdiff1d(unlabeled, taken)
        if len(unlabeled) < max(1, stop_ratio * len(positives)) or not len(taken):
            return max(rounds)[-1]
        negatives = np.union1d(np.intersect1d(support, negatives), taken)


def _grid_search(
    problem: Problem, negatives: np.ndarray, times: int, k: int
) -> tuple[float, float]:
    truth: list[bool] = []
    pooled: dict[tuple[float, float], list[float]] = {
        (C, gamma): [] for gamma, C in product(GAMMA_GRID, C_GRID)
    }
    for fold, (training, held_out) in enumerate(problem.folds(FOLDS, "grid folds")):
        kernel, positives = _enlarged(training, times, k, f"grid fold {fold}")
        tested = np.union1d(held_out.positives, held_out.unlabeled)
        truth.extend(np.isin(tested, held_out.positives))
        parts = positives, np.intersect1d(negatives, training.unlabeled), tested
        needed = np.unique(np.concatenate(parts))
        positives, against, tested = (np.searchsorted(needed, part) for part in parts)
        for gamma in GAMMA_GRID:
            local = _rbf(kernel[np.ix_(needed, needed)], gamma)
            for C in C_GRID:
                pooled[C, gamma].extend(_svm(local, positives, against, C, tested)[0])
    merits = {pair: _merit(np.array(truth), np.array(scores)) for pair, scores in pooled.items()}
    best_f1, best_ap = max(merits.values())
    return next(
        pair for pair, (f1, ap) in merits.items() if f1 == best_f1 and ap > best_ap - SAME_AP
    )
