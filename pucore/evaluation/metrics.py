"""Measures of a ranking against the truth."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import stats
from sklearn.metrics import precision_recall_curve, roc_auc_score, roc_curve

from pucore.learners.validation import average_precision, f1

_DEPTHS = (10, 20, 50, 100, 200, 500)
_SIGNIFICANCE = 0.01


@dataclass(frozen=True, eq=False)
class Metrics:
    """`truth` must hold both classes."""

    truth: np.ndarray
    score: np.ndarray
    predicted: np.ndarray

    @property
    def precision(self) -> float:
        """NaN when nothing is predicted."""
        return float(self.truth[self.predicted].mean()) if self.predicted.any() else np.nan

    @property
    def recall(self) -> float:
        return float(self.predicted[self.truth].mean())

    @property
    def f1(self) -> float:
        return f1(self.truth, self.predicted)

    @cached_property
    def ap(self) -> float:
        return average_precision(self.truth, self.score)

    @property
    def chance(self) -> float:
        """The precision of a random pick, and about the AP of a random order."""
        return float(self.truth.mean())

    @cached_property
    def auroc(self) -> float:
        return float(roc_auc_score(self.truth, self.score))

    @cached_property
    def pr_curve(self) -> tuple[np.ndarray, np.ndarray]:
        """Recall and precision at each cut, strictest first."""
        precision, recall, _ = precision_recall_curve(self.truth, self.score)
        return recall[-2::-1], precision[-2::-1]

    @cached_property
    def roc_curve(self) -> tuple[np.ndarray, np.ndarray]:
        """False and true positive rates."""
        return roc_curve(self.truth, self.score)[:2]

    def recall_at(self, precision: float) -> float:
        """The most recall that any cut reaches with at least this precision."""
        recalls, precisions = self.pr_curve
        return float(recalls[precisions >= precision].max(initial=0))

    @cached_property
    def _ranked_truth(self) -> np.ndarray:
        # Positives lose ties, so that a constant score cannot look good by the order of genes.
        return self.truth[np.lexsort((self.truth, -self.score))]

    def right_in_top(self, count: int) -> int:
        return int(self._ranked_truth[:count].sum())

    @cached_property
    def beats_chance(self) -> bool:
        """Whether some top of the list holds more positives than luck would put there.

        A hypergeometric test at several depths, Bonferroni-corrected.
        """
        total, positives = len(self.truth), int(self.truth.sum())
        depths = list({min(depth, total // 2) for depth in (*_DEPTHS, positives)})
        right = np.array([self.right_in_top(depth) for depth in depths])
        tails = stats.hypergeom.sf(right - 1, total, positives, depths)
        return bool(min(tails) * len(depths) < _SIGNIFICANCE)
