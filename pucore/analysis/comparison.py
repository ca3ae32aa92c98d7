"""What differs between results for the same genes."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from pucore.tasks.outcomes import count_outcomes
from pucore.tasks.ranking import Ranking
from pucore.wording import count, examples

_NONE = "–"
#: Choices whose values speak for themselves.
_NAMING = ("Question", "Method")


def described(result: Ranking) -> dict[str, str]:
    """Everything that was chosen for a result, in words, by label."""
    settings, task = result.settings, result.task
    choices = {"Question": task.title, "Method": settings.method.title}
    for parameter in settings.method.parameters:
        choices[parameter.label] = parameter.in_words(settings.parameters[parameter.name])
    if not settings.method.expression_only:
        weighted = not settings.method.learns_weights
        weights = settings.all_sources(task).items()
        choices["Sources"] = ", ".join(
            f"{s} × {w:g}" if weighted and w != 1 else s for s, w in weights
        )
    for name, value in task.labels.origin.items():
        choices[name.replace("_", " ").capitalize()] = _in_words(value)
    if task.kind == "regulator":
        choices["Known share"] = f"{task.labels.origin.get('known_share', 1):.0%}"
    tested = "{} confirmed, {} refuted".format(*count_outcomes(result.outcomes))
    choices["Your outcomes"] = tested if task.before else "none"
    if result.filters.chosen:
        choices["Filters"] = result.filters.in_words(result.task)
    return choices | {"Known genes": str(task.positive.sum()), "Seed": str(settings.seed)}


def differing_choices(runs: Sequence[Ranking]) -> pd.DataFrame:
    """A row for each choice that is not the same in all, and a column for each run."""
    chosen = list(map(described, runs))
    if runs[0].task.kind == "list":
        for own, more in zip(chosen, _differing_lists(runs), strict=True):
            own |= more
    rows = {label: [own.get(label, _NONE) for own in chosen] for one in chosen for label in one}
    differing = {label: row for label, row in rows.items() if len(set(row)) > 1}
    return pd.DataFrame.from_dict(differing, "index", columns=range(len(runs)))


def _differing_lists(runs: Sequence[Ranking]) -> list[dict[str, str]]:
    """Return, for each run, the listed genes and the negatives that some other run lacks."""
    names, tasks = runs[0].task.dataset.genes["name"], [one.task.without_outcomes for one in runs]
    masks = {
        "Also listed": np.array([task.positive for task in tasks]),
        "Negatives": np.array([task.known_negative for task in tasks]),
    }
    unshared = {label: own & ~own.all(axis=0) for label, own in masks.items()}
    return [
        {label: examples(names[own[at]], 3) or "none" for label, own in unshared.items()}
        for at in range(len(runs))
    ]


def defaults_of_method(run: Ranking) -> set[str]:
    """Return the labels of the choices that came with the run's method, and were left so."""
    settings = run.settings
    left = {p.label for p in settings.method.parameters if p.name not in settings.changed}
    usual = replace(settings, sources=None).all_sources(run.task)
    return left | ({"Sources"} if settings.all_sources(run.task) == usual else set())


def run_names(runs: Sequence[Ranking]) -> list[str]:
    """Name each run by what sets it apart. A method's defaults count among its own runs only."""
    choices = differing_choices(runs)
    methods = np.array([one.settings.method.title for one in runs])
    names = []
    for at, method in enumerate(methods):
        varied = choices.loc[:, methods == method].nunique(axis="columns") > 1
        own = choices[at][varied | ~choices.index.isin(defaults_of_method(runs[at]))]
        own = own[own != _NONE]
        own = own.drop("Known genes", errors="ignore") if len(own) > 1 else own
        parts = (value if label in _NAMING else f"{label} {value}" for label, value in own.items())
        names.append(", ".join(parts) or runs[at].task.title)
    return names


def rank_changes(runs: Mapping[str, Ranking], top: int) -> pd.DataFrame:
    """The genes in the `top` of any run, with their rank in each (NA if no candidate)."""
    return _ranks(next(iter(runs.values())), {n: one.candidates for n, one in runs.items()}, top)


def moved_by_outcomes(before: Ranking, after: Ranking, top: int) -> pd.DataFrame:
    """Likewise, with both ranks counted among the genes that are still untested."""
    untested = before.candidates[after.ranks[before.candidates] > 0]
    return _ranks(after, {"before": untested, "after": after.candidates}, top)


def moves_in_words(result: Ranking, moved: pd.DataFrame, top: int) -> str:
    """Return the account of what outcomes moved, from the table of `moved_by_outcomes`."""
    confirmed, refuted = count_outcomes(result.outcomes)
    told = f"You confirmed {count(confirmed, 'gene')} and refuted {refuted:,}."
    was, now = ((moved[when] <= top).fillna(False) for when in ("before", "after"))
    if not len(risen := moved["name"][now & ~was]):
        return f"{told} No gene entered the top {top} untested candidates because of that."
    fallen = moved[was & ~now].sort_values("before")["name"]
    return (
        f"{told} Because of that, {count(len(risen), 'gene')} entered the top {top} untested "
        f"candidates: {examples(risen, 8)}."
        + f" {examples(fallen, 8)} dropped out."
        * bool(len(fallen))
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
    return ", ".join(value) or "none" if isinstance(value, list) else str(value)
