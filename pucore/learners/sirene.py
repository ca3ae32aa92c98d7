"""SIRENE's learner: an SVM whose negatives are never the rows it scores."""

from pucore.learners.base import PULearner
from pucore.learners.ensemble import all_but_one_part, train_ensemble
from pucore.learners.problem import Problem

PARTS = 3


class Sirene(PULearner):
    """Split the unlabeled in three, and score each third by an SVM trained against the other two.

    Mordelet and Vert 2008, "SIRENE: supervised inference of regulatory networks". All three SVMs
    learn from all positives. New rows get their mean.
    """

    def __init__(
        self,
        *,
        C: float = 1000.0,
        gamma: float = 1.0,
        kernel: str = "rbf",
        random_state: int | None = None,
    ) -> None:
        self.C = C
        self.gamma = gamma
        self.kernel = kernel
        self.random_state = random_state

    def _learn(self, problem: Problem) -> None:
        parts = all_but_one_part(problem, PARTS)
        ensemble = train_ensemble(problem, parts, "Part", self.C, self._rbf(self.gamma))
        self._keep_ensemble(
            problem,
            ensemble,
            f"The unlabeled were split in {len(parts)} parts. Each was scored by the SVM that took "
            "the others as its negatives.",
        )
