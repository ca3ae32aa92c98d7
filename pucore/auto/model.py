"""What `auto` has learned, and the lowest score that counts as a prediction."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse, special

#: However poorly a class is predicted, nothing less likely than this is called a member.
LEAST_PROBABILITY = 0.1


@dataclass(frozen=True, eq=False)
class Model:
    """Scores of some classes for all genes, and what they rest on."""

    keys: pd.Index
    sources: tuple[str, ...]
    calibrated: bool
    #: Classes by genes. Log odds if `calibrated`. No gene's own labels count towards its score.
    score: np.ndarray
    #: For each class, the lowest score that counts as a prediction.
    cuts: np.ndarray
    #: For each view of the sources, its share of the model. They add up to 1.
    weights: np.ndarray
    #: Genes by genes: what a known gene (column) adds to a gene's ridge score. Neighbours only.
    pulls: sparse.csr_array
    #: `score` before operon mates of known genes were raised, in a dataset with operons.
    tested: np.ndarray | None = None
    #: For regulators, classes by genes: the log odds gained from the known targets, and then from
    #: each source's direct link between regulator and gene.
    gains: np.ndarray | None = None

    def probability(self, score: np.ndarray) -> np.ndarray | None:
        return special.expit(score) if self.calibrated else None


def expected_cut(log_odds: np.ndarray) -> float:
    """Where F1 is expected to peak, if the probabilities are right. It needs no labels."""
    ranked = np.sort(log_odds)[::-1]
    cut = ranked[_f1_peak(special.expit(ranked))]
    return float(max(cut, special.logit(LEAST_PROBABILITY)))


def best_cut(truth: np.ndarray, scores: np.ndarray) -> float:
    """Where F1 peaks on these held-out scores."""
    order = np.argsort(-scores)
    return float(scores[order[_f1_peak(truth[order])]])


def _f1_peak(ranked_truth: np.ndarray) -> int:
    found = np.cumsum(ranked_truth)
    return int(np.argmax(found / (found[-1] + np.arange(1, len(found) + 1))))
