"""Measures of a ranking against the truth."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import special

from pucore.installation import imported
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
        return float(imported("sklearn.metrics").roc_auc_score(self.truth, self.score))

    @cached_property
    def pr_curve(self) -> tuple[np.ndarray, np.ndarray]:
        """Recall and precision at each cut, strictest first."""
        order = np.argsort(-self.score, kind="stable")
        ranked = self.score[order]
        listed = np.flatnonzero(np.append(ranked[1:] != ranked[:-1], True)) + 1
        right = self.truth[order].cumsum()[listed - 1]
        return right / right[-1], right / listed

    @cached_property
    def roc_curve(self) -> tuple[np.ndarray, np.ndarray]:
        """False and true positive rates."""
        return imported("sklearn.metrics").roc_curve(self.truth, self.score)[:2]

    def recall_at(self, precision: float) -> float:
        """The most recall that any cut reaches with at least this precision."""
        recalls, precisions = self.pr_curve
        return float(recalls[precisions >= precision].max(initial=0))

    @cached_property
    def _ranked_truth(self) -> np.ndarray:
        # Positives lose ties, so that a constant score cannot look good by the order of genes.
        positives, others = (np.sort(-self.score[mask]) for mask in (self.truth, ~self.truth))
        ranked = np.zeros(len(self.truth), bool)
        ranked[np.searchsorted(others, positives, "right") + np.arange(len(positives))] = True
        return ranked

    def right_in_top(self, count: int) -> int:
        return int(self._ranked_truth[:count].sum())

    @cached_property
    def beats_chance(self) -> bool:
        """Whether some top of the list holds more positives than luck would put there.

        A hypergeometric test at several depths, Bonferroni-corrected.
        """
        total, positives = len(self.truth), int(self.truth.sum())
        depths = list({min(depth, total // 2) for depth in (*_DEPTHS, positives)})
        tails = (_luck(self.right_in_top(depth), depth, positives, total) for depth in depths)
        return any(tail * len(depths) < _SIGNIFICANCE for tail in tails)


def _luck(right: int, drawn: int, positives: int, total: int) -> float:
    """The chance of drawing so many positives or more. scipy.stats takes half a second to load."""

    def log_choose(n: int, k: np.ndarray | int) -> np.ndarray:
        return special.gammaln(n + 1) - special.gammaln(k + 1) - special.gammaln(n - k + 1)

    hits = np.arange(right, min(drawn, positives) + 1)
    ways = log_choose(positives, hits) + log_choose(total - positives, drawn - hits)
    return float(np.exp(ways - log_choose(total, drawn)).sum())
