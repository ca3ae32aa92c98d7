"""The two steps that Spy and PEBL share: a rough first ranking, then SVMs until nothing moves."""

from dataclasses import replace

import numpy as np

from pucore import progress
from pucore.learners.machine import Machine, machine_of
from pucore.learners.problem import Problem
from pucore.learners.space import Space
from pucore.learners.trace import Round
from pucore.learners.working_set import train_on_many

MOST_ROUNDS = 30


def nearer_mean(
    space: Space, positives: np.ndarray, others: np.ndarray, gamma: float | None
) -> Machine:
    """A row's mean similarity to `positives` minus that to `others` (Rocchio's classifier).

    It stands in for the papers' weak text classifiers, which count words and cannot use a kernel.
    """
    sizes = [len(positives), len(others)]
    weights = np.repeat([1 / sizes[0], -1 / sizes[1]], sizes)
    return machine_of(space, np.r_[positives, others], weights, 0.0, gamma)


def starting_round(
    title: str, problem: Problem, machine: Machine, ranking: np.ndarray, cut: float
) -> Round:
    """Take the unlabeled rows below `cut` as negatives, or the lowest if there is none."""
    values = ranking[problem.unlabeled]
    negatives = problem.unlabeled[(values < cut) | (values == values.min())]
    left = len(problem.unlabeled) - len(negatives)
    return Round(title, replace(machine, intercept=-cut), ranking - cut, negatives, left, negatives)


def converge(
    problem: Problem, space: Space, negatives: np.ndarray, C: float, gamma: float | None
) -> tuple[list[Round], str]:
    """Rounds that each add to the negatives every unlabeled row that their SVM rejects."""
    rounds: list[Round] = []
    unlabeled = np.setdiff1d(problem.unlabeled, negatives)
    last = None
    while len(rounds) < MOST_ROUNDS:
        progress.report("Choosing negatives", len(negatives), len(problem.unlabeled))
        last = train_on_many(space, problem.positives, negatives, C, gamma, start=last)
        machine, decision = last
        rejected = decision[unlabeled] < 0
        taken, unlabeled = unlabeled[rejected], unlabeled[~rejected]
        title = f"Round {len(rounds) + 1}"
        rounds.append(Round(title, machine, decision, negatives, len(unlabeled), taken))
        if not len(taken):
            return rounds, "It stopped because the last round found no further negative."
        negatives = np.union1d(negatives, taken)
    return rounds, f"It stopped at the limit of {MOST_ROUNDS} rounds."
