"""Every regulator's predictions, merged into one network."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from types import MappingProxyType
from typing import Any

import numpy as np
import pandas as pd
from scipy import stats

from pucore.cache.keys import digest
from pucore.datasets.cache import cached_array
from pucore.datasets.catalogue import load
from pucore.datasets.dataset import Dataset
from pucore.datasets.labels import Labels
from pucore.errors import InputError
from pucore.memo import Memo
from pucore.methods.table import DEFAULT_METHOD
from pucore.ranking.result import Result, Scores
from pucore.ranking.run import run_all
from pucore.ranking.settings import Settings
from pucore.ranking.task import Task
from pucore.regulation.links import keep_share, regulator_labels
from pucore.regulation.predict import target_table, usable_settings

_CELL = np.dtype([("score", "f8"), ("probability", "f8"), ("predicted", "?"), ("negative", "?")])

_networks = Memo(3)


@dataclass(frozen=True, eq=False)
class PredictedNetwork:
    """A result for each regulator, with scores that can be compared between regulators."""

    settings: Settings
    results: Mapping[str, Result]
    #: By regulator: why another method stood in, or why it is missing from `results`.
    notes: Mapping[str, str]

    def __repr__(self) -> str:
        return f"<Network of {len(self.results)} regulators by {self.settings.method_name}>"

    def links(self, top: int | None = 50, regulators: Iterable[str] | None = None) -> pd.DataFrame:
        """All known links and each regulator's `top` candidates, best first.

        The columns are those of `target_table`, with `target` for the gene's id, and `rank`: a
        candidate's place on its regulator's list, or 0 for a known link.
        """
        tables = []
        for regulator in self.results if regulators is None else regulators:
            table = target_table(self.results[regulator], include_known=True)
            rank = (1 - table["known"]).cumsum() * (1 - table["known"])
            tables.append(table.assign(rank=rank)[rank <= (top or len(table))])
        merged = pd.concat(tables).rename(columns={"gene": "target"})
        return merged.sort_values("score", ascending=False, kind="stable", ignore_index=True)


def predict_network(
    dataset: str | Path | Dataset,
    method: str = DEFAULT_METHOD,
    *,
    known_share: float = 1.0,
    **settings: Any,
) -> PredictedNetwork:
    """Predict the targets of every regulator. The keywords are as in `predict_targets`."""
    checked = Settings.of(method, **settings)
    dataset = load(dataset)
    labels = regulator_labels(dataset)
    kept = keep_share(labels, known_share, checked.seed, groups=dataset.operon_groups)
    return run_network(dataset, kept, checked)


def run_network(dataset: Dataset, labels: Labels, settings: Settings) -> PredictedNetwork:
    """The network learned from `labels`. Reports progress, and is cached in memory and on disk."""
    key = digest(dataset.digest, labels.digest, labels.origin, settings)
    return _networks.get((dataset, key), lambda: _assemble(dataset, labels, settings, key))


def _assemble(dataset: Dataset, labels: Labels, settings: Settings, key: str) -> PredictedNetwork:
    plan: dict[Task, Settings] = {}
    notes = {}
    for regulator in labels.classes.index:
        task = Task(dataset, labels, regulator)
        try:
            plan[task], notes[regulator] = usable_settings(task, settings)
        except InputError as error:
            notes[regulator] = str(error)
    if not plan:
        raise InputError(f"No regulator of {dataset.name} has a known target or a profile.")
    scored = cache(lambda: _score(plan, settings))
    # `auto` caches its own model, from which every answer is immediate.
    if settings.method.sources == "learned":
        cells, remarks = scored()
    else:
        cells = cached_array("network", key, lambda: scored()[0])
        remarks = cached_array("network-notes", key, lambda: scored()[1])
    results = {
        task.key: Result(task, used, _as_scores(row, str(remark)))
        for (task, used), row, remark in zip(plan.items(), cells, remarks, strict=True)
    }
    notes = {regulator: note for regulator, note in notes.items() if note}
    return PredictedNetwork(settings, MappingProxyType(results), MappingProxyType(notes))


def _score(plan: dict[Task, Settings], settings: Settings) -> tuple[np.ndarray, np.ndarray]:
    """For each task a row of cells, and its method's notes as one text."""
    tasks = list(plan)
    cells = np.zeros((len(tasks), len(tasks[0].dataset)), _CELL)
    remarks = [""] * len(tasks)
    for used in dict.fromkeys(plan.values()):
        rows = [row for row, task in enumerate(tasks) if plan[task] == used]
        for row, result in zip(rows, run_all([tasks[row] for row in rows], used), strict=True):
            scores, cell = result.scores, cells[row]
            remarks[row] = " ".join(scores.notes)
            cell["score"], cell["predicted"] = scores.score, scores.predicted
            cell["probability"] = np.nan if scores.probability is None else scores.probability
            cell["negative"] = False if scores.took_as_negative is None else scores.took_as_negative
    stood_in = np.array([used != settings for used in plan.values()])
    if stood_in.any() and not stood_in.all():
        own = sorted(np.flatnonzero(~stood_in), key=lambda row: tasks[row].positive.sum())
        smallest = own[: max(1, len(own) // 4)]
        typical = np.concatenate([cells["score"][row, ~tasks[row].positive] for row in smallest])
        cells["score"][stood_in] = _on_scale_of(typical, cells["score"][stood_in])
    return cells, np.array(remarks)


def _on_scale_of(typical: np.ndarray, scores: np.ndarray) -> np.ndarray:
    """`scores` in their own order, but distributed like `typical`.

    A stand-in method has another scale, on which its guesses might top the merged network.
    """
    levels = np.unique(typical)
    level_shares = stats.rankdata(typical)[np.unique(typical, return_index=True)[1]] / len(typical)
    shares = stats.rankdata(scores).reshape(scores.shape) / scores.size
    span = np.ptp(levels) or 1.0
    return np.interp(shares, [0, *level_shares], [levels[0] - span * 1e-3, *levels])


def _as_scores(cells: np.ndarray, remark: str) -> Scores:
    return Scores(
        score=cells["score"],
        predicted=cells["predicted"],
        probability=None if np.isnan(cells["probability"]).all() else cells["probability"],
        took_as_negative=cells["negative"] if cells["negative"].any() else None,
        notes=(remark,) if remark else (),
    )
