"""From what the data say to what is likely to be confirmed: annotations, then the track record."""

from collections.abc import Callable, Iterator
from contextlib import nullcontext
from dataclasses import asdict, fields
from pathlib import Path

import numpy as np

from pucore import progress
from pucore.auto.all_classes import data_rows
from pucore.auto.annotations import annotation_features
from pucore.auto.calibration import Calibration, fit_knots, fit_offsets, through, with_offsets
from pucore.auto.family import Family, Rows, joined
from pucore.auto.hierarchy import Batch
from pucore.auto.model import place_known
from pucore.cache.decorator import cached
from pucore.cache.keys import digest
from pucore.datasets.catalogue import BUNDLED, load
from pucore.datasets.dataset import Dataset
from pucore.installation import BUNDLED_FOLDER
from pucore.parallel import serial_blas
from pucore.regulation.links import regulator_labels
from pucore.tasks.track_record import Hindsight, TrackRecord, hindsight, releases_for

#: A record is thin with fewer confirmations at the top of its lists, or in fewer of them.
_FEWEST_CONFIRMED, _FEWEST_LISTS = 50, 10
_PAIRS_AT_ONCE = 3_000_000
_RECORDS = BUNDLED_FOLDER / "track-records"


def walk(
    family: Family, classes: np.ndarray, rows_of: Callable[[Family, Batch], Rows]
) -> Iterator[Rows]:
    """The rows of `classes`, which are in the order of `Hierarchy.under`, a batch at a time.

    Each batch says which `classes` it has.
    """
    size = max(1, _PAIRS_AT_ONCE // len(family.dataset))
    for done, batch in enumerate(family.hierarchy.walk(classes, size)):
        # The first batch shows the progress of whatever must be fitted for it.
        steady = progress.as_part_of("Scoring every gene", done * size, len(classes))
        with serial_blas(), steady if done else nullcontext():
            rows = rows_of(family, batch)
        yield rows | {"classes": batch.classes}


def match_rows(family: Family, batch: Batch) -> Rows:
    """From one release alone."""
    if not family.reads_annotations:
        return data_rows(family, batch)
    calibration = Calibration(**_match_calibration(family._replace(complete=False)))
    rows, strength, known = _strength(family, batch)
    sizes = family.sizes[batch.classes]
    strength = with_offsets(calibration.offsets, strength, sizes, None)
    batch.lift("match", strength)
    place_known(strength, rows["tested"], known)
    return rows | {"data_score": rows["score"], "score": through(calibration.knots, strength)}


def discovery_rows(family: Family, batch: Batch) -> Rows:
    """With the `leads` too, if they were needed."""
    record, calibration = correction(family)
    rows = match_rows(family, batch)
    if not record or not calibration:
        return rows
    return corrected(family, batch, rows, calibration, int(record.known.max()))


def corrected(
    family: Family, batch: Batch, rows: Rows, calibration: Calibration, largest: int
) -> Rows:
    """A class larger than any in the record is treated as the `largest` there."""
    leads = {"leads": family.leads(batch.classes)} if family.complete else {}
    sizes = family.sizes[batch.classes].clip(max=largest)
    score = with_offsets(calibration.offsets, rows["score"], sizes, leads.get("leads"))
    batch.lift("corrected", score)
    place_known(score, rows["tested"], family.members(batch.classes))
    return rows | leads | {"match": rows["score"], "score": through(calibration.knots, score)}


@cached(keep=24)
def correction(family: Family) -> tuple[TrackRecord | None, Calibration | None]:
    """The family's record and calibration, if its ranking may learn from them."""
    names = releases_for(family.dataset, family.labels, family.aspect)
    # A ranking never learns from a release later than its own.
    if names and names[0] in family.dataset.manifest.releases_with(family.labels.origin["release"]):
        return None, None
    return family_record(family)


def _strength(family: Family, batch: Batch) -> tuple[Rows, np.ndarray, np.ndarray]:
    """The data's rows, the strength with each candidate's annotations, and the known genes."""
    rows, labels = data_rows(family, batch), family.labels
    features = annotation_features(family.dataset, labels, family.compared_by)
    columns = labels.classes.index.get_indexer(family.keys[batch.classes])
    strength, known = features.strength(columns, rows["score"]), family.members(batch.classes)
    place_known(strength, rows["tested"], known)
    return rows, strength, known


@cached(keep=24, on_disk=True, shipped=True)
def _match_calibration(family: Family) -> dict[str, np.ndarray]:
    def needed(family: Family, batch: Batch) -> Rows:
        rows, strength, known = _strength(family, batch)
        return {"strength": strength, "tested": rows["tested"], "known": known}

    rows = joined(list(walk(family, family.sample, needed)))
    known, sizes = rows["known"], family.sizes[rows["classes"]]
    everyone = np.broadcast_to(True, known.shape)
    with serial_blas():
        offsets = fit_offsets(rows["strength"], sizes, None, everyone, known)
    strength = with_offsets(offsets, rows.pop("strength"), sizes, None)
    family.hierarchy.at_once(rows["classes"]).lift("match", strength)
    place_known(strength, rows["tested"], known)
    return {"offsets": offsets, "knots": fit_knots(strength, sizes, everyone, known)}


@cached(keep=24)
def family_record(family: Family) -> tuple[TrackRecord | None, Calibration | None]:
    """The family's track record and, unless that is thin, the calibration that follows from it."""
    dataset, labels = family.dataset, family.labels
    names = releases_for(dataset, labels, family.aspect)
    if names and names[1] not in dataset.manifest.releases_with(labels.origin["release"]):
        later = dataset.term_labels(names[1], labels.origin["excluded_evidence"])
        labels = later.read_for(family.aspect)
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
    if not then.can_calibrate:
        return arrays
    records, sampled, sample = [], [], then.sample
    for rows in walk(then, then.hierarchy.under(), match_rows):
        if (judged := pair.judged(then.keys[rows["classes"]])).any():
            classes, scores = rows["classes"][judged], rows["score"][judged]
            part = {"classes": classes, "score": scores, "leads": then.leads(classes)}
            records.append(pair.record(family.dataset, then.keys[classes], scores, part["leads"]))
            sampled.append({name: of[np.isin(classes, sample)] for name, of in part.items()})
    if not records:
        return arrays
    record = TrackRecord.joined(records)
    confirmed = record.outcomes > 0
    if confirmed.sum() >= _FEWEST_CONFIRMED and confirmed.any(axis=1).sum() >= _FEWEST_LISTS:
        arrays |= _calibration(then, pair, joined(sampled))._asdict()
    return arrays | asdict(record)


def _calibration(then: Family, pair: Hindsight, rows: Rows) -> Calibration:
    keys, sizes = then.keys[rows["classes"]], then.sizes[rows["classes"]]
    kinds = rows["leads"] if then.complete else None
    counted, hits = pair.candidates(keys), pair.later.members(keys)
    offsets = fit_offsets(rows["score"], sizes, kinds, counted, hits)
    moved = with_offsets(offsets, rows["score"], sizes, kinds)
    then.hierarchy.at_once(rows["classes"]).lift("corrected", moved)
    return Calibration(offsets, fit_knots(moved, sizes, counted, hits))


_kept_record = cached(keep=1, on_disk=True)(measure_record)


def record_path(family: Family) -> Path:
    return _RECORDS / f"{family.dataset.name}-{family.aspect or family.labels.kind}.npz"


def record_donor(family: Family) -> Dataset | None:
    """Return the bundled E. coli if this family is its regulators, with data or links added.

    Their record cannot be measured again, since the earlier links do not come with pucore.
    """
    dataset, labels = family.dataset, family.labels
    if labels.kind != "regulator" or not family.complete:
        return None
    ecoli = load("ecoli")
    theirs, ours = (
        {source.checksum for source in one.manifest.sources if source.kind == "regulations"}
        for one in (ecoli, dataset)
    )
    extended = theirs <= ours and dataset.digest != ecoli.digest
    return ecoli if extended and labels.digest == regulator_labels(dataset).digest else None


def _identity(family: Family) -> str:
    return digest(family.dataset.digest, family.labels.digest, family.fewest, family.sources)


def _stored(family: Family) -> dict[str, np.ndarray] | None:
    """Return the bundled record that was made for this family, whatever its dataset's name."""
    donor = record_donor(family)
    for name in [donor.name] if donor else BUNDLED:
        path = _RECORDS / f"{name}-{family.aspect or family.labels.kind}.npz"
        if path.is_file():
            with np.load(path, allow_pickle=False) as stored:
                if donor or stored["made_for"][0] == _identity(family):
                    return dict(stored)
    return None
