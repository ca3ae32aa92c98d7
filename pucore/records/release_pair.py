"""The labels of two releases, by which a ranking from the earlier one is judged."""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np
import pandas as pd

from pucore.datasets.catalogue import load
from pucore.datasets.dataset import Dataset
from pucore.datasets.labels import Labels
from pucore.datasets.ontology import BY_HOMOLOGY, EXPERIMENTAL
from pucore.datasets.releases import by_evidence, release_pair
from pucore.records.track_record import TOP, Outcome, TrackRecord
from pucore.regulation.links import regulator_labels
from pucore.sources.registry import sources_of
from pucore.tasks.popularity import MEASURES, popularity


class ReleasePair(NamedTuple):
    """A pair holds the labels of two releases, and their names."""

    earlier: Labels
    later: Labels
    names: tuple[str, str]

    def judged(self, keys: pd.Index) -> np.ndarray:
        """Return the mask of the classes that can be ranked then and judged later."""
        sizes = self.earlier.sizes.reindex(keys, fill_value=0).to_numpy()
        ranked = (sizes > 0) & (self.candidates(keys).sum(axis=1) >= TOP)
        # Not `isin`, which would convert each of the later classes for every term asked about.
        return ranked & (self.later.classes.index.get_indexer(keys) >= 0)

    def candidates(self, keys: pd.Index) -> np.ndarray:
        """Return the mask of the earlier release's candidates, as these classes by genes."""
        return ~self.earlier.settled(keys)

    def outcomes(self, dataset: Dataset, keys: pd.Index) -> np.ndarray:
        """Return each candidate's `Outcome`, as these classes by genes."""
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
        """Judge the earlier `scores` and `leads`, which are these classes by genes."""
        candidates, outcomes = self.candidates(keys), self.outcomes(dataset, keys)
        rows = np.array(list(map(_top, scores, candidates)))
        aspect = self.earlier.classes.at[keys[0], "aspect"]
        popular = np.full((len(keys), len(MEASURES)), np.nan, np.float32)
        for measure, count in popularity(dataset, self.earlier, aspect, of_candidates=True).items():
            order = np.argsort(-count, kind="stable")[: TOP + np.sum(~candidates, axis=1).max()]
            own = zip(outcomes[:, order] > 0, candidates[:, order], strict=True)
            popular[:, MEASURES.index(measure)] = [hit[free][:TOP].sum() for hit, free in own]
        counts = self.earlier.sizes[keys].to_numpy(), candidates.sum(1), (outcomes > 0).sum(1)
        tops = (np.take_along_axis(of, rows, 1) for of in (outcomes, leads))
        names = np.array(self.names), keys.to_numpy(str)
        return TrackRecord._make([*names, *counts, *tops, rows, popular])


def _top(scores: np.ndarray, candidates: np.ndarray) -> np.ndarray:
    rows = np.flatnonzero(candidates & (scores >= np.partition(scores[candidates], -TOP)[-TOP]))
    return rows[np.argsort(-scores[rows], kind="stable")[:TOP]]


def releases_for(dataset: Dataset, labels: Labels, aspect: str) -> tuple[str, str] | None:
    """Return the two releases that tell how far to trust a ranking from `labels`, or None."""
    if labels.kind != "term" or not labels.origin.get("release"):
        return None
    # With labels hidden or changed, the later release would give them away.
    stated = dataset.term_labels(**labels.origin)
    whole = labels.read_for(aspect).digest == stated.read_for(aspect).digest
    return release_pair(dataset, labels.origin["release"], aspect) if whole else None


def labels_of_pair(dataset: Dataset, labels: Labels, aspect: str) -> ReleasePair | None:
    """Return the labels of the releases that `releases_for` names, or None."""
    if not (names := releases_for(dataset, labels, aspect)):
        return None
    earlier, later = (
        dataset.term_labels(name, labels.origin["excluded_evidence"]).read_for(aspect)
        for name in names
    )
    return ReleasePair(earlier, later, names)


def borrows_record(dataset: Dataset, labels: Labels, sources: Collection[str]) -> bool:
    """Return whether these are E. coli's regulators with all sources, whatever was added to them.

    Their record comes with pucore and cannot be measured again, since the earlier links do not.
    """
    if labels.kind != "regulator" or not set(sources) >= sources_of(dataset).keys():
        return False
    theirs, ours = (
        {source.checksum for source in one.manifest.sources if source.kind == "regulations"}
        for one in (load("ecoli"), dataset)
    )
    return theirs <= ours and labels.digest == regulator_labels(dataset).digest
