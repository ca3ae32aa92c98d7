"""SPE-RNE: synthetic positive examples and representative negative examples."""

from dataclasses import replace

import numpy as np
from sklearn.utils import Tags

from pucore import progress
from pucore.learners.base import PULearner
from pucore.learners.grid_search import C_GRID, GAMMA_GRID, Grid, search
from pucore.learners.iteration import iterate, trained
from pucore.learners.one_class import one_class_start
from pucore.learners.problem import Problem
from pucore.learners.scoring import average_precision, f1
from pucore.learners.space import Space
from pucore.learners.synthetic import enlarge, enlarging_times
from pucore.learners.trace import Round, Trace

#: One fold in this many is held back to choose the round.
VALIDATION_FOLDS = 10


class SpeRne(PULearner):
    """Enlarge the positives, find representative negatives, then train an RBF SVM.

    Chen et al. 2010, "Predicting gene function using few positive examples and unlabeled ones".
    Unlike in the paper, validation rows are held back before the positives are enlarged.

    - `enlarge`: synthetic points for each positive; None follows the paper's Table 7
    - `k`: how many nearest positives a synthetic point may lie towards
    - `m`: a round takes at most m |P| new negatives, P being the enlarged positives
    - `stop_ratio`: rounds go on while |U| >= stop_ratio |P|
    - `one_class_share`: the share of U that becomes the first negatives
    - `C`, `gamma`: of the final SVM; None searches a grid
    - `round_C`, `round_gamma`: of each round's SVM; the gamma only with `kernel="rbf"`

    Also learned: `enlarge_`, `C_`, `gamma_`, and `grid_`, which is None if nothing was searched.
    """

    def __init__(
        self,
        *,
        enlarge: int | None = None,
        k: int = 10,
        m: float = 3.0,
        stop_ratio: float = 4.0,
        one_class_share: float = 0.1,
        C: float | None = None,
        gamma: float | None = None,
        round_C: float = 10.0,
        round_gamma: float = 1.0,
        kernel: str = "linear",
        random_state: int | None = None,
    ) -> None:
        self.enlarge = enlarge
        self.k = k
        self.m = m
        self.stop_ratio = stop_ratio
        self.one_class_share = one_class_share
        self.C = C
        self.gamma = gamma
        self.round_C = round_C
        self.round_gamma = round_gamma
        self.kernel = kernel
        self.random_state = random_state

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        # With as few unlabeled rows as positives, the rounds stop at the first negatives.
        tags.classifier_tags.poor_score = True
        return tags

    def _learn(self, problem: Problem) -> None:
        count = len(problem.positives)
        self.enlarge_ = enlarging_times(count) if self.enlarge is None else self.enlarge
        self.trace_ = self._find_negatives(problem)
        self.negatives_ = self.trace_.rounds[self.trace_.chosen or 0].negatives

        self.grid_, self.C_, self.gamma_ = self._tune(problem)
        space = self._enlarged(problem, "final synthetic")
        self.machine_, self.scores_ = trained(problem, space, self.negatives_, self.C_, self.gamma_)

    def _enlarged(self, problem: Problem, purpose: str) -> Space:
        rng = problem.rng(purpose)
        return Space(
            problem.gram, enlarge(problem.gram, problem.positives, self.enlarge_, self.k, rng)
        )

    def _find_negatives(self, problem: Problem) -> Trace:
        training, validation = problem.folds(VALIDATION_FOLDS, "validation")[0]
        if not training.has_both:
            training, validation = problem, problem.only(np.zeros(len(problem.gram), bool))
            self.notes_.append(
                "No positive could be spared for validation: the last round is used."
            )
        others = len(training.positives) - 1
        if self.enlarge_ and self.k > others:
            self.notes_.append(
                f"k was capped at {others}, the number of other positives there are to train on."
            )

        space = self._enlarged(training, "synthetic")
        progress.report("Drawing the one-class boundary")
        share = self.one_class_share
        start = problem.step(
            ("one-class", space.key, training.positives, training.unlabeled, share, problem.seed),
            lambda: one_class_start(training, space, share),
        )
        rounds, reason = iterate(
            training,
            space,
            start.negatives,
            m=self.m,
            stop_ratio=self.stop_ratio,
            C=self.round_C,
            gamma=self._rbf(self.round_gamma),
        )
        best = len(rounds) - 1
        if len(validation.positives):
            rounds = [_validated(one, validation) for one in rounds]
            merits = [(one.validation_f1, one.validation_ap, at) for at, one in enumerate(rounds)]
            # On a full tie the later round wins: its negatives are the more representative.
            best = max(merits)[-1]
        return Trace(
            (start, *rounds),
            1 + best,
            reason,
            training.positives,
            training.unlabeled,
            space.synthetic,
        )

    def _tune(self, problem: Problem) -> tuple[Grid | None, float, float]:
        Cs = C_GRID if self.C is None else (self.C,)
        gammas = GAMMA_GRID if self.gamma is None else (self.gamma,)
        if len(Cs) == len(gammas) == 1:
            return None, Cs[0], gammas[0]
        choices = (self.negatives_, self.enlarge_, self.k if self.enlarge_ else 0, Cs, gammas)
        grid = problem.step(
            ("grid", problem.positives, problem.unlabeled, problem.groups, problem.seed, *choices),
            lambda: search(problem, *choices),
        )
        if grid is None:
            self.notes_.append(
                "Too few positives to search for C and gamma: middle values are used."
            )
            return None, Cs[len(Cs) // 2], gammas[len(gammas) // 2]
        return grid, *grid.best


def _validated(one: Round, validation: Problem) -> Round:
    decision = one.decision[np.concatenate([validation.positives, validation.unlabeled])]
    truth = np.arange(len(decision)) < len(validation.positives)
    return replace(
        one, validation_f1=f1(truth, decision > 0), validation_ap=average_precision(truth, decision)
    )
