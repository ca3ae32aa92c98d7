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

    This follows Mordelet and Vert 2014, "A bagging SVM to learn from positive and unlabeled
    examples". The positives and the bag weigh the same in each SVM.

    Parameters
    ----------
    bags : int, default 30
        This many SVMs are averaged.
    bag_size : float, default 3
        A bag holds about this many rows for each positive, in whole groups, and at most half of
        the groups.
    C : float, default 1
        This is the cost of a training error in each SVM.
    gamma : float, default 1
        This is how fast similarity fades with distance, and is used only with `kernel="rbf"`.
    kernel : {"linear", "rbf", "precomputed"}, default "linear"
        With "precomputed", X is a square kernel matrix. Otherwise it holds features.
    random_state : int or RandomState, optional
        This fixes every random choice.

    Attributes
    ----------
    scores_, negatives_, trace_, notes_
        Every learner has these after `fit`, as `pucore.learners.base.PULearner` describes.

    Examples
    --------
    >>> X = [[x] for x in [*range(12), *range(100, 160)]]
    >>> y = [1] * 10 + [0] * 62
    >>> model = pucore.Bagging(random_state=0).fit(X, y)
    >>> near, far = model.decision_function([[5], [130]])
    >>> bool(near > far)
    True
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

    This follows Mordelet and Vert 2008, "SIRENE: supervised inference of regulatory networks".
    All three SVMs learn from all positives. New rows get their mean.

    Parameters
    ----------
    C : float, default 1000
        This is the cost of a training error in each SVM.
    gamma : float, default 1
        This is how fast similarity fades with distance, and is used only with `kernel="rbf"`.
    kernel : {"linear", "rbf", "precomputed"}, default "rbf"
        With "precomputed", X is a square kernel matrix. Otherwise it holds features.
    random_state : int or RandomState, optional
        This fixes every random choice.

    Attributes
    ----------
    scores_, negatives_, trace_, notes_
        Every learner has these after `fit`, as `pucore.learners.base.PULearner` describes.

    Examples
    --------
    >>> X = [[x] for x in [*range(12), *range(100, 160)]]
    >>> y = [1] * 10 + [0] * 62
    >>> model = pucore.Sirene(random_state=0).fit(X, y)
    >>> near, far = model.decision_function([[5], [130]])
    >>> bool(near > far)
    True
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
