"""What differs between two results for the same genes."""

import numpy as np
import pandas as pd

from pucore.tasks.ranking import Ranking
from pucore.wording import examples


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
    if task.before:
        choices["Your outcomes"] = f"{task.confirmed.sum()} confirmed, {task.refuted.sum()} refuted"
    if result.filters.chosen:
        choices["Filters"] = result.filters.in_words(result.task)
    return choices | {"Known genes": str(task.positive.sum()), "Seed": str(settings.seed)}


def changed_choices(pinned: Ranking, current: Ranking) -> pd.DataFrame:
    both = pd.DataFrame({"Pinned": described(pinned), "Current": described(current)}).fillna("–")
    return both[both["Pinned"] != both["Current"]]


def rank_changes(pinned: Ranking, current: Ranking, top: int) -> pd.DataFrame:
    """The genes in the `top` of either result, with their rank in each (NA if no candidate)."""
    return _ranks(current, {"pinned": pinned.candidates, "current": current.candidates}, top)


def moved_by_outcomes(before: Ranking, after: Ranking, top: int) -> pd.DataFrame:
    """Likewise, with both ranks counted among the genes that are still untested."""
    untested = before.candidates[after.ranks[before.candidates] > 0]
    return _ranks(after, {"before": untested, "after": after.candidates}, top)


def moves_in_words(moved: pd.DataFrame, top: int) -> str:
    was, now = ((moved[when] <= top).fillna(False) for when in ("before", "after"))
    if not (now & ~was).any():
        return f"The top {top} untested candidates are the same genes as before."
    fell = moved[was & ~now].sort_values("before")["name"]
    return (
        f"New in the top {top} untested candidates: {examples(moved['name'][now & ~was], 8)}."
        + f" Out of it: {examples(fell, 8)}." * bool(len(fell))
    )


def _ranks(result: Ranking, orders: dict[str, np.ndarray], top: int) -> pd.DataFrame:
    """Sorted by the last order."""
    ranks = pd.DataFrame(
        {name: pd.Series(np.arange(len(rows)) + 1, rows, "Int64") for name, rows in orders.items()}
    )
    ranks = ranks[(ranks <= top).any(axis="columns")].sort_values(list(orders)[-1])
    genes = result.task.dataset.genes.iloc[ranks.index]
    return ranks.assign(name=genes["name"].array, description=genes["description"].array)


def _in_words(value: object) -> str:
    if isinstance(value, list):
        return ", ".join(value) or "none"
    return f"{value:g}" if isinstance(value, float) else str(value)
