"""Fitting a family's model, stage by stage. Each stage is kept under a key of what it reads."""

from collections.abc import Collection
from dataclasses import replace
from typing import Any

import numpy as np

from pucore.auto.calibration import Calibration, fit_knots, fit_size_weight
from pucore.auto.data_head import DataHead, Weights, fit_data_head
from pucore.auto.discovery_head import (
    DATA,
    DATA_WEIGHTS,
    DISCOVERY_WEIGHTS,
    data_log_odds,
    fit_discovery_head,
    strength,
)
from pucore.auto.lists import label_weights, practice_lists, trust_in_annotations
from pucore.auto.model import Model, with_known_placed
from pucore.auto.regression import Described, Sample, draw_pairs
from pucore.auto.waves import steadily_known
from pucore.cache import shipped
from pucore.cache.decorator import cached
from pucore.datasets.releases import HORIZON, HORIZON_IN_WORDS, years_between
from pucore.features.annotations import OF_ANNOTATIONS
from pucore.features.base import Pairs
from pucore.features.family import Family
from pucore.features.neighbours import named_views
from pucore.parallel import serial_blas
from pucore.records.release_pair import ReleasePair, borrows_record, labels_of_pair, releases_for
from pucore.records.track_record import TrackRecord
from pucore.sources.literature import LITERATURE
from pucore.sources.registry import known_by
from pucore.tasks.leads import lead_kinds

#: E. coli's record is stored under this name, since its earlier links do not come with pucore.
ECOLI_RECORD = "ecoli-record"
#: A record is thin with fewer confirmations at the top of its lists, or in fewer of them.
_FEWEST_CONFIRMED, _FEWEST_LISTS = 50, 10
#: A calibration is fitted on as many random classes as make so many pairs with the genes.
_CALIBRATED_PAIRS = 8_000_000
#: The discovery head sees up to so many confirmed pairs, and so many unconfirmed ones for each.
_DRAWN = 10_000, 8


@cached(keep=64)
def model_of(family: Family) -> Model:
    """Return the fitted model of a family, with what its track record teaches."""
    if not family.can_calibrate:
        return _fit_few(family)
    names = releases_for(family.dataset, family.labels, family.aspect)
    # A ranking never learns from a release later than its own.
    if (names and _is_of(family, names[0])) or "knots" not in (arrays := _record_arrays(family)):
        return fit_without_record(family)
    weights = dict(zip(arrays["features"].tolist(), arrays["weights"].tolist(), strict=True))
    model = fit_without_record(family, DISCOVERY_WEIGHTS | weights)
    earlier, later = arrays["releases"].tolist()
    years = years_between(family.dataset, earlier, later)
    times = HORIZON / years if years else 1
    calibration = Calibration(arrays["size"], arrays["knots"]).for_longer(times)
    return replace(
        model,
        calibrations=(*model.calibrations, calibration),
        record=family_record(family),
        horizon=HORIZON_IN_WORDS if years else f"in as long as from {earlier} to {later}",
        pace=times * float(arrays["steady share"]),
    )


def fit_without_record(family: Family, weights: dict[str, float] = DISCOVERY_WEIGHTS) -> Model:
    """Return the model that one release gives, whose scores are the log odds of the match."""
    model = _uncalibrated(family, weights)
    if not any(one.candidates_only for one in family.evidence):
        return model
    return replace(model, calibrations=(Calibration(**_match_calibration(family, weights)),))


def _uncalibrated(family: Family, weights: dict[str, float]) -> Model:
    return Model(family, DataHead(**_data_head(family.of_data)), weights, family.known)


def _fit_few(family: Family) -> Model:
    """Return the model of a gene list, or of classes that are too few to calibrate.

    Their data head leans on a prior, or on one source alone where that explains them better. A
    list's prior is learned from lists that are drawn from the dataset's own terms and regulons,
    where there are enough. Nothing about a list is stored.
    """
    usual, weights, known = _stored_prior(family, family.sources), DISCOVERY_WEIGHTS, family.known
    if family.labels.kind == "list":
        practice = replace(family.of_data, labels=practice_lists(family.dataset), seed=0)
        if practice.can_calibrate:
            head = _data_head(practice)
            usual = dict(zip(head["names"], head["weights"].mean(axis=0).T, strict=True))
        known, trust = label_weights(family), trust_in_annotations(family)
        weights = weights | {name: trust * weights[name] for name in OF_ANNOTATIONS}
    alone = [_stored_prior(family, [source]) for source in family.data_sources]
    return Model(family, DataHead(**fit_data_head(family, [usual, *alone])), weights, known)


def _stored_prior(family: Family, sources: Collection[str]) -> Weights:
    """Share the stored weight of each kind of feature among the views of these sources."""
    views = named_views(family)
    chosen = [name for name, view in views.items() if view.source in sources]
    shares = {name: (name in chosen) / len(chosen) for name in views}
    prior = {
        f"{kind}: {n}": np.multiply(w, shares[n]) for kind, w in DATA_WEIGHTS.items() for n in views
    }
    return prior | {"constant": DATA_WEIGHTS["constant"]}


@cached(keep=24)
def family_record(family: Family) -> TrackRecord | None:
    """Return how the family's candidates of an earlier release fared, if that can be known."""
    arrays = _record_arrays(family)
    return TrackRecord.stored(arrays) if "keys" in arrays else None


@serial_blas()
def measure_record(family: Family, pair: ReleasePair) -> dict[str, Any]:
    """Rank from the earlier labels and judge by the later. These arrays are all that is stored.

    Unless the record is thin, they also hold the weights and the calibration that it teaches.
    """
    then, records = family.from_earlier(pair.earlier), []
    if not then.can_calibrate or not (judged := pair.judged(then.keys)).any():
        return {"releases": np.array(pair.names)}
    model = fit_without_record(then)
    for classes, levels, _ in model.batches(model.hierarchy.under()):
        if len(keys := then.keys[classes[judged[classes]]]):
            leads = lead_kinds(then.dataset, then.labels, keys, then.sources)
            records.append(pair.record(then.dataset, keys, levels[judged[classes], 1], leads))
    record = TrackRecord.joined(records)
    confirmed = record.outcomes > 0
    if confirmed.sum() < _FEWEST_CONFIRMED or confirmed.any(axis=1).sum() < _FEWEST_LISTS:
        return record._asdict()
    gaining = then.keys.get_indexer(record.keys[record.gained > 0])
    weights = fit_discovery_head(confirmation_sample(model, pair, gaining), model.weights)
    learned = {"features": np.array(list(weights)), "weights": np.array(list(weights.values()))}
    return record._asdict() | learned | _calibration(_uncalibrated(then, weights), judged, pair)


def confirmation_sample(model: Model, pair: ReleasePair, classes: np.ndarray) -> Sample:
    """Draw candidates of these classes from the earlier release. A hit was confirmed later."""
    family = model.family

    def describe(some: np.ndarray) -> Described:
        features, keys = model.features(Pairs(some, family.known[some])), family.keys[some]
        values = {name: of for own in features for name, of in own.items()}
        values[DATA] = data_log_odds(features)
        candidates, later = pair.candidates(keys), pair.later.members(keys)
        likeness = np.exp(model.weights[DATA] * strength(model.weights, values), dtype=float)
        return values, candidates & later, candidates & ~later, likeness

    rng = np.random.default_rng(family.seed)
    return draw_pairs(classes, describe, len(family.dataset), _DRAWN, rng)


def _calibration(
    model: Model, usable: np.ndarray, pair: ReleasePair | None = None
) -> dict[str, np.ndarray]:
    """Calibrate on being confirmed in the `pair`'s later release, or without one on being known."""
    family, order = model.family, model.hierarchy.under()
    drawn = np.random.default_rng(family.seed).permutation(np.flatnonzero(usable))
    order = order[np.isin(order, drawn[: _CALIBRATED_PAIRS // len(family.dataset)])]
    tested, scores = np.concatenate([of for _, of, _ in model.batches(order)]).swapaxes(0, 1)
    keys, sizes = family.keys[order], family.sizes[order]
    known = family.labels.members(keys)
    counted = pair.candidates(keys) if pair else np.ones_like(known)
    hits = steadily_known(family.dataset, pair, keys) if pair else known
    scores = np.array(list(map(with_known_placed, scores, tested, known)))
    size = fit_size_weight(scores, sizes, counted, hits)
    scores += Calibration(size).offsets(sizes)
    model.hierarchy.lifting(order)(order, scores)
    found = {"size": size, "knots": fit_knots(scores, sizes, counted, hits)}
    if pair:
        gained = pair.later.members(keys)[counted].sum()
        found["steady share"] = np.array((hits[counted].sum() + 1) / (gained + 1))
    return found


@cached(keep=24, on_disk=True, shipped=True)
def _data_head(family: Family) -> dict[str, np.ndarray]:
    return fit_data_head(family, [_stored_prior(family, family.sources)])


@cached(keep=24, on_disk=True, shipped=True)
@serial_blas()
def _match_calibration(family: Family, weights: dict[str, float]) -> dict[str, np.ndarray]:
    return _calibration(_uncalibrated(family, weights), family.sizes >= 0)


def _record_arrays(family: Family) -> dict[str, Any]:
    """Both releases of a pair have the same record, which is always made with seed 0."""
    dataset, labels = family.dataset, family.labels
    if borrows_record(dataset, labels, family.sources):
        return shipped.read(ECOLI_RECORD)
    if not (names := releases_for(dataset, labels, family.aspect)):
        return {}
    if not _is_of(family, names[1]):
        labels = dataset.term_labels(names[1], labels.origin["excluded_evidence"])
    later = replace(family, labels=labels.read_for(family.aspect), seed=0)
    # A record's filters and baselines read these tables, whichever sources are in use.
    read = dataset.only("annotations", "interactions", LITERATURE)
    day = dataset.manifest.release_date(names[0])
    then = day, known_by(dataset, family.sources, day)
    return _record(later, read.digest, names, then, DISCOVERY_WEIGHTS, TrackRecord._fields)


def _is_of(family: Family, release: str) -> bool:
    return release in family.dataset.manifest.releases_with(family.labels.origin["release"])


@cached(keep=24, on_disk=True, shipped=True)
def _record(family: Family, *_also_read: object) -> dict[str, Any]:
    pair = labels_of_pair(family.dataset, family.labels, family.aspect)
    assert pair
    return measure_record(family, pair)
