"""Which annotation files are versions of one another, and which of them came first."""

import numpy as np
import pandas as pd

from pucore.cache.decorator import cached
from pucore.datasets.dataset import Dataset
from pucore.datasets.labels import Labels
from pucore.datasets.manifest import date_in, year_of
from pucore.datasets.ontology import ELECTRONIC, FROM_SEQUENCE, NO_DATA

ONTOLOGY_ID = r"^([A-Za-z]+):\d+$"
#: Of the smaller file's terms, and then of its annotations, the share that the other has too.
_SHARED_TERMS, _SHARED_ANNOTATIONS = 0.5, 0.3
#: A file with less than this share of another's annotations is an extract of it.
_EXTRACT = 0.1
#: A probability is that of being confirmed within so many years.
HORIZON, HORIZON_IN_WORDS = 4, "within four years"
#: An evidence code whose annotations grew more than so many times came in a wave of curation.
WAVE = 2


def are_versions(
    files: dict[str, pd.DataFrame], *, named: bool = False, predicted: bool = False
) -> bool:
    """Return whether two files' annotations, given by file name, are two states of one collection.

    If the user `named` them as releases, it is enough that they speak of the same terms. Two
    programs' `predicted` annotations agree as releases do, but neither confirms the other.
    """
    one, other = files.values()
    ontologies = [rows["term"].str.extract(ONTOLOGY_ID)[0] for rows in (one, other)]
    kinds = (kind.fillna(rows["term"]) for kind, rows in zip(ontologies, (one, other), strict=True))
    if _overlap(*map(set, kinds)) < _SHARED_TERMS:
        return False
    dates = set(filter(None, map(date_in, files)))
    dated = len(dates) == 2 and all(kind.notna().mean() > 0.5 for kind in ontologies)
    if named or (dated and not predicted):
        return True
    small, large = sorted(
        (set(rows["gene"] + " " + rows["term"]) for rows in (one, other)), key=len
    )
    alike = len(small) >= _EXTRACT * len(large) and _overlap(small, large) >= _SHARED_ANNOTATIONS
    return alike and not predicted


def _overlap(one: set[str], other: set[str]) -> float:
    return len(one & other) / min(len(one), len(other))


@cached(keep=8)
def releases_in_order(dataset: Dataset, releases: tuple[str, ...]) -> list[str]:
    """Return the releases from the earliest, by the dates in their names or else by their size."""
    if len(set(filter(None, map(date_in, releases)))) == len(releases):
        return sorted(releases, key=date_in)
    rows = dataset.table("annotations")
    stated = rows[~rows["evidence"].isin([NO_DATA, ELECTRONIC])]
    sizes = stated.drop_duplicates(["release", "gene", "term"])["release"].value_counts()
    return sorted(releases, key=lambda name: (sizes.get(name, 0), name))


def release_pair(dataset: Dataset, release: str, aspect: str) -> tuple[str, str] | None:
    """Return an earlier release and the one in use, for the terms of an aspect.

    The earlier one is about `HORIZON` years older, or without dates the earliest, so that it does
    not matter how often a dataset was refreshed. The earliest release is paired with the next.
    `release` is the one that was chosen.
    """
    if not (versions := _versions_of(dataset, aspect)):
        return None
    ordered = releases_in_order(dataset, versions)
    later = max(ordered.index(release if release in versions else versions[0]), 1)
    pairs = [(earlier, ordered[later]) for earlier in ordered[:later]]
    spans = [years_between(dataset, *pair) or np.inf for pair in pairs]
    return pairs[np.argmin(np.abs(np.log(np.divide(spans, HORIZON))))]


def years_between(dataset: Dataset, earlier: str, later: str) -> float | None:
    """Return the time between two releases, or None if their dates do not tell it."""
    dates = [dataset.manifest.release_date(release) for release in (earlier, later)]
    years = year_of(dates[1]) - year_of(dates[0]) if all(dates) else 0
    return years if years > 0 else None


def steady_codes(dataset: Dataset, earlier: str, later: str) -> str:
    """Return the evidence codes that came in no wave between two releases, parted by spaces."""
    rows = dataset.table("annotations")
    then, now = (
        rows["evidence"][rows["release"] == name].value_counts() for name in (earlier, later)
    )
    return " ".join(now.index[now <= WAVE * then.reindex(now.index, fill_value=0)])


def date_of_earlier(dataset: Dataset, labels: Labels, aspect: str) -> str | None:
    """Return the date of the labels of an aspect, if the dataset has a later release of them.

    It is None for the latest, whose ranking may read everything, and empty where it is unknown.
    """
    if labels.kind != "term" or not (versions := _versions_of(dataset, aspect)):
        return None
    used = dataset.manifest.releases_with(labels.origin.get("release", ""))
    release = next(name for name in used if name in versions)
    is_latest = release == releases_in_order(dataset, versions)[-1]
    return None if is_latest else dataset.manifest.release_date(release)


@cached(keep=16)
def _versions_of(dataset: Dataset, aspect: str) -> tuple[str, ...]:
    collections = dataset.manifest.versions
    if len(collections) > 1:
        having = {release for release, own, _ in _aspects(dataset).tolist() if own == aspect}
        collections = [versions for versions in collections if having.intersection(versions)]
    # Gene sets are all fitted together, and one collection's record is not true of another.
    if not aspect and len(collections) > 1:
        return ()
    return next((versions for versions in collections if len(versions) > 1), ())


@cached(keep=8, on_disk=True)
def _aspects(dataset: Dataset) -> np.ndarray:
    """Return a row for each release, aspect and evidence code that occur together."""
    rows = dataset.table("annotations").drop_duplicates(["release", "term", "evidence"])
    aspects = rows["term"].map(dataset.ontology.table["aspect"]).astype("str")
    rows = rows.assign(aspect=aspects.fillna(rows["aspect"]))
    return rows[["release", "aspect", "evidence"]].drop_duplicates().to_numpy(str)


def predicted_from_sequence(dataset: Dataset, labels: Labels, aspect: str | None = None) -> bool:
    """Return whether known genes of `aspect`, or of any aspect, were predicted from sequence."""
    if labels.kind != "term" or not dataset.manifest.labels_from_sequence:
        return False
    used = dataset.manifest.releases_with(labels.origin.get("release", ""))
    return FROM_SEQUENCE not in labels.origin.get("excluded_evidence", ()) and any(
        code == FROM_SEQUENCE and release in used and aspect in (None, own)
        for release, own, code in _aspects(dataset).tolist()
    )


def by_evidence(dataset: Dataset, labels: Labels, codes: str) -> Labels:
    """Return those of a release's `labels` that rest on one of these codes, parted by spaces."""
    others = set(dataset.table("annotations")["evidence"].unique()) - set(codes.split())
    origin = labels.origin
    return dataset.term_labels(origin["release"], others | set(origin["excluded_evidence"]))


@cached(keep=8, on_disk=True)
def evidence_codes(dataset: Dataset) -> np.ndarray:
    """Return the evidence codes, in any release, that could make a gene known."""
    codes = set(dataset.table("annotations")["evidence"].unique()) - {"", NO_DATA}
    return np.array(sorted(codes), str)
