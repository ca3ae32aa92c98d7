"""Folds that never split a group, and the two measures that learners tune by."""

import numpy as np


def assign_folds(
    is_positive: np.ndarray, groups: np.ndarray | None, count: int, rng: np.random.Generator
) -> np.ndarray:
    """Return a fold below `count` for each row. Fold 0 always gets a positive, if there is one.

    scikit-learn's StratifiedGroupKFold loops over all groups in Python, which takes longer than
    the fits that the folds are for. Only the few groups with a positive need that care.
    """
    member_of = np.arange(len(is_positive)) if groups is None else groups
    member_of = np.unique(member_of, return_inverse=True)[1]
    positives_in = np.bincount(member_of, weights=is_positive)
    shuffled = rng.permutation(len(positives_in))
    fold_of_group = np.empty(len(shuffled), int)

    without = shuffled[positives_in[shuffled] == 0]
    fold_of_group[without] = np.arange(len(without)) % count
    loads = [0.0] * count
    for group in shuffled[positives_in[shuffled] > 0]:
        fold = fold_of_group[group] = loads.index(min(loads))
        loads[fold] += positives_in[group]
    return fold_of_group[member_of]


def f1(truth: np.ndarray, predicted: np.ndarray) -> float:
    """Return 2 TP / (2 TP + FP + FN), or 0 when nothing is true or predicted."""
    return float(2 * np.sum(truth & predicted) / max(truth.sum() + predicted.sum(), 1))


def average_precision(truth: np.ndarray, score: np.ndarray) -> float:
    """Return the mean, over the positives, of the precision among the rows that score as high.

    Equal to scikit-learn's, whose input checks cost more than a round of a small SVM.
    """
    positives = np.sort(score[truth])
    reached = len(score) - np.searchsorted(np.sort(score), positives)
    right = len(positives) - np.searchsorted(positives, positives)
    return float(np.mean(right / reached))


def best_cut(truth: np.ndarray, scores: np.ndarray) -> float:
    """Return the score at which F1 peaks. `truth` is a mask, or the chance of being positive."""
    order = np.argsort(-scores)
    found = np.cumsum(truth[order])
    return float(scores[order[np.argmax(found / (found[-1] + np.arange(1, len(found) + 1)))]])
