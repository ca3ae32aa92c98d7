"""PEBL: positive example based learning."""

import numpy as np

from pucore.learners.base import PULearner
from pucore.learners.convergence import converge, nearer_mean, starting_round
from pucore.learners.problem import Problem
from pucore.learners.space import Space


class Pebl(PULearner):
    """Map out the strong negatives, then add all that an SVM rejects until it rejects no more.

    Yu, Han and Chang 2002, "PEBL: positive example based learning for web page classification
    using SVM". The strong negatives are the `start_share` of the unlabeled that are least like
    the positives. The last SVM is the answer.
    """

    def __init__(
        self,
        *,
        start_share: float = 0.2,
        C: float = 10.0,
        gamma: float = 1.0,
        kernel: str = "linear",
        random_state: int | None = None,
    ) -> None:
        self.start_share = start_share
        self.C = C
        self.gamma = gamma
        self.kernel = kernel
        self.random_state = random_state

    def _learn(self, problem: Problem) -> None:
        space, gamma = Space(problem.gram), self._rbf(self.gamma)
        mapper = nearer_mean(space, problem.positives, problem.unlabeled, gamma)
        ranking = mapper.decide_all(space)
        cut = float(np.quantile(ranking[problem.unlabeled], self.start_share))
        start = starting_round("Mapping start", problem, mapper, ranking, cut)
        rounds, reason = converge(problem, space, start.negatives, self.C, gamma)
        self._keep_round(problem, (start, *rounds), len(rounds), reason)
