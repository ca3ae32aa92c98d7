"""From what the data say to what is likely to be confirmed: annotations, then the track record."""

from dataclasses import asdict, fields, replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from pucore.auto.all_classes import can_calibrate, family_model
from pucore.auto.annotations import AnnotationFeatures
from pucore.auto.calibration import Calibration, fit_knots, fit_offsets, through, with_offsets
from pucore.auto.features import Hierarchy
from pucore.auto.model import LEAST_PROBABILITY, Model, expected_cut, place_known
from pucore.auto.ridge import MOST_EXACT
from pucore.cache.decorator import cached
from pucore.cache.keys import digest
from pucore.datasets.catalogue import BUNDLED
from pucore.datasets.dataset import Dataset
from pucore.datasets.labels import Labels
from pucore.installation import BUNDLED_FOLDER
from pucore.parallel import serial_blas
from pucore.tasks.leads import lead_kinds
from pucore.tasks.method import ANNOTATIONS
from pucore.tasks.track_record import Hindsight, TrackRecord, hindsight, releases_for

#: A record is thin with fewer confirmations at the top of its lists, or in fewer of them.
_FEWEST_CONFIRMED, _FEWEST_LISTS = 50, 10


class Family(NamedTuple):
    """The classes of one aspect with at least `fewest` known genes, and how to rank for them."""

    dataset: Dataset
    labels: Labels
    aspect: str
    fewest: int
    sources: tuple[str, ...]
    #: Whether they are the default sources. Only then may the kinds of lead, which draw on all
    #: of them, correct the ranking.
    complete: bool
    seed: int

    @property
    def keys(self) -> pd.Index:
        classes = self.labels.classes
        return classes.index[
            (classes["aspect"] == self.aspect) & (self.labels.sizes >= self.fewest)
        ]

    @property
    def compared_by(self) -> tuple[str, ...]:
        return tuple(source for source in self.sources if source != ANNOTATIONS)

    def hierarchy(self, keys: pd.Index) -> Hierarchy:
        return Hierarchy(self.dataset.ontology if self.labels.kind == "term" else None, keys)

    def leads(self, keys: pd.Index) -> np.ndarray:
        return lead_kinds(self.dataset, self.labels, keys, self.sources)


@cached(keep=12)
def discovery_model(family: Family) -> Model | None:
    """None if the classes are too few to be fitted together."""
    if not (model := matching_model(family)):
        return None
    names = releases_for(family.dataset, family.labels, family.aspect)
    # A ranking never learns from a release later than its own.
    if names and names[0] in family.dataset.manifest.releases_with(family.labels.origin["release"]):
        return model
    record, calibration = family_record(family)
    if not record or not calibration:
        return model
    sizes = family.labels.sizes[model.keys]
    overall = record.chance(record.known > 0)
    chances = sizes.map({size: record.chance(record.like(size)) or overall for size in set(sizes)})
    corrected = _corrected(family, calibration, int(record.known.max()))
    return replace(model, match=model.score, chances=chances.to_numpy(), **corrected)


@cached(keep=6)
def matching_model(family: Family) -> Model | None:
    """From one release alone."""
    dataset, labels, keys = family.dataset, family.labels, family.keys
    if not can_calibrate(dataset, labels, keys):
        return None
    model = _data_model(family)
    # Held-out genes have no annotations to read, and a test compares only them.
    if ANNOTATIONS not in family.sources or labels.hidden.any():
        return model
    return replace(model, data_score=model.score, **_with_annotations(family))


def _data_model(family: Family) -> Model:
    dataset, sources = family.dataset, family.compared_by
    exact = len(dataset) <= MOST_EXACT
    return family_model(dataset, family.labels, family.keys, sources, family.seed, exact=exact)


@cached(keep=1, on_disk=True)
@serial_blas()
def _with_annotations(family: Family) -> dict[str, Any]:
    labels, model = family.labels, _data_model(family)
    features = AnnotationFeatures(family.dataset, labels, family.compared_by)
    strength = features.strength(labels.classes.index.get_indexer(model.keys), model.score)
    known, hierarchy = labels.members(model.keys), family.hierarchy(model.keys)
    sizes, everyone = known.sum(axis=1), np.broadcast_to(True, known.shape)
    place_known(strength, model.tested, known)
    offsets = fit_offsets(strength, sizes, None, everyone, known)
    strength = with_offsets(offsets, strength, sizes, hierarchy, None)
    place_known(strength, model.tested, known)
    score = through(fit_knots(strength, sizes, everyone, known), strength)
    return {"score": score, "cuts": np.array(list(map(expected_cut, score)))}


@cached(keep=1, on_disk=True)
@serial_blas()
def _corrected(family: Family, calibration: Calibration, largest: int) -> dict[str, Any]:
    """A class larger than any in the record is treated as the `largest` there."""
    model = matching_model(family)
    assert model
    known = family.labels.members(model.keys)
    leads = family.leads(model.keys) if family.complete else None
    sizes, hierarchy = known.sum(axis=1).clip(max=largest), family.hierarchy(model.keys)
    score = with_offsets(calibration.offsets, model.score, sizes, hierarchy, leads)
    place_known(score, model.tested, known)
    score = through(calibration.knots, score)
    rows = zip(score, ~family.labels.settled(model.keys), strict=True)
    cuts = [expected_cut(row[candidates], LEAST_PROBABILITY) for row, candidates in rows]
    return {"score": score, "cuts": np.array(cuts)}


@cached(keep=12)
def family_record(family: Family) -> tuple[TrackRecord | None, Calibration | None]:
    """The family's track record and, unless that is thin, the calibration that follows from it."""
    dataset, labels = family.dataset, family.labels
    if names := releases_for(dataset, labels, family.aspect):
        labels = dataset.term_labels(names[1], labels.origin["excluded_evidence"])
    family = family._replace(seed=0, labels=labels)
    if not (arrays := _stored(family)) and (pair := hindsight(dataset, labels, family.aspect)):
        arrays = _kept_record(family, pair)
    if not arrays or "keys" not in arrays:
        return None, None
    record = TrackRecord(**{field.name: arrays[field.name] for field in fields(TrackRecord)})
    return record, Calibration(arrays["offsets"], arrays["knots"]) if "knots" in arrays else None


@serial_blas()
def measure_record(family: Family, pair: Hindsight) -> dict[str, np.ndarray]:
    """Rank from the earlier labels, and judge by the later. These arrays are all that is stored."""
    arrays = {"made_for": np.array([_identity(family)])}
    then = family._replace(labels=pair.earlier)
    if not (model := matching_model(then)) or not (judged := pair.judged(model.keys)).any():
        return arrays
    keys, scores = model.keys[judged], model.score[judged]
    leads = then.leads(keys)
    record = pair.record(family.dataset, keys, scores, leads)
    confirmed = record.outcomes > 0
    if confirmed.sum() >= _FEWEST_CONFIRMED and confirmed.any(axis=1).sum() >= _FEWEST_LISTS:
        kinds = leads if family.complete else None
        counted, hits = pair.candidates(keys), pair.later.members(keys)
        offsets = fit_offsets(scores, record.known, kinds, counted, hits)
        moved = with_offsets(offsets, scores, record.known, then.hierarchy(keys), kinds)
        arrays |= {"offsets": offsets, "knots": fit_knots(moved, record.known, counted, hits)}
    return arrays | asdict(record)


_kept_record = cached(keep=1, on_disk=True)(measure_record)


def record_path(family: Family) -> Path:
    name = f"{family.dataset.name}-{family.aspect or family.labels.kind}.npz"
    return BUNDLED_FOLDER / "track-records" / name


def _identity(family: Family) -> str:
    return digest(family.dataset.digest, family.labels.digest, family.fewest, family.sources)


def _stored(family: Family) -> dict[str, np.ndarray] | None:
    if family.dataset.name not in BUNDLED or not record_path(family).exists():
        return None
    with np.load(record_path(family), allow_pickle=False) as stored:
        return dict(stored) if stored["made_for"][0] == _identity(family) else None
