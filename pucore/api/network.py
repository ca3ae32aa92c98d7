"""Every regulator's predictions, merged into one network."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import pandas as pd
import scipy

from pucore.api.result import Result
from pucore.cache.decorator import cached
from pucore.datasets.dataset import Dataset
from pucore.datasets.labels import Labels
from pucore.errors import InputError
from pucore.methods.run import method_scores, scores_together, usable_settings
from pucore.parallel import parallel_map
from pucore.tasks.method import Scores, Settings
from pucore.tasks.task import Task

_ARRAYS = ("score", "predicted", "match", "took_as_negative")
#: Of the smallest regulons, as many as show what their scores are like.
_MOST_TYPICAL = 60


@dataclass(frozen=True, eq=False)
class PredictedNetwork:
    """A result for each regulator, with scores that can be compared between regulators."""

    settings: Settings
    results: "_Results"
    #: By regulator: why another method stood in, or why it is missing from `results`.
    notes: Mapping[str, str]

    def __repr__(self) -> str:
        return f"<Network of {len(self.results)} regulators by {self.settings.method_name}>"

    def each_result(self) -> Iterator[Result]:
        """Yield the result of every regulator in turn, which is quicker than asking for each."""
        plan, kept = self.results.plan, self.results.kept
        if not self.settings.method.fits_all_classes:
            yield from self.results.values()
            return
        together = scores_together(self.settings, [plan[key][0] for key in plan if key not in kept])
        for key, (task, used) in plan.items():
            yield Result(task, used, kept.get(key) or next(together)[1])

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


@dataclass(frozen=True, eq=False)
class _Results(Mapping[str, Result]):
    """Those of `auto` are made when asked for: a thousand of them would fill the memory."""

    plan: dict[str, tuple[Task, Settings]]
    kept: dict[str, Scores]

    def __getitem__(self, regulator: str) -> Result:
        task, used = self.plan[regulator]
        return Result(task, used, self.kept.get(regulator) or method_scores(used, task))

    def __iter__(self) -> Iterator[str]:
        return iter(self.plan)

    def __len__(self) -> int:
        return len(self.plan)


@cached(keep=3)
def rank_network(dataset: Dataset, labels: Labels, settings: Settings) -> PredictedNetwork:
    """The network learned from `labels`. It reports progress."""
    plan, notes = {}, {}
    for regulator in labels.classes.index:
        task = Task(dataset, labels, regulator)
        try:
            used, notes[regulator] = usable_settings(task, settings)
            plan[regulator] = task, used
        except InputError as error:
            notes[regulator] = str(error)
    if not plan:
        raise InputError(f"No regulator of {dataset.name} has a known target or a profile.")
    results = _Results(plan, kept := dict[str, Scores]())
    for method in dict.fromkeys(used for _, used in plan.values()):
        if not method.method.fits_all_classes:
            tasks = [task for task, used in plan.values() if used == method]
            kept.update(zip((task.key for task in tasks), _scores(tasks, method), strict=True))
    own = sorted((key for key in plan if plan[key][1] == settings), key=labels.sizes.get)
    if own and (stood_in := [key for key in plan if plan[key][1] != settings]):
        smallest = map(results.__getitem__, own[: min(max(1, len(own) // 4), _MOST_TYPICAL)])
        typical = np.concatenate([one.scores.score[~one.task.positive] for one in smallest])
        rescaled = _on_scale_of(typical, np.array([results[key].scores.score for key in stood_in]))
        for key, score in zip(stood_in, rescaled, strict=True):
            kept[key] = replace(results[key].scores, score=score)
    elif own:
        # Whatever would be refused is refused now.
        results[own[0]]
    return PredictedNetwork(settings, results, {key: note for key, note in notes.items() if note})


def _scores(tasks: list[Task], settings: Settings) -> list[Scores]:
    if not settings.method.supervised:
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
    level_shares = scipy.stats.rankdata(typical)[np.unique(typical, return_index=True)[1]] / len(
        typical
    )
    shares = scipy.stats.rankdata(scores).reshape(scores.shape) / scores.size
    span = np.ptp(levels) or 1.0
    return np.interp(shares, [0, *level_shares], [levels[0] - span * 1e-3, *levels])
