"""The fitted model of a family, and how it scores: features, two heads, hierarchy, calibration."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, partial, reduce
from typing import NamedTuple

import numpy as np
from scipy import sparse, special

from pucore import progress
from pucore.auto.calibration import Calibration
from pucore.auto.data_head import DataHead
from pucore.auto.discovery_head import DATA, data_log_odds, strength
from pucore.auto.hierarchy import Hierarchy
from pucore.auto.regression import PAIRS_AT_ONCE, Values
from pucore.features.base import ALL_GENES, Pairs
from pucore.features.family import Family
from pucore.learners.validation import best_cut
from pucore.parallel import each, row_blocks, serial_blas
from pucore.records.track_record import TrackRecord

#: However poorly a class is predicted, nothing below these is called a member.
LEAST_MATCH, LEAST_PROBABILITY = 0.1, 0.05
#: Without calibration, the limit is so many times the known genes' share of all, if that is lower.
_LEAST_ENRICHMENT = 10
_PAIRS_IN_BATCH = 4_000_000
_STEP = "Scoring every gene"


class ClassScores(NamedTuple):
    """These are one class's log odds for all genes. A known gene's own labels count in none."""

    model: "Model"
    #: The class's place in its family.
    place: int
    #: From the data alone. Held-out tests read these.
    tested: np.ndarray
    match: np.ndarray
    #: Of the probability where the model has one, and else of the match.
    score: np.ndarray
    #: The family's evidence by genes: the log odds that each adds, over the average gene's.
    gains: np.ndarray
    #: The lowest score that counts as a prediction, and the same for `tested`.
    cut: float
    tested_cut: float


@dataclass(frozen=True, eq=False)
class Model:
    """A model holds all that was learned for a family, and scores any of its classes."""

    family: Family
    data_head: DataHead
    #: The discovery head's weights, by the names of the features.
    weights: dict[str, float]
    #: Classes by genes: how much each label counts. Only a list's differ from 1.
    known: sparse.csr_array
    #: That of the match and, with a track record, that of the probability.
    calibrations: tuple[Calibration, ...] = (Calibration(),)
    #: The record that the probability was learned from.
    record: TrackRecord | None = None
    #: The time that a probability is for, in words that follow "confirmed".
    horizon: str = ""
    #: The record's rates times this are those within the horizon, with no wave of curation.
    pace: float = 1

    @cached_property
    def hierarchy(self) -> Hierarchy:
        return Hierarchy(self.family.parents)

    @cached_property
    def chances(self) -> np.ndarray:
        """For each class, this is the share of all genes that classes like it gained, or NaN."""
        sizes, places = np.unique(self.family.sizes, return_inverse=True)
        rates = [self.record.chance_like(size) if self.record else np.nan for size in sizes]
        return (self.pace * np.array(rates, np.float32))[places]

    def features(self, pairs: Pairs) -> list[Values]:
        """Return what the discovery head is given by each of the family's evidence in turn.

        Evidence that the data head reads gives its part of the data's log odds, as `DATA`.
        """
        evidence = self.family.evidence
        values = [one.values(pairs) for one in evidence]
        read = [own for one, own in zip(evidence, values, strict=True) if not one.candidates_only]
        parts = self.data_head.parts(read, self.family.shares[pairs.classes, None], pairs.genes)
        return [{DATA: part} for part in parts] + values[len(parts) :]

    def batches(
        self, order: np.ndarray, genes: slice = ALL_GENES, explained: bool = False
    ) -> Iterator[tuple[np.ndarray, np.ndarray, np.ndarray]]:
        """Score the classes in `order`, in which each comes after its descendants.

        A batch has some classes, their levels, and if they are `explained` their gains. The levels
        are the data's log odds and the strength for each calibration, raised to the descendants'.
        """
        width, lift = len(range(len(self.family.dataset))[genes]), self.hierarchy.lifting(order)
        for block in row_blocks(len(order), width, _PAIRS_IN_BATCH):
            classes = order[block]
            parts = [classes[part] for part in row_blocks(len(classes), width, PAIRS_AT_ONCE)]
            with serial_blas(), progress.as_part_of(_STEP, block.start, len(order)):
                scored = each(partial(self._levels, genes, explained), parts, _STEP)
            levels, gains = map(np.concatenate, zip(*scored, strict=True))
            lift(classes, levels)
            yield classes, levels, gains

    def class_scores(self, wanted: np.ndarray | list[int]) -> Iterator[ClassScores]:
        """Yield the scores of the `wanted` classes, with descendants first."""
        for batch in self.batches(self.hierarchy.under(wanted), explained=True):
            for at in np.flatnonzero(np.isin(batch[0], wanted)):
                yield self._finished(*(part[at].copy() for part in batch))

    def _levels(self, genes: slice, explained: bool, classes: np.ndarray) -> list[np.ndarray]:
        family, pairs = self.family, Pairs(classes, self.known[classes], genes)
        features = self.features(pairs)
        parts = [strength(self.weights, values) for values in features]
        tested, total = data_log_odds(features), reduce(np.add, parts)

        def from_data(known: sparse.csr_array) -> np.ndarray:
            return data_log_odds(self.features(pairs._replace(known=known)))

        if self.known is not family.known:
            # A label's weight rests on the other labels, so a test is of them all alike.
            tested = from_data(family.known[classes])
        if not family.can_calibrate and family.labels.negative.nnz:
            # Negatives lower a gene as known genes would raise it, but in all no more than those.
            denied = sparse.csr_array(family.labels.negative[:, family.columns[classes]].T)
            denied = (
                denied
                * (family.sizes[classes] / denied.sum(axis=1).clip(min=1)).clip(max=1)[:, None]
            )
            total = total - (from_data(denied.tocsr()) - from_data(0 * pairs.known)).clip(min=0)
        strengths = [total + one.offsets(family.sizes[classes]) for one in self.calibrations]
        levels = np.stack([tested, *strengths], axis=1)
        if not explained:
            return [levels, levels[:, :0]]
        return [levels, np.stack([of - of.mean(axis=1, keepdims=True) for of in parts], axis=1)]

    def _finished(self, place: int, levels: np.ndarray, gains: np.ndarray) -> ClassScores:
        family, key, (tested, *strengths) = self.family, self.family.keys[place], levels
        known, least = family.labels.positives(key), LEAST_MATCH
        if family.can_calibrate:
            both = zip(self.calibrations, strengths, strict=True)
            scores = [one.log_odds(with_known_placed(own, tested, known)) for one, own in both]
        else:
            # The candidates keep their order, and take the data's log odds at each rank.
            ranked = np.flatnonzero(~known)[np.argsort(strengths[0][~known], kind="stable")]
            scores, least = [tested.copy()], min(least, _LEAST_ENRICHMENT * known.mean())
            scores[0][ranked] = np.sort(tested[~known])
        tested_cut = expected_cut(tested[family.learned_from], least)
        # A probability is of the candidates alone, while a match is of all genes.
        among = ~known & ~family.labels.negatives(key) if self.record else ~family.labels.hidden
        cut = expected_cut(scores[-1][among], LEAST_PROBABILITY if self.record else least)
        return ClassScores(self, place, tested, scores[0], scores[-1], gains, cut, tested_cut)


def with_known_placed(strengths: np.ndarray, tested: np.ndarray, known: np.ndarray) -> np.ndarray:
    """Give each known gene the rank among the others that it has in `tested`.

    Its own annotations, such as the term's relatives or its IEA copy, then count for nothing.
    """
    placed, own = strengths.copy(), tested[known]
    if len(blind := np.sort(tested[~known])):
        beyond = own - own.clip(blind[0], blind[-1])
        placed[known] = np.interp(own, blind, np.sort(strengths[~known])) + beyond
    return placed


def expected_cut(log_odds: np.ndarray, least: float) -> float:
    """Return the log odds at which F1 is expected to peak, but no less than a chance of `least`."""
    ranked = np.sort(np.append(log_odds, -np.inf))[::-1]
    return max(best_cut(special.expit(ranked), ranked), float(special.logit(least)))
