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
from pucore.records.cells import (
    CELLS,
    GOES_WITH,
    KEEPS,
    POOL_OF,
    POOLS,
    best_of_each,
    cells_of,
    within_reach,
)
from pucore.records.track_record import TOP, Outcome, TrackRecord, named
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
        cells = cells_of(dataset, self.earlier, keys, leads)
        aspect = self.earlier.classes.at[keys[0], "aspect"]
        counts = popularity(dataset, self.earlier, aspect, of_candidates=True)
        orders = {MEASURES.index(name): np.argsort(-n, kind="stable") for name, n in counts.items()}
        popular = np.full((len(keys), len(MEASURES), POOLS), -1, np.int8)
        pools, gains = np.zeros((2, len(keys), POOLS), np.int32)
        filled, kept = np.zeros((len(keys), CELLS), np.uint8), []
        for at, (free, hit) in enumerate(zip(candidates, outcomes > 0, strict=True)):
            pool, sizes = POOL_OF[cells[at]], np.bincount(cells[at, free], minlength=CELLS)
            pools[at], filled[at] = np.bincount(POOL_OF, sizes), (GOES_WITH @ sizes).clip(max=TOP)
            gains[at] = np.bincount(pool[hit], minlength=POOLS)
            for measure, order in orders.items():
                popular[at, measure] = _hits_on_top(order[free[order]], pool, hit)
            kept.append(_entries(scores[at], free, cells[at], outcomes[at]))
        entries, rows = zip(*kept, strict=True)
        return TrackRecord(
            np.array(self.names),
            keys.to_numpy(str),
            self.earlier.sizes[keys].to_numpy(),
            pools,
            gains,
            filled,
            popular,
            np.array(list(map(len, entries))),
            np.concatenate(entries),
            np.concatenate(rows),
        )


def _hits_on_top(order: np.ndarray, pools: np.ndarray, hit: np.ndarray) -> np.ndarray:
    """Count the hits among the first `TOP` rows that each filter of `KEEPS` leaves of an order."""
    rows = order[best_of_each(pools[order], TOP)]
    kept = KEEPS[:, pools[rows]]
    return (kept & (kept.cumsum(axis=1) <= TOP) & hit[rows]).sum(axis=1)


def _entries(
    scores: np.ndarray, candidates: np.ndarray, cells: np.ndarray, outcomes: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Return one class's part of `TrackRecord.entries`, and of its `rows`."""
    rows = np.argsort(-scores)
    # This puts ties in the order of the genes, and takes far less time than a stable sort.
    places = np.append(0, scores[rows[1:]] != scores[rows[:-1]]).cumsum()
    rows = np.sort(places * len(rows) + rows) % len(rows)
    rows = rows[candidates[rows]]
    rows = rows[within_reach(cells[rows], TOP)]
    entries = cells[rows] + CELLS * outcomes[rows].astype(np.uint8)
    is_named = named(entries, np.array([len(rows)]))
    # The order between two named candidates changes no count, and sorted cells take less room.
    order = np.lexsort((entries, 2 * is_named.cumsum() - is_named))
    return entries[order[: np.flatnonzero(is_named)[-1] + 1]], rows[is_named].astype(np.int32)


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
