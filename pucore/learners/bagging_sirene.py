"""Bagging and SIRENE: means of SVMs, each against a random part of the unlabeled."""

from dataclasses import dataclass

import numpy as np

from pucore.learners.base import PULearner
from pucore.learners.problem import Problem
from pucore.learners.svm.ensemble import (
    TrainingSet,
    all_but_one_part,
    train_ensemble,
    unlabeled_places,
)

SIRENE_PARTS = 3


@dataclass(kw_only=True, eq=False, repr=False)
class Bagging(PULearner):
    """Train against many random bags of unlabeled rows, and average the out-of-bag scores.

    Mordelet and Vert 2014, "A bagging SVM to learn from positive and unlabeled examples". Each of
    the `bags` holds about `bag_size` |P| rows, in whole groups, and at most half of the groups.
    Positives and bag weigh the same.
    """

    bags: int = 30
    bag_size: float = 3.0
    C: float = 1.0
    gamma: float = 1.0
    kernel: str = "linear"
    random_state: int | None = None

    def _learn(self, problem: Problem) -> None:
        gamma = self._rbf(self.gamma)
        ensemble = train_ensemble(problem, self._draw(problem), "Bag", self.C, gamma, balanced=True)
        self._keep_ensemble(
            problem,
            ensemble,
            f"{self.bags} SVMs were each trained against a random bag of the unlabeled. A score is "
            "the mean of those whose bag left it out.",
        )

    def _draw(self, problem: Problem) -> list[TrainingSet]:
        """Bags come in pairs from the two ends of one shuffle, so every row is out of some bag."""
        rng, size = problem.rng("bags"), self.bag_size * len(problem.positives)
        parts: list[TrainingSet] = []
        while len(parts) < self.bags:
            shuffled = unlabeled_places(problem, rng)
            for places in (shuffled, shuffled.max() - shuffled):
                rows_up_to = np.bincount(places).cumsum()
                group_count = min(int(np.searchsorted(rows_up_to, size)) + 1, len(rows_up_to) // 2)
                parts.append((problem.positives, problem.unlabeled[places < group_count]))
        return parts[: self.bags]


@dataclass(kw_only=True, eq=False, repr=False)
class Sirene(PULearner):
    """Split the unlabeled in three, and score each third by an SVM trained against the other two.

    Mordelet and Vert 2008, "SIRENE: supervised inference of regulatory networks". All three SVMs
    learn from all positives. New rows get their mean.
    """

    C: float = 1000.0
    gamma: float = 1.0
    kernel: str = "rbf"
    random_state: int | None = None

    def _learn(self, problem: Problem) -> None:
        parts = all_but_one_part(problem, SIRENE_PARTS)
        ensemble = train_ensemble(problem, parts, "Part", self.C, self._rbf(self.gamma))
        self._keep_ensemble(
            problem,
            ensemble,
            f"The unlabeled were split in {len(parts)} parts. Each was scored by the SVM that took "
            "the others as its negatives.",
        )
