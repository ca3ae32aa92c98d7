"""PosOnly: learn who is labelled, and correct for how many positives are."""

from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from pucore.learners.base import PULearner
from pucore.learners.ensemble import all_but_one_part, groups_of, train_ensemble
from pucore.learners.label_frequency import LabelFrequency, estimate_label_frequency
from pucore.learners.problem import Problem

FOLDS = 5


class PosOnly(PULearner):
    """p(positive | x) = p(labelled | x) / c, where c = p(labelled | positive).

    Elkan and Noto 2008, "Learning classifiers from only positive and unlabeled data". It holds if
    the labelled positives are a random sample of all. Each row is scored by an SVM from which its
    group was held out, and c is estimated on those scores. A score is above 0 where the corrected
    probability is above one half.

    Also learned: `probabilities_`, `c_` and its 95% `c_interval_`, `unknown_` (how many positives
    that leaves unlabeled), and `frequency_`, which holds them all. c is NaN if held-out positives
    cannot be told from the unlabeled.
    """

    def __init__(
        self,
        *,
        C: float = 1.0,
        gamma: float = 1.0,
        kernel: str = "linear",
        random_state: int | None = None,
    ) -> None:
        self.C = C
        self.gamma = gamma
        self.kernel = kernel
        self.random_state = random_state

    def labelled_probability(self, X: ArrayLike, diagonal: ArrayLike | None = None) -> np.ndarray:
        """p(labelled | x) for new rows: the answer before dividing by c."""
        scores = self.decision_function(X, diagonal)
        return self.frequency_.labelled_probability(scores)

    def predict_proba(self, X: ArrayLike, diagonal: ArrayLike | None = None) -> np.ndarray:
        """For each new row, the probabilities of being negative and of being positive."""
        scores = self.decision_function(X, diagonal)
        positive = self.frequency_.probability(scores)
        return np.column_stack([1 - positive, positive])

    def _learn(self, problem: Problem) -> None:
        folds = [training for training, _ in problem.folds(FOLDS, "calibration")]
        can_hold_out = all(training.has_both for training in folds)
        parts = [(training.positives, training.unlabeled) for training in folds]
        parts = parts if can_hold_out else all_but_one_part(problem, FOLDS)
        gamma = self._rbf(self.gamma)
        ensemble = train_ensemble(problem, parts, "Fold", self.C, gamma, balanced=True)

        frequency = LabelFrequency.uninformed(len(problem.positives), len(problem.unlabeled))
        if can_hold_out:
            rows = np.union1d(problem.positives, problem.unlabeled)
            frequency = estimate_label_frequency(
                ensemble.scores[rows],
                np.isin(rows, problem.positives),
                groups_of(problem)[rows],
                problem.rng("resamples"),
            )
        self.frequency_, self.unknown_ = frequency, frequency.unknown
        self.c_, self.c_interval_ = frequency.c, frequency.interval
        self.notes_.append(frequency.in_words())

        mean, slope = ensemble.machine, frequency.slope
        machine = replace(
            mean, weights=slope * mean.weights, intercept=slope * mean.intercept + frequency.shift
        )
        calibrated = replace(ensemble, machine=machine, scores=frequency.score(ensemble.scores))
        self.probabilities_ = frequency.probability(calibrated.scores)
        summary = f"Each of {len(parts)} folds was scored by an SVM trained on the others."
        if frequency.estimated:
            cut = -frequency.shift / slope
            summary += f" Calibrating and dividing by c then put the cut at a value of {cut:.2f}."
        self._keep_ensemble(problem, calibrated, summary)
