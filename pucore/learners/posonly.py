"""PosOnly: learn who is labelled, and correct for how many positives are."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike
from scipy import stats
from scipy.special import expit, logit

from pucore.learners.base import PULearner
from pucore.learners.problem import Problem
from pucore.learners.svm.ensemble import all_but_one_part, groups_of, train_ensemble

RESAMPLES = 200
#: Beyond this many unlabeled examples a sample is calibrated on, and the odds corrected.
MOST_UNLABELED = 20_000
#: How surely the positives must outscore the unlabeled for c to mean anything.
_SIGNIFICANCE = 0.01
#: Keeps the order of the decisions when they carry no information.
_LEAST_SLOPE = 0.01
CALIBRATION_FOLDS = 5


@dataclass(frozen=True)
class LabelFrequency:
    """p(labelled | x) = sigmoid(slope * decision + intercept), and what dividing it by c gives."""

    slope: float
    intercept: float
    #: The number of labelled positives, and of unlabeled examples.
    known: int
    unlabeled: int
    #: NaN where it cannot be estimated. Nothing is then divided.
    c: float = np.nan
    #: 95%, from resampling whole groups.
    interval: tuple[float, float] = (np.nan, np.nan)

    @classmethod
    def uninformed(cls, known: int, unlabeled: int) -> "LabelFrequency":
        """Every example is about as likely to be labelled as any other."""
        return cls(_LEAST_SLOPE, float(np.log(known / unlabeled)), known, unlabeled)

    @property
    def estimated(self) -> bool:
        return not np.isnan(self.c)

    @property
    def shift(self) -> float:
        """slope * decision + shift is above 0 where a positive is more likely than not."""
        return self.intercept - float(logit(self._divisor / 2))

    @property
    def unknown(self) -> float:
        """The positives still unlabeled: |P| / c - |P|."""
        return self._hidden(self.c)

    @property
    def unknown_interval(self) -> tuple[float, float]:
        return self._hidden(self.interval[1]), self._hidden(self.interval[0])

    def score(self, decision: np.ndarray) -> np.ndarray:
        """The log odds of being labelled, less those at the cut. Unlike a probability, uncapped."""
        return self.slope * decision + self.shift

    def labelled_probability(self, score: np.ndarray) -> np.ndarray:
        return expit(score + logit(self._divisor / 2))

    def probability(self, score: np.ndarray) -> np.ndarray:
        """p(positive | x) = p(labelled | x) / c, but at most 1."""
        return np.minimum(self.labelled_probability(score) / self._divisor, 1)

    def in_words(self, what: str = "positives") -> str:
        if not self.estimated:
            return (
                f"c cannot be estimated, because held-out known {what} could not be told from the "
                "rest. The probabilities are those of being known, not divided by c."
            )
        (low, high), (fewest, most) = self.interval, self.unknown_interval
        return (
            f"PosOnly estimates that a share c = {self.c:.2g} of the true {what} is known (95% "
            f"interval {low:.2g} to {high:.2g}). That leaves about {self.unknown:,.0f} unknown "
            f"({fewest:,.0f} to {most:,.0f}). Take it as an upper estimate: c comes out too low "
            "where they and the rest look alike."
        )

    @property
    def _divisor(self) -> float:
        return self.c if self.estimated else 1.0

    def _hidden(self, c: float) -> float:
        return float(np.minimum(self.known / c - self.known, self.unlabeled))


def estimate_label_frequency(
    decision: np.ndarray, labelled: np.ndarray, groups: np.ndarray, rng: np.random.Generator
) -> LabelFrequency:
    """Calibrate `decision` to p(labelled | x), and average that over the labelled examples.

    No decision may come from a model that saw its example's group.
    """
    known, unlabeled = int(labelled.sum()), int((~labelled).sum())
    rate = min(1.0, MOST_UNLABELED / unlabeled)
    kept = labelled | (rng.random(len(labelled)) < rate)
    decision, labelled = decision[kept], labelled[kept]
    groups = np.unique(groups[kept], return_inverse=True)[1]
    if not _outscore(decision, labelled, groups):
        return LabelFrequency.uninformed(known, unlabeled)

    design = np.column_stack([decision, np.ones(len(decision))])
    # Platt's target for a positive, which keeps the fit finite when the classes separate.
    targets = np.where(labelled, (known + 1) / (known + 2), 1 / (np.sum(~labelled) + 2))
    correction = np.array([0, np.log(rate)])

    def mean_on_labelled(fit: np.ndarray, weights: np.ndarray) -> float:
        chances = expit(design[labelled] @ (fit + correction))
        return float(np.average(chances, weights=weights[labelled]))

    ones = np.ones(len(decision))
    fit = _logistic_fit(design, targets, ones, np.array([0, logit(labelled.mean())]))
    if fit[0] < _LEAST_SLOPE:
        return LabelFrequency.uninformed(known, unlabeled)
    # Exponential weights (the Bayesian bootstrap) never leave a resample without positives.
    resamples = (rng.exponential(size=groups.max() + 1)[groups] for _ in range(RESAMPLES))
    spread = [mean_on_labelled(_logistic_fit(design, targets, w, fit), w) for w in resamples]
    c = mean_on_labelled(fit, ones)
    low, high = np.quantile(spread, [0.025, 0.975]).tolist()
    slope, intercept = (fit + correction).tolist()
    return LabelFrequency(slope, intercept, known, unlabeled, c, (min(low, c), max(high, c)))


def _outscore(decision: np.ndarray, labelled: np.ndarray, groups: np.ndarray) -> bool:
    """Without this, c would equal the share labelled, and every example would be positive."""
    members = np.bincount(groups[labelled])
    means = np.bincount(groups[labelled], decision[labelled])[members > 0] / members[members > 0]
    test = stats.mannwhitneyu(
        means, decision[~labelled], alternative="greater", method="asymptotic"
    )
    return bool(test.pvalue < _SIGNIFICANCE)


def _logistic_fit(
    design: np.ndarray, targets: np.ndarray, weights: np.ndarray, fit: np.ndarray
) -> np.ndarray:
    """Newton's method from `fit`. scikit-learn's set-up alone would outlast a resample."""
    for _ in range(100):
        chances = expit(design @ fit)
        curvature = (design.T * (weights * chances * (1 - chances))) @ design
        step = np.linalg.solve(
            curvature + 1e-9 * np.eye(2), (weights * (targets - chances)) @ design
        )
        # A full step overshoots where it moves some example's log odds far.
        reach = np.abs(design @ step).max()
        fit = fit + step * min(1.0, 3 / max(reach, 1e-12))
        if reach < 0.02:
            break
    return fit


@dataclass(kw_only=True, eq=False, repr=False)
class PosOnly(PULearner):
    """Learn the chance that a row is labelled, and divide it by c, the labelled share of positives.

    Elkan and Noto 2008, "Learning classifiers from only positive and unlabeled data", show that
    p(positive | x) = p(labelled | x) / c if the labelled positives are a random sample of all.
    Each row is scored by an SVM from which its group was held out, and c is estimated on those
    scores. A score is above 0 where the corrected probability is above one half.

    Parameters
    ----------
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
    probabilities_ : ndarray
        This is each row's corrected probability of being positive.
    c_, c_interval_
        These are c and its 95% interval. c is NaN if held-out positives cannot be told from the
        unlabeled rows.
    unknown_ : float
        By this estimate, so many positives are still unlabeled.
    frequency_ : LabelFrequency
        It holds these estimates together.

    Examples
    --------
    >>> X = [[x] for x in [*range(12), *range(100, 160)]]
    >>> y = [1] * 10 + [0] * 62
    >>> model = pucore.PosOnly(random_state=0).fit(X, y)
    >>> near, far = model.decision_function([[5], [130]])
    >>> bool(near > far)
    True
    """

    C: float = 1.0
    gamma: float = 1.0
    kernel: str = "linear"
    random_state: int | None = None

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
        folds = [training for training, _ in problem.folds(CALIBRATION_FOLDS, "calibration")]
        can_hold_out = all(training.has_both for training in folds)
        parts = [(training.positives, training.unlabeled) for training in folds]
        parts = parts if can_hold_out else all_but_one_part(problem, CALIBRATION_FOLDS)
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
