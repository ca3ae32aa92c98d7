"""A binding site as a weight matrix, learned from promoters by expectation maximisation.

The model is MEME's with at most one site a sequence (Bailey and Elkan 1995). Bases are numbered
in the order ACGT, so that reversing a matrix on both axes gives the other strand's.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy import special

BASES = "ACGT"
#: A palindrome turns about a base or between two, so there is a width for each.
WIDTHS = (21, 22)
_ROUNDS = 7
_PSEUDOCOUNTS = 2.5
#: Before any is seen: the share of the targets' promoters that hold a site.
_WITH_SITE = 0.6
#: Sites thin out over so many bases from the gene, and are this much rarer inside the gene before.
_FADING, _IN_GENE = 200, 0.3
#: Bases that one look-up scores.
_CHUNK = 6


class Seed(NamedTuple):
    #: With "n" for any base.
    word: str
    palindromic: bool


class WeightMatrix(NamedTuple):
    #: Positions by bases.
    frequencies: np.ndarray
    palindromic: bool
    #: About the log of how much likelier the promoters are with such a site than with none.
    evidence: float


class Sequences:
    """`bases` has a row for each promoter, ending at its gene, with -1 for an unknown base.

    `room` is how many of its last bases lie outside the gene before.
    """

    def __init__(self, bases: np.ndarray, room: np.ndarray) -> None:
        self.bases, known = bases, bases >= 0
        self._plain = plain = bases.clip(min=0)
        counts = np.bincount(bases[known], minlength=4) + 1
        self.background = (counts + counts[::-1]) / (2 * counts.sum())
        steps = 4 * plain[:, :-1] + plain[:, 1:]
        pairs = np.bincount(steps[known[:, :-1] & known[:, 1:]], minlength=16).reshape(4, 4) + 1
        following = np.log(pairs / pairs.sum(axis=1, keepdims=True)).ravel()[steps]
        by_chance = np.hstack([np.log(self.background[plain[:, :1]]), following])
        self._chunks = sliding_window_view(plain, _CHUNK, 1) @ 4 ** np.arange(_CHUNK)[::-1]
        #: By width, for each window: its log prior, less the log chance of its bases.
        self._offsets = {}
        for width in WIDTHS:
            distance = np.arange(bases.shape[1] - width, -1, -1) + width / 2
            prior = np.exp(-distance / _FADING) * np.where(distance > room[:, None], _IN_GENE, 1)
            offset = np.log(prior / (2 * prior.mean(axis=0).sum()))
            offset -= sliding_window_view(by_chance, width, 1).sum(axis=2)
            whole = sliding_window_view(known, width, 1).all(axis=2)
            self._offsets[width] = np.where(whole, offset, -np.inf).astype(np.float32)

    def learn(self, rows: np.ndarray, weights: np.ndarray, seeds: Sequence[Seed]) -> WeightMatrix:
        """The best matrix that any seed leads to, from these promoters."""
        by_width = {w: [seed for seed in seeds if len(seed.word) % 2 == w % 2] for w in WIDTHS}
        found = (self._refined(rows, weights, some, w) for w, some in by_width.items() if some)
        return max((one for part in found for one in part), key=lambda one: one.evidence)

    def log_odds(self, frequencies: np.ndarray, rows: np.ndarray | slice) -> np.ndarray:
        """For each promoter, of being a target's, over all places that its site could have."""
        offsets = self._offsets[len(frequencies)][rows]
        ratios = np.exp(self._windows(np.log(frequencies), rows) + offsets).sum(axis=(0, 2))
        return np.log(1 - _WITH_SITE + _WITH_SITE * ratios)

    def best_sites(self, frequencies: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """For each promoter, by the matrix alone: the bits, start and strand (1 is the other)."""
        bits = self._windows(np.log2(frequencies / self.background), slice(None))
        bits[:, np.isinf(self._offsets[len(frequencies)])] = -np.inf
        starts = bits.max(axis=0).argmax(axis=1)
        along, against = bits[:, np.arange(len(starts)), starts]
        return np.maximum(along, against), starts, (against > along + 1e-3).astype(int)

    def _windows(self, weights: np.ndarray, rows: np.ndarray | slice) -> np.ndarray:
        """Strands by promoters by windows: the sum of each window's weights."""
        chunks, width = self._chunks[rows], len(weights)
        count = self.bases.shape[1] - width + 1
        sums = np.zeros((2, len(chunks), count), np.float32)
        for total, strand in zip(sums, (weights, weights[::-1, ::-1]), strict=True):
            for wanted in range(0, width, _CHUNK):
                start, table = min(wanted, width - _CHUNK), np.zeros(1, np.float32)
                for at in range(start, start + _CHUNK):
                    table = np.add.outer(table, strand[at] * (at >= wanted), dtype=np.float32)
                total += table.take(chunks[:, start : start + count])
        return sums

    def _refined(
        self, rows: np.ndarray, weights: np.ndarray, seeds: list[Seed], width: int
    ) -> list[WeightMatrix]:
        one_hot = np.eye(4, dtype=np.float32)[self._plain[rows]].reshape(len(rows), -1)
        windows = sliding_window_view(one_hot, 4 * width, 1)[:, ::4].reshape(-1, 4 * width)
        offsets, prior = self._offsets[width][rows], _PSEUDOCOUNTS * self.background
        tied = np.array([seed.palindromic for seed in seeds])
        frequencies = np.array([self._start(seed.word, width) for seed in seeds])
        for _ in range(_ROUNDS):
            logs = np.log(frequencies, dtype=np.float32).reshape(len(seeds), -1)
            sums = np.vstack([logs, logs[:, ::-1]]) @ windows.T
            ratios = np.exp(sums.reshape(2, len(seeds), *offsets.shape) + offsets)
            odds = 1 - _WITH_SITE + _WITH_SITE * ratios.sum(axis=(0, 3))
            ratios *= (_WITH_SITE * weights / odds)[:, :, None].astype(np.float32)
            along, against = ratios.reshape(2, len(seeds), -1) @ windows
            counts = (along + against[:, ::-1]).reshape(frequencies.shape).astype(float)
            counts[tied] += counts[tied, ::-1, ::-1]
            frequencies = (counts + prior) / (counts + prior).sum(axis=2, keepdims=True)
        # A free matrix fits any bases, so their fitted chance gives way to their marginal one.
        marginal = (_log_beta(counts + prior) - _log_beta(prior)).sum(axis=1)
        flattery = (counts.reshape(logs.shape) * logs).sum(axis=1) - marginal
        evidence = np.log(odds) @ weights - flattery / (1 + tied)
        return list(map(WeightMatrix, frequencies, tied.tolist(), evidence.tolist()))

    def _start(self, word: str, width: int) -> np.ndarray:
        sure = dict(zip(BASES, 0.1 + 0.6 * np.eye(4), strict=True))
        return np.array([sure.get(letter, self.background) for letter in word.center(width, "n")])


def _log_beta(counts: np.ndarray) -> np.ndarray:
    return special.gammaln(counts).sum(axis=-1) - special.gammaln(counts.sum(axis=-1))
