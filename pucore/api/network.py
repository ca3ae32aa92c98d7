"""Every regulator's predictions, merged into one network."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import pandas as pd
from scipy import stats

from pucore.api.result import Result
from pucore.cache.decorator import cached
from pucore.datasets.dataset import Dataset
from pucore.datasets.labels import Labels
from pucore.errors import InputError
from pucore.methods.run import method_scores, usable_settings
from pucore.parallel import parallel_map
from pucore.tasks.method import Scores, Settings
from pucore.tasks.task import Task

_ARRAYS = ("score", "predicted", "match", "took_as_negative")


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

        The columns are those of `Result.table`, with `target` for the gene's id.
        """
        tables = []
        for regulator in self.results if regulators is None else regulators:
            result = self.results[regulator]
            known = result.table(include_known=True, explained=0).query("known == 1")
            tables += [result.table(top or None), known.drop(columns="known_negative")]
        merged = pd.concat(tables).rename(columns={"gene": "target"}).fillna({"evidence": ""})
        return merged.sort_values("score", ascending=False, kind="stable", ignore_index=True)


@cached(keep=3)
def rank_network(dataset: Dataset, labels: Labels, settings: Settings) -> PredictedNetwork:
    """The network learned from `labels`. It reports progress."""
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
    scores: dict[Task, Scores] = {}
    for used in dict.fromkeys(plan.values()):
        tasks = [task for task in plan if plan[task] == used]
        scores.update(zip(tasks, _scores(tasks, used), strict=True))
    own = sorted((task for task in plan if plan[task] == settings), key=lambda t: t.positive.sum())
    if own and (stood_in := [task for task in plan if plan[task] != settings]):
        smallest = own[: max(1, len(own) // 4)]
        typical = np.concatenate([scores[task].score[~task.positive] for task in smallest])
        rescaled = _on_scale_of(typical, np.array([scores[task].score for task in stood_in]))
        for task, score in zip(stood_in, rescaled, strict=True):
            scores[task] = replace(scores[task], score=score)
    results = {task.key: Result(task, used, scores[task]) for task, used in plan.items()}
    return PredictedNetwork(settings, results, {key: note for key, note in notes.items() if note})


def _scores(tasks: list[Task], settings: Settings) -> list[Scores]:
    if settings.method.fits_all_classes or not settings.method.supervised:
        return list(map(partial(method_scores, settings), tasks))
    stored = _stored_scores(tasks, settings)
    return [
        Scores(
            **{name: stored[name][row] for name in _ARRAYS if name in stored},
            notes=tuple(str(note).splitlines()),
        )
        for row, note in enumerate(stored["notes"])
    ]


@cached(keep=1, on_disk=True)
def _stored_scores(tasks: list[Task], settings: Settings) -> dict[str, np.ndarray]:
    """Tasks by genes, for a method that must be fitted for each. The models are not kept."""
    fitted = parallel_map(partial(method_scores, settings), tasks, "Ranking genes", here=1)
    scores = [replace(one, model=None) for one in fitted]
    return {
        name: np.array([getattr(one, name) for one in scores])
        for name in _ARRAYS
        if getattr(scores[0], name) is not None
    } | {"notes": np.array(["\n".join(one.notes) for one in scores])}


def _on_scale_of(typical: np.ndarray, scores: np.ndarray) -> np.ndarray:
    """`scores` in their own order, but distributed like `typical`.

    A stand-in method has another scale, on which its guesses might top the merged network.
    """
    levels = np.unique(typical)
    level_shares = stats.rankdata(typical)[np.unique(typical, return_index=True)[1]] / len(typical)
    shares = stats.rankdata(scores).reshape(scores.shape) / scores.size
    span = np.ptp(levels) or 1.0
    return np.interp(shares, [0, *level_shares], [levels[0] - span * 1e-3, *levels])
