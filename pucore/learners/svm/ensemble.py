"""Several SVMs on parts of the data, so that no unlabeled row is scored by one that saw it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce

import numpy as np

from pucore import progress
from pucore.errors import InputError
from pucore.learners.problem import Problem
from pucore.learners.svm.machine import Machine, machine_of, train_on_many
from pucore.learners.svm.space import Space
from pucore.learners.trace import Round

#: The positives and the negatives that one member trains on.
TrainingSet = tuple[np.ndarray, np.ndarray]


@dataclass(frozen=True, eq=False)
class Ensemble:
    rounds: tuple[Round, ...]
    #: The mean of the members, for new rows.
    machine: Machine
    #: For each row, the mean of the members that left its group out, or else of all of them.
    scores: np.ndarray


def train_ensemble(
    problem: Problem,
    parts: Sequence[TrainingSet],
    title: str,
    C: float,
    gamma: float | None,
    balanced: bool = False,
) -> Ensemble:
    """One SVM for each part, as rounds called `title` 1, 2 and so on."""
    space, groups = Space(problem.gram), groups_of(problem)
    rounds: list[Round] = []
    unseen = []
    left = problem.unlabeled
    never_held_out = reduce(np.intersect1d, (positives for positives, _ in parts))
    for positives, negatives in parts:
        progress.report("Training", len(rounds), len(parts))
        machine, decision = train_on_many(space, positives, negatives, C, gamma, balanced=balanced)
        taken, left = np.intersect1d(left, negatives), np.setdiff1d(left, negatives)
        name = f"{title} {len(rounds) + 1}"
        rounds.append(Round(name, machine, decision, negatives, len(left), taken))
        seen = np.r_[negatives, np.setdiff1d(positives, never_held_out)]
        unseen.append(~np.isin(groups, groups[seen]))
    votes = np.array(unseen) | ~np.any(unseen, axis=0)
    scores = np.average([one.decision for one in rounds], axis=0, weights=votes)
    return Ensemble(tuple(rounds), _mean_machine(space, [one.machine for one in rounds]), scores)


def groups_of(problem: Problem) -> np.ndarray:
    """A group number for each row; without groups, each row is its own."""
    return np.arange(len(problem.gram)) if problem.groups is None else problem.groups


def shuffled_groups(problem: Problem, rows: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """For each of `rows`, its group's place in a random order of their groups."""
    numbers = np.unique(groups_of(problem)[rows], return_inverse=True)[1]
    return rng.permutation(numbers.max() + 1)[numbers]


def unlabeled_places(problem: Problem, rng: np.random.Generator) -> np.ndarray:
    """`shuffled_groups` of the unlabeled rows, which are about to be split."""
    places = shuffled_groups(problem, problem.unlabeled, rng)
    if not places.any():
        raise InputError("The unlabeled examples are all in one group, so they cannot be split.")
    return places


def all_but_one_part(problem: Problem, count: int) -> list[TrainingSet]:
    """Split the unlabeled in `count`, and pair all positives with all but one of the pieces."""
    piece = unlabeled_places(problem, problem.rng("parts")) % count
    return [(problem.positives, problem.unlabeled[piece != out]) for out in np.unique(piece)]


def _mean_machine(space: Space, machines: list[Machine]) -> Machine:
    return machine_of(
        space,
        np.concatenate([machine.support for machine in machines]),
        np.concatenate([machine.weights for machine in machines]) / len(machines),
        float(np.mean([machine.intercept for machine in machines])),
        machines[0].gamma,
    )
