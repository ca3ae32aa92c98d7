"""Growing the negatives round by round, with one SVM in each."""

import numpy as np

from pucore import progress
from pucore.learners.problem import Problem
from pucore.learners.svm.machine import FINE_TOLERANCE, Machine, train, train_on_many
from pucore.learners.svm.space import Space
from pucore.learners.trace import Round

MOST_ROUNDS = 30


def iterate(
    problem: Problem,
    space: Space,
    negatives: np.ndarray,
    *,
    m: float,
    stop_ratio: float,
    C: float,
    gamma: float | None,
) -> tuple[list[Round], str]:
    """The rounds that grow from the first `negatives`, and the reason they stopped.

    Each round trains an SVM. The next negatives are its negative support vectors and the at most
    `m` |P| unlabeled rows that it finds most negative. |P| counts the synthetic points too.
    """
    positive_count = len(problem.positives) + len(space.synthetic)
    most_taken = max(1, int(m * positive_count))
    unlabeled = np.setdiff1d(problem.unlabeled, negatives)
    rounds: list[Round] = []
    while True:
        total = len(problem.unlabeled)
        progress.report("Choosing negatives", total - len(unlabeled), total)
        machine, decision = trained(problem, space, negatives, C, gamma)
        lowest = unlabeled[np.argsort(decision[unlabeled], kind="stable")[:most_taken]]
        taken = np.sort(lowest[decision[lowest] < 0])
        unlabeled = np.setdiff1d(unlabeled, taken, assume_unique=True)
        title = f"Round {len(rounds) + 1}"
        rounds.append(Round(title, machine, decision, negatives, len(unlabeled), taken))
        if len(unlabeled) < stop_ratio * positive_count or not len(unlabeled):
            return rounds, (
                f"It stopped with {len(unlabeled):,} unlabeled left, under the stopping ratio of "
                f"{stop_ratio:g} times the {positive_count:,} positives."
            )
        if not len(taken):
            return rounds, "It stopped because the last round found no further negative."
        negatives = np.union1d(machine.support[machine.weights < 0], taken)


def trained(
    problem: Problem, space: Space, negatives: np.ndarray, C: float, gamma: float | None
) -> tuple[Machine, np.ndarray]:
    """An SVM and its decision for every row, reused if this very one was trained before."""
    if gamma is None and len(space.synthetic):
        # A point between two positives that keep a flat margin keeps it too, and has no weight.
        machine, decision = trained(problem, Space(space.gram), negatives, C, gamma)
        if space.synthetic.mix(decision).min() > 1 - 10 * FINE_TOLERANCE:
            return machine, decision

    def compute() -> tuple[Machine, np.ndarray]:
        machine = train(space, problem.positives, negatives, C, gamma, tolerance=FINE_TOLERANCE)
        decision = machine.decide_all(space)
        decision.flags.writeable = False
        return machine, decision

    return problem.step(("svm", space.key, problem.positives, negatives, C, gamma), compute)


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
