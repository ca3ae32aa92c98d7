"""What differs between two results for the same genes."""

import numpy as np
import pandas as pd

from pucore.tasks.ranking import Ranking


def described(result: Ranking) -> dict[str, str]:
    """Everything that was chosen for a result, in words, by label."""
    settings, task = result.settings, result.task
    choices = {"Question": task.title, "Method": settings.method.title}
    for parameter in settings.method.parameters:
        value = settings.parameters[parameter.name]
        choices[parameter.label] = parameter.automatic if value is None else _in_words(value)
    if not settings.method.expression_only:
        weighted = not settings.method.learns_weights
        weights = settings.all_sources(task).items()
        choices["Sources"] = ", ".join(f"{s} × {w:g}" if weighted else s for s, w in weights)
    for name, value in task.labels.origin.items():
        choices[name.replace("_", " ").capitalize()] = _in_words(value)
    if result.filters.chosen:
        choices["Filters"] = result.filters.in_words(result.task)
    return choices | {"Known genes": str(task.positive.sum()), "Seed": str(settings.seed)}


def changed_choices(pinned: Ranking, current: Ranking) -> pd.DataFrame:
    both = pd.DataFrame({"Pinned": described(pinned), "Current": described(current)}).fillna("–")
    return both[both["Pinned"] != both["Current"]]


def rank_changes(pinned: Ranking, current: Ranking, top: int) -> pd.DataFrame:
    """The genes in the `top` of either result, with their rank in each (NA if no candidate)."""
    ranks = pd.DataFrame(
        {
            name: pd.Series(np.arange(len(result.candidates)) + 1, result.candidates, "Int64")
            for name, result in (("pinned", pinned), ("current", current))
        }
    )
    ranks = ranks[(ranks <= top).any(axis="columns")].sort_values("current")
    genes = current.task.dataset.genes.iloc[ranks.index]
    return ranks.assign(name=genes["name"].array, description=genes["description"].array)


def _in_words(value: object) -> str:
    if isinstance(value, list):
        return ", ".join(value) or "none"
    return f"{value:g}" if isinstance(value, float) else str(value)
