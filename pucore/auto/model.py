"""What `auto` has learned, a known gene's place in it, and the cut."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse, special

from pucore.parallel import each, row_blocks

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
    #: For regulators, classes by origins by genes: the log odds gained from the known targets,
    #: and then from each source's direct link between regulator and gene.
    gains: np.ndarray | None = None
    #: `score` before the candidates' own annotations were read, if they were.
    data_score: np.ndarray | None = None
    #: `score` before a track record corrected it, if one did.
    match: np.ndarray | None = None
    #: With a track record, the share of all genes that classes like each one gained.
    chances: np.ndarray | None = None
    #: For a list, the number of its genes that count less, since they are in no module.
    discounted: int = 0

    @property
    def match_score(self) -> np.ndarray:
        return self.score if self.match is None else self.match


def place_known(scores: np.ndarray, tested: np.ndarray, known: np.ndarray) -> None:
    """Give each known gene, in place, the rank among the others that it has in `tested`.

    Its own annotations, such as the term's relatives or its IEA copy, then count for nothing.
    """

    def place(block: slice) -> None:
        # With the known genes sorted to the end, all rows of a block are sorted at once.
        own = known[block]
        blind, seen = (np.sort(np.where(own, np.inf, rows[block])) for rows in (tested, scores))
        for at, rows in enumerate(map(np.flatnonzero, own)):
            if others := own.shape[1] - len(rows):
                values, ranked = tested[block][at, rows], blind[at, :others]
                beyond = values - values.clip(ranked[0], ranked[-1])
                scores[block][at, rows] = np.interp(values, ranked, seen[at, :others]) + beyond

    each(place, row_blocks(len(scores), scores.shape[1], 500_000), "Scoring every gene")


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
