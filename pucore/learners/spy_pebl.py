"""Spy and PEBL: a rough first ranking, then SVMs until nothing moves."""

from dataclasses import dataclass, replace

import numpy as np

from pucore.learners.base import PULearner
from pucore.learners.problem import Problem
from pucore.learners.svm.ensemble import shuffled_groups
from pucore.learners.svm.iteration import converge
from pucore.learners.svm.machine import Machine, machine_of
from pucore.learners.svm.space import Space
from pucore.learners.trace import Round

#: A last SVM that rejects more of the positives than this has gone too far.
MOST_REJECTED = 0.05


@dataclass(kw_only=True, eq=False, repr=False)
class Spy(PULearner):
    """Hide some positives among the unlabeled, and take what scores below them as negatives.

    This follows Liu et al. 2003, "Building text classifiers using positive and unlabeled
    examples". SVM rounds come after the Spy step, and either the first or the last SVM is kept.

    Parameters
    ----------
    spy_share : float, default 0.15
        This share of the positives become spies, in whole groups.
    spy_noise : float, default 0.15
        This share of the spies may fall below the threshold.
    C : float, default 10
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
    spies_ : ndarray of int
        These are the rows of the spies.

    Examples
    --------
    >>> X = [[x] for x in [*range(12), *range(100, 160)]]
    >>> y = [1] * 10 + [0] * 62
    >>> model = pucore.Spy(random_state=0).fit(X, y)
    >>> near, far = model.decision_function([[5], [130]])
    >>> bool(near > far)
    True
    """

    spy_share: float = 0.15
    spy_noise: float = 0.15
    C: float = 10.0
    gamma: float = 1.0
    kernel: str = "linear"
    random_state: int | None = None

    def _learn(self, problem: Problem) -> None:
        space, gamma = Space(problem.gram), self._rbf(self.gamma)
        self.spies_ = self._recruit(problem)
        start = self._below_spies(problem, space, gamma)
        rounds, reason = converge(problem, space, start.negatives, self.C, gamma)
        best = len(rounds) - 1
        rejected = np.mean(rounds[best].decision[problem.positives] < 0)
        if best and rejected > MOST_REJECTED:
            best = 0
            reason += f" The last SVM rejected {rejected:.0%} of the positives: the first is used."
        self._keep_round(problem, (start, *rounds), 1 + best, reason)

    def _recruit(self, problem: Problem) -> np.ndarray:
        """At least one group, but never the last."""
        places = shuffled_groups(problem, problem.positives, problem.rng("spies"))
        gaps = np.abs(np.bincount(places).cumsum() - self.spy_share * len(places))
        return problem.positives[places < min(gaps.argmin() + 1, places.max())]

    def _below_spies(self, problem: Problem, space: Space, gamma: float | None) -> Round:
        staying = np.setdiff1d(problem.positives, self.spies_)
        machine = nearer_mean(space, staying, np.union1d(problem.unlabeled, self.spies_), gamma)
        ranking = machine.decide_all(space)
        if len(self.spies_):
            cut = np.quantile(ranking[self.spies_], self.spy_noise, method="lower")
        else:
            cut = np.median(ranking[problem.unlabeled])
            self.notes_.append(
                "No positive could be spared as a spy: the lower half of the unlabeled were the "
                "first negatives."
            )
        return starting_round("Spy start", problem, machine, ranking, float(cut))


@dataclass(kw_only=True, eq=False, repr=False)
class Pebl(PULearner):
    """Map out the strong negatives, then add all that an SVM rejects until it rejects no more.

    This follows Yu, Han and Chang 2002, "PEBL: positive example based learning for web page
    classification using SVM". The last SVM is the answer.

    Parameters
    ----------
    start_share : float, default 0.2
        This share of the unlabeled rows, those least like the positives, are the strong negatives.
    C : float, default 10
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
    >>> model = pucore.Pebl(random_state=0).fit(X, y)
    >>> near, far = model.decision_function([[5], [130]])
    >>> bool(near > far)
    True
    """

    start_share: float = 0.2
    C: float = 10.0
    gamma: float = 1.0
    kernel: str = "linear"
    random_state: int | None = None

    def _learn(self, problem: Problem) -> None:
        space, gamma = Space(problem.gram), self._rbf(self.gamma)
        mapper = nearer_mean(space, problem.positives, problem.unlabeled, gamma)
        ranking = mapper.decide_all(space)
        cut = float(np.quantile(ranking[problem.unlabeled], self.start_share))
        start = starting_round("Mapping start", problem, mapper, ranking, cut)
        rounds, reason = converge(problem, space, start.negatives, self.C, gamma)
        self._keep_round(problem, (start, *rounds), len(rounds), reason)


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
