"""What `auto` has learned, a known gene's place in it, and the cut."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy import sparse, special

#: However poorly a class is predicted, nothing below these is called a member.
LEAST_MATCH, LEAST_PROBABILITY = 0.1, 0.05


@dataclass(frozen=True, eq=False)
class Model:
    """Scores of some classes for all genes, and what they rest on."""

    keys: pd.Index
    sources: tuple[str, ...]
    calibrated: bool
    #: Classes by genes. If `calibrated`, the log odds of the probability or else of the match.
    #: A known gene's own labels never count towards its score.
    score: np.ndarray
    #: For each class, the lowest score that counts as a prediction.
    cuts: np.ndarray
    #: The same two from the data alone, with each gene's labels hidden, and its operon's.
    tested: np.ndarray
    tested_cuts: np.ndarray
    #: For each view of the sources, its share of the model. They add up to 1.
    weights: np.ndarray
    #: Genes by genes: what a known gene (column) adds to a gene's ridge score. Neighbours only.
    pulls: sparse.csr_array
    #: For regulators, classes by genes: the log odds gained from the known targets, and then from
    #: each source's direct link between regulator and gene.
    gains: np.ndarray | None = None
    #: `score` before the candidates' own annotations were read, if they were.
    data_score: np.ndarray | None = None
    #: `score` before a track record corrected it, if one did.
    match: np.ndarray | None = None
    #: With a track record, the share of all genes that classes like each one gained.
    chances: np.ndarray | None = None

    @property
    def match_score(self) -> np.ndarray:
        return self.score if self.match is None else self.match

    def of(self, key: str) -> "Model":
        """Just this class, so that a pickled result does not carry thousands."""
        at = self.keys.get_loc(key)
        own = slice(at, at + 1)
        by_class = (
            "keys",
            "score",
            "cuts",
            "tested",
            "tested_cuts",
            "data_score",
            "match",
            "chances",
        )
        parts = {name: part[own] for name in by_class if (part := getattr(self, name)) is not None}
        return replace(self, gains=None if self.gains is None else self.gains[:, own], **parts)


def place_known(scores: np.ndarray, tested: np.ndarray, known: np.ndarray) -> None:
    """Give each known gene, in place, the rank among the others that it has in `tested`.

    Its own annotations, such as the term's relatives or its IEA copy, then count for nothing.
    """
    for row, blind, own in zip(scores, tested, known, strict=True):
        if not own.all():
            others = np.sort(blind[~own])
            beyond = blind[own] - blind[own].clip(others[0], others[-1])
            row[own] = np.interp(blind[own], others, np.sort(row[~own])) + beyond


def expected_cut(log_odds: np.ndarray, least: float = LEAST_MATCH) -> float:
    """Where F1 is expected to peak, if the odds are right. It needs no labels."""
    ranked = np.sort(np.append(log_odds, -np.inf))[::-1]
    cut = ranked[_f1_peak(special.expit(ranked))]
    return float(max(cut, special.logit(least)))


def best_cut(truth: np.ndarray, scores: np.ndarray) -> float:
    """Where F1 peaks on these held-out scores."""
    order = np.argsort(-scores)
    return float(scores[order[_f1_peak(truth[order])]])


def _f1_peak(ranked_truth: np.ndarray) -> int:
    found = np.cumsum(ranked_truth)
    return int(np.argmax(found / (found[-1] + np.arange(1, len(found) + 1))))
