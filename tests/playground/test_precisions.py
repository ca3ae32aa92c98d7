from dataclasses import replace

import numpy as np
import pytest
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.svm import SVC

from pucore.learners.problem import Problem, drawn_seed
from pucore.playground.lessons import LESSONS
from pucore.playground.points import simulate
from pucore.playground.precisions import held_out_and_candidates, two_precisions
from pucore.playground.setup import Setup

SETUPS = [part.setup for part in LESSONS["6"].parts]


def scikit_learn_scores(setup):
    """Cross-validated scores, with nothing of pucore's but the points and their folds."""
    points = simulate(setup)
    rows = np.flatnonzero(points.labelled), np.flatnonzero(~points.labelled)
    problem = Problem(np.eye(len(points)), *rows, None, drawn_seed(setup.seed))
    fold_of = np.full(len(points), -1)
    for fold, (_, held_out) in enumerate(problem.folds(5, "calibration")):
        fold_of[np.r_[held_out.positives, held_out.unlabeled]] = fold
    xy = (points.xy - points.xy.mean(axis=0)) / np.sqrt(points.xy.var(axis=0).sum())
    svm, split = SVC(kernel="linear", class_weight="balanced"), PredefinedSplit(fold_of)
    return cross_val_predict(svm, xy, points.labelled, cv=split, method="decision_function")


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("setup", SETUPS)
def test_both_precisions_agree_with_a_cross_validation_in_scikit_learn(setup, seed):
    setup = replace(setup, seed=seed)
    points = simulate(setup)
    ranked = sorted(zip(scikit_learn_scores(setup), points.labelled, points.truth, strict=True))
    came_back = [labelled for _, labelled, _ in ranked][-setup.top :]
    left_over = [truth for _, labelled, truth in ranked if not labelled][-setup.top :]
    test, table = held_out_and_candidates(setup)
    assert (test.precision, table.precision) == (np.mean(came_back), np.mean(left_over))


@pytest.mark.parametrize("seed", range(5))
def test_with_few_known_most_of_the_tests_misses_are_hidden_positives(seed):
    test, _ = two_precisions(replace(SETUPS[3], seed=seed))
    missed = test.points.hidden[test.misses]
    assert missed.mean() > 0.5
    assert f"{missed.sum()} hidden positives" in test.sentence


def test_with_every_positive_labelled_no_candidate_is_right():
    test, table = held_out_and_candidates(Setup(labelled=100))
    assert (test.precision, table.precision) == (1, 0)


def test_a_list_shorter_than_the_top_is_taken_whole():
    setup = Setup(size=100, top=50, label=frozenset(range(80)))
    points, (_, table) = simulate(setup), held_out_and_candidates(setup)
    assert len(table) == (~points.labelled).sum() < setup.top
    assert table.precision == points.truth[~points.labelled].mean()
