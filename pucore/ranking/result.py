"""What a method answers, and the table made from it."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from pucore import __version__
from pucore.errors import InputError
from pucore.ranking.filters import Filters
from pucore.ranking.settings import Settings
from pucore.ranking.task import Task


@dataclass(frozen=True, eq=False)
class Scores:
    """A method's output. Each array runs over all of the dataset's genes."""

    score: np.ndarray
    predicted: np.ndarray
    probability: np.ndarray | None = None
    #: Mask of the genes scored by a model that trained on them as negatives.
    took_as_negative: np.ndarray | None = None
    #: True if no gene's score has seen its own label, so that they measure quality as they are.
    held_out: bool = False
    #: The same scores with each gene's whole operon hidden, where the answer uses its mates.
    tested: "Scores | None" = None
    #: Plain sentences for the user.
    notes: tuple[str, ...] = ()
    #: The fitted model. A PU learner has `trace_`.
    model: Any = None


@dataclass(frozen=True, eq=False)
class Result:
    """Ranked genes for one task, with all that is needed to get them again."""

    task: Task
    settings: Settings
    scores: Scores
    version: str = __version__
    filters: Filters = field(default_factory=Filters)

    def __repr__(self) -> str:
        return f"<Result of {self.settings.method_name} for {self.task.title}>"

    @property
    def dataset_digest(self) -> str:
        return self.task.dataset.digest

    @cached_property
    def order(self) -> np.ndarray:
        """The rows of all genes that pass the filters, best first."""
        order = np.argsort(-self.scores.score, kind="stable")
        return order[self.filters.passing(self.task, self.scores.predicted)[order]]

    @cached_property
    def candidates(self) -> np.ndarray:
        """The rows of the genes known neither to belong nor not to, best first."""
        settled = self.task.positive | self.task.known_negative
        return self.order[~settled[self.order]]

    def filtered(self, **filters: Any) -> "Result":
        """The same scores, listing only the genes that also pass these fields of `Filters`."""
        return replace(self, filters=replace(self.filters, **filters))

    def table(self, top: int | None = None, *, include_known: bool = False) -> pd.DataFrame:
        """The `top` candidates, or all of them, best first and indexed by gene row."""
        return merged_table([self], top, include_known=include_known)


def merged_table(
    results: Iterable[Result], top: int | None = None, *, include_known: bool = False
) -> pd.DataFrame:
    """The tables of results on one dataset, one under another, with no frame made for each."""
    if top is not None and top < 1:
        raise InputError(f"The number of candidates must be 1 or more, not {top}.")
    keys, parts = [], []
    for result in results:
        task = result.task
        keys.append(task.key)
        parts.append(_columns(result, top, include_known))
    columns = {
        name: np.concatenate([part.get(name, part["row"] * np.nan) for part in parts])
        for name in dict.fromkeys(name for part in parts for name in part)
    }
    rows = columns.pop("row")
    genes = task.dataset.genes.iloc[rows]
    questions = pd.array(keys, "str").repeat([len(part["row"]) for part in parts])
    named = {"gene": genes.index.array, "name": genes["name"].array}
    first = {} if task.kind == "list" else {task.kind: questions}
    return pd.DataFrame(first | named | columns | {"description": genes["description"].array}, rows)


def _columns(result: Result, top: int | None, include_known: bool) -> dict[str, np.ndarray]:
    task, scores = result.task, result.scores
    rows = (result.order if include_known else result.candidates)[:top].copy()
    numbers = {"score": scores.score, "probability": scores.probability}
    flags = {
        "predicted": scores.predicted & ~task.known_negative,
        "known": task.positive,
        "known_negative": task.known_negative if include_known else None,
        "unknown_function": ~task.labels.annotated(task.aspect) if task.aspect else None,
        "took_as_negative": scores.took_as_negative,
    }
    return {
        "row": rows,
        **{name: values[rows] for name, values in numbers.items() if values is not None},
        **{name: mask[rows].astype(int) for name, mask in flags.items() if mask is not None},
    }
