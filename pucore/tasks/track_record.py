"""How the candidates of an earlier release fared in a later one."""

from dataclasses import astuple, dataclass
from enum import IntEnum
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from pucore.datasets.dataset import Dataset
from pucore.datasets.labels import Labels
from pucore.datasets.ontology import BY_HOMOLOGY, EXPERIMENTAL
from pucore.datasets.releases import by_evidence, release_pair
from pucore.tasks.popularity import MEASURES, popularity

TOP = 20
#: Classes like one have from half to twice its known genes, or are the nearest so many in size.
_ALIKE, _FEWEST_ALIKE = 2, 20


class Outcome(IntEnum):
    """What became of a candidate. With several kinds of evidence, the last of these counts."""

    NOT_YET = 0
    OTHER = 1
    HOMOLOGY = 2
    EXPERIMENT = 3


class Tally(NamedTuple):
    """Of some candidates of then."""

    lists: int
    #: The number with each `Outcome`.
    outcomes: np.ndarray
    #: The share confirmed among all the genes that they were chosen from.
    chance: float

    @property
    def listed(self) -> int:
        return int(self.outcomes.sum())

    @property
    def confirmed(self) -> int:
        return self.listed - int(self.outcomes[Outcome.NOT_YET])

    @property
    def rate(self) -> float:
        return self.confirmed / self.listed


@dataclass(frozen=True, eq=False)
class TrackRecord:
    """Each array has a row for each class that was ranked then. All fields can be stored."""

    #: The names of the earlier release and of the later one.
    releases: np.ndarray
    keys: np.ndarray
    #: The number of genes known then, of candidates then, and of those confirmed later.
    known: np.ndarray
    candidates: np.ndarray
    gained: np.ndarray
    #: For the `TOP` candidates of then, their `Outcome` and their place in `LEADS`.
    outcomes: np.ndarray
    leads: np.ndarray
    #: Their gene rows. No columns where only the rates may be passed on.
    rows: np.ndarray
    #: For each of `MEASURES`, how many of the `TOP` most popular candidates were confirmed, or NaN.
    popular: np.ndarray

    @classmethod
    def joined(cls, parts: list["TrackRecord"]) -> "TrackRecord":
        """Of all their classes, in the order of the keys."""
        columns = zip(*(astuple(part)[1:] for part in parts), strict=True)
        keys, *others = map(np.concatenate, columns)
        return cls(parts[0].releases, *(array[keys.argsort()] for array in (keys, *others)))

    @cached_property
    def places(self) -> dict[str, int]:
        return {key: at for at, key in enumerate(self.keys.tolist())}

    def like(self, size: int) -> np.ndarray:
        """Mask of the classes that had about so many known genes."""
        apart = abs(np.log2(self.known / max(size, 1)))
        return apart <= max(np.log2(_ALIKE), np.sort(apart)[:_FEWEST_ALIKE][-1])

    def tally(self, classes: np.ndarray | list[int], lead: int | None = None) -> Tally:
        outcomes = self.outcomes[classes]
        counted = outcomes.ravel() if lead is None else outcomes[self.leads[classes] == lead]
        counts = np.bincount(counted, minlength=len(Outcome))
        return Tally(len(outcomes), counts, self.chance(classes))

    def popular_rates(self, classes: np.ndarray | list[int]) -> dict[str, float]:
        """By measure, the share confirmed among the candidates that were most popular then."""
        rates = zip(MEASURES, self.popular[classes].mean(axis=0).tolist(), strict=True)
        return {measure: rate / TOP for measure, rate in rates if not np.isnan(rate)}

    def chance(self, classes: np.ndarray | list[int]) -> float:
        return float(self.gained[classes].sum() / self.candidates[classes].sum())


class Hindsight(NamedTuple):
    """The labels of two releases, and their names."""

    earlier: Labels
    later: Labels
    names: tuple[str, str]

    def judged(self, keys: pd.Index) -> np.ndarray:
        """Mask of the classes that can be ranked then and judged later."""
        sizes = self.earlier.sizes.reindex(keys, fill_value=0).to_numpy()
        ranked = (sizes > 0) & (self.candidates(keys).sum(axis=1) >= TOP)
        # Not `isin`, which would convert each of the later classes for every term asked about.
        return ranked & (self.later.classes.index.get_indexer(keys) >= 0)

    def candidates(self, keys: pd.Index) -> np.ndarray:
        """Classes by genes."""
        return ~self.earlier.settled(keys)

    def outcomes(self, dataset: Dataset, keys: pd.Index) -> np.ndarray:
        """Classes by genes."""
        gained = self.later.members(keys) & self.candidates(keys)
        outcomes = gained.astype(np.int8)
        if self.later.kind != "term":
            return outcomes
        for outcome, own in ((Outcome.HOMOLOGY, BY_HOMOLOGY), (Outcome.EXPERIMENT, EXPERIMENTAL)):
            outcomes[gained & by_evidence(dataset, self.later, own).members(keys)] = outcome
        return outcomes

    def record(
        self, dataset: Dataset, keys: pd.Index, scores: np.ndarray, leads: np.ndarray
    ) -> TrackRecord:
        """From the `scores` and `leads` of then, which are these classes by genes."""
        candidates, outcomes = self.candidates(keys), self.outcomes(dataset, keys)
        rows = np.array(list(map(_top, scores, candidates)))
        return TrackRecord(
            np.array(self.names),
            keys.to_numpy(str),
            self.earlier.sizes[keys].to_numpy(),
            candidates.sum(axis=1),
            (outcomes > 0).sum(axis=1),
            np.take_along_axis(outcomes, rows, 1),
            np.take_along_axis(leads, rows, 1),
            rows.astype(np.int32),
            self._popular(dataset, keys, candidates, outcomes > 0),
        )

    def _popular(
        self, dataset: Dataset, keys: pd.Index, candidates: np.ndarray, gained: np.ndarray
    ) -> np.ndarray:
        aspect = self.earlier.classes.at[keys[0], "aspect"]
        counts = popularity(dataset, self.earlier, aspect, of_candidates=True)
        confirmed = np.full((len(keys), len(MEASURES)), np.nan, np.float32)
        for measure, count in counts.items():
            order = np.argsort(-count, kind="stable")
            own = zip(gained[:, order], candidates[:, order], strict=True)
            confirmed[:, MEASURES.index(measure)] = [hit[free][:TOP].sum() for hit, free in own]
        return confirmed


def _top(scores: np.ndarray, candidates: np.ndarray) -> np.ndarray:
    rows = np.flatnonzero(candidates & (scores >= np.partition(scores[candidates], -TOP)[-TOP]))
    return rows[np.argsort(-scores[rows], kind="stable")[:TOP]]


def releases_for(dataset: Dataset, labels: Labels, aspect: str) -> tuple[str, str] | None:
    """The two releases that tell how far to trust a ranking from `labels`, if there are any."""
    if labels.kind != "term" or not labels.origin.get("release"):
        return None
    # With labels hidden or changed, the later release would give them away.
    stated = dataset.term_labels(**labels.origin)
    whole = labels.read_for(aspect).digest == stated.read_for(aspect).digest
    return release_pair(dataset, labels.origin["release"], aspect) if whole else None


def hindsight(dataset: Dataset, labels: Labels, aspect: str) -> Hindsight | None:
    if not (names := releases_for(dataset, labels, aspect)):
        return None
    earlier, later = (
        dataset.term_labels(name, labels.origin["excluded_evidence"]).read_for(aspect)
        for name in names
    )
    return Hindsight(earlier, later, names)
