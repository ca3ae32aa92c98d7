"""Genes to test beside a shortlist: some that must come out positive, and some that should not."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from pucore.cache.decorator import cached
from pucore.datasets.dataset import Dataset
from pucore.datasets.ontology import EXPERIMENTAL
from pucore.datasets.releases import by_evidence
from pucore.sources.copies import close_paralogues
from pucore.tasks.outcomes import ON_YOUR_LIST
from pucore.tasks.popularity import popularity
from pucore.tasks.ranking import Ranking
from pucore.tasks.task import Task

#: Gives the first so many of some rows, with no two closely related.
Picker = Callable[[np.ndarray, int], list[int]]


def positive_controls(
    result: Ranking, allowed: np.ndarray, number: int, spread: Picker
) -> dict[int, str]:
    """By row, with the reason: the known genes that fit best, by experiment where that is told."""
    task = result.task
    rows = np.flatnonzero(task.positive & allowed)
    if not number or not len(rows):
        return {}
    shown = _by_experiment(task.without_outcomes) | task.confirmed
    # A twin may cover for a gene that is knocked out.
    twinned = np.diff(close_paralogues(task.dataset).indptr) > 0
    rows = rows[np.lexsort((-result.scores.score[rows], twinned[rows], ~shown[rows]))]
    known = {"term": "Has the term", "regulator": "A known target", "list": ON_YOUR_LIST}
    reasons = np.where(task.confirmed, "Confirmed by you", known[task.kind])
    return {
        row: reasons[row] + ", by experiment" * bool(shown[row] and not task.confirmed[row])
        for row in spread(rows, number)
    }


def negative_controls(
    result: Ranking, allowed: np.ndarray, picks: list[int], number: int
) -> dict[int, str]:
    """By row, with the reason: genes from the lower half of the ranking, each like one pick."""
    task, traits = result.task, _traits(result.task.dataset)
    free = allowed & ~task.electronic & (result.ranks > result.ranks.max() / 2)
    names, values, found = task.dataset.genes["name"].array, traits.to_numpy(), {}
    for at in np.linspace(0, len(picks), min(number, len(picks), free.sum()), endpoint=False):
        pick, rows = picks[int(at)], np.flatnonzero(free)
        apart = ((values[rows] - values[pick]) ** 2).sum(axis=1)
        row = int(rows[np.lexsort((-result.ranks[rows], apart))[0]])
        matched = f", and like {names[pick]} in {', '.join(traits)}" * bool(values.size)
        found[row], free[row] = f"Ranked low{matched}", False
    return found


def _by_experiment(task: Task) -> np.ndarray:
    if task.kind != "term" or not task.labels.origin.get("release"):
        return np.zeros(len(task.dataset), bool)
    return by_evidence(task.dataset, task.labels, EXPERIMENTAL).members(pd.Index([task.key]))[0]


@cached(keep=4)
def _traits(dataset: Dataset) -> pd.DataFrame:
    """What can sway an assay whatever a gene does. Each column is a rank from 0 to 1."""
    counts = popularity(dataset, None, "", of_candidates=True)
    traits = pd.DataFrame({f"number of {name}": one for name, one in counts.items()})
    traits = traits.reindex(range(len(dataset))).set_axis(dataset.genes.index)
    if dataset.has("proteins"):
        traits["protein length"] = dataset.table("proteins").set_index("gene")["sequence"].str.len()
    if dataset.has("expression"):
        traits["mean expression"] = dataset.table("expression").mean(axis="columns")
    # Genes that were not measured match one another.
    return traits.loc[:, traits.nunique() > 1].rank(pct=True).fillna(0)
