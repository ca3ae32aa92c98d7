"""A family's scores: for one class when it is asked for, and what a walk over all of them keeps."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import special

from pucore.auto.all_classes import data_evidence
from pucore.auto.discovery import correction, discovery_rows, walk
from pucore.auto.family import Family, Rows, joined
from pucore.auto.model import LEAST_MATCH, LEAST_PROBABILITY, Model, expected_cut
from pucore.cache.decorator import cached, is_ready, is_stored

LOWEST_PROBABILITY = 0.01
#: A class is scored with all its descendants. With more than these, that would be a wait.
_QUICK_DESCENDANTS = 24
_OF_CLASS = ("score", "tested", "gains", "data_score", "match")

_answer_first: ContextVar[bool] = ContextVar("answer_first", default=False)


class Likely(NamedTuple):
    """The pairs of a gene and a class that are known or could be listed, in the genes' order."""

    keys: pd.Index
    #: For each class, what its probabilities are to be compared with. None if it has none.
    chances: np.ndarray | None
    #: For each pair: the gene's `row`, the class's `place` in `keys`, the `score`, the kind of
    #: `lead` and, unless the classes were too few for one, the log odds of the `match`.
    pairs: Rows

    def of_gene(self, row: int) -> pd.DataFrame:
        rows = self.pairs["row"]
        return self.table(slice(*np.searchsorted(rows, np.array([row, row + 1], rows.dtype))))

    def table(self, chosen: slice | np.ndarray) -> pd.DataFrame:
        """Of the `chosen` pairs: `key`, `row`, `lead`, `score`, `probability`, `gain`, `match`."""
        pairs = {name: values[chosen] for name, values in self.pairs.items()}
        places, absent = pairs.pop("place"), pairs["score"] * np.nan
        probability = absent if self.chances is None else special.expit(pairs["score"])
        return pd.DataFrame(pairs).assign(
            key=self.keys[places],
            probability=probability,
            gain=absent if self.chances is None else probability / self.chances[places],
            match=special.expit(pairs.get("match", absent)),
        )


@contextmanager
def answering_first() -> Iterator[None]:
    """For those who survey later, in the background: a class does not wait for its family."""
    token = _answer_first.set(True)
    try:
        yield
    finally:
        _answer_first.reset(token)


def class_model(family: Family, key: str) -> Model:
    at = family.keys.get_loc(key)
    affordable = not family.is_large and not _answer_first.get()
    if affordable or is_ready(_survey, family) or is_stored(_survey, family):
        survey = _survey(family)
        for place in np.flatnonzero(survey["classes"] == at):
            kept = slice(place, place + 1)
            return model_of(
                family, {n: survey[n][kept] for n in ("classes", *_OF_CLASS) if n in survey}
            )
    *_, last = (
        {name: values[-1:].copy() for name, values in rows.items()}
        for rows in walk(family, family.hierarchy.under([at]), discovery_rows)
    )
    return model_of(family, last)


def all_rows(family: Family, genes: slice) -> Rows:
    """Every class's `score`, `match` if that differs, and `cuts`, for some genes."""

    def cut(rows: Rows) -> Rows:
        found = {name: rows[name][:, genes].copy() for name in ("score", "match") if name in rows}
        return found | {"classes": rows["classes"], "cuts": _cuts(family, rows)}

    whole = family.hierarchy.under()
    parts = walk(family, whole, discovery_rows) if family.is_large else [_survey(family)]
    rows = joined(list(map(cut, parts)))
    return {name: rows.pop(name)[np.argsort(whole)] for name in list(rows)}


def model_of(family: Family, rows: Rows) -> Model:
    scores: dict[str, Any] = {name: rows[name] for name in _OF_CLASS if name in rows}
    return Model(
        family.keys[rows["classes"]],
        family.compared_by,
        calibrated=True,
        cuts=_cuts(family, rows),
        tested_cuts=_expected_cuts(family, rows["tested"]),
        chances=chances(family, rows["classes"]),
        **scores,
        **data_evidence(family),
    )


def chances(family: Family, classes: np.ndarray) -> np.ndarray | None:
    """The share of all genes that classes like each one gained."""
    record, calibration = correction(family)
    if not record or not calibration:
        return None
    overall = record.chance(record.known > 0)
    sizes, places = np.unique(family.sizes[classes], return_inverse=True)
    return np.array([record.chance(record.like(size)) or overall for size in sizes])[places]


@cached(keep=24)
def likely(family: Family) -> Likely:
    pairs = {
        n.removeprefix("pair "): v for n, v in _survey(family).items() if n.startswith("pair ")
    }
    return Likely(family.keys, chances(family, np.arange(len(family.keys))), pairs)


def _cuts(family: Family, rows: Rows) -> np.ndarray:
    if "match" in rows:
        candidates = ~family.labels.settled(family.keys[rows["classes"]])
        among = zip(rows["score"], candidates, strict=True)
        return np.array([expected_cut(row[free], LEAST_PROBABILITY) for row, free in among])
    if "data_score" in rows:
        return np.array([expected_cut(row, LEAST_MATCH) for row in rows["score"]])
    return _expected_cuts(family, rows["tested"])


def _expected_cuts(family: Family, tested: np.ndarray) -> np.ndarray:
    return np.array([expected_cut(row[family.learned_from]) for row in tested])


@cached(keep=24, on_disk=True)
def _survey(family: Family) -> dict[str, Any]:
    """The likely pairs, and the rows of all classes or, in a large family, of the broad ones."""
    hierarchy, kept, pairs = family.hierarchy, [], []
    for rows in walk(family, hierarchy.under(), discovery_rows):
        pairs.append(_likely_pairs(family, rows))
        slow = (len(hierarchy.under([at])) > _QUICK_DESCENDANTS for at in rows["classes"].tolist())
        keep = np.fromiter(slow, bool) if family.is_large else slice(None)
        kept.append({name: rows[name][keep] for name in ("classes", *_OF_CLASS) if name in rows})
    found = joined(pairs)
    order = np.argsort(found["row"], kind="stable")
    return joined(kept) | {f"pair {name}": found.pop(name)[order] for name in list(found)}


def _likely_pairs(family: Family, rows: Rows) -> Rows:
    classes, score, match = rows["classes"], rows["score"], rows.get("match", rows["score"])
    least = special.logit(LOWEST_PROBABILITY) - 1e-3
    at = np.nonzero((np.maximum(score, match) >= least) | family.members(classes))
    leads = rows["leads"] if "leads" in rows else family.leads(classes)
    return {
        "row": at[1].astype(np.min_scalar_type(score.shape[1])),
        "place": classes[at[0]].astype(np.min_scalar_type(len(family.keys))),
        "score": score[at],
        "match": match[at],
        "lead": leads[at],
    }
