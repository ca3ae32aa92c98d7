"""Genes in the order of their scores, which of them are listed, and their table."""

from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd

from pucore.errors import InputError
from pucore.tasks.method import Scores, Settings
from pucore.tasks.task import Task

#: Far down a list there is nothing to explain, and a line for every gene would take seconds.
EXPLAINED = 500
#: Each switch of `Filters` by its field, as pages and reports call it.
TITLES = {
    "above_cut": "Above the cut",
    "unknown_only": "No known function",
    "hide_operon_mates": "No operon mate of a known target",
}


@dataclass(frozen=True)
class Filters:
    above_cut: bool = False
    #: Only genes with no known term in the aspect of the one asked about.
    unknown_only: bool = False
    #: Leave out genes that share an operon with a known one.
    hide_operon_mates: bool = False
    #: Text that a gene's id, name or description must hold, in any case.
    search: str = ""

    @property
    def chosen(self) -> dict[str, Any]:
        return {name: value for name, value in asdict(self).items() if value}

    def in_words(self) -> str:
        return "; ".join(TITLES.get(name, f'Search for "{self.search}"') for name in self.chosen)

    def passing(self, task: Task, predicted: np.ndarray) -> np.ndarray:
        """Mask of the genes that pass them all."""
        kept = np.ones(len(task.dataset), bool)
        if self.above_cut:
            kept &= predicted & ~task.known_negative
        if self.unknown_only:
            kept &= ~task.labels.annotated(task.aspect)
        if self.hide_operon_mates:
            kept &= ~task.operon_mates
        if self.search:
            genes = task.dataset.genes
            text = genes.index + "\t" + genes["name"] + "\t" + genes["description"]
            kept &= text.str.contains(self.search, case=False, regex=False).to_numpy()
        return kept


@dataclass(frozen=True, eq=False)
class Ranking:
    """A method's scores for one task, with all that is needed to get them again."""

    task: Task
    settings: Settings
    scores: Scores
    filters: Filters = field(default_factory=Filters)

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

    @cached_property
    def ranks(self) -> np.ndarray:
        """Each candidate's place from 1, whatever the filters, and 0 for any other gene."""
        candidates = replace(self, filters=Filters()).candidates
        ranks = np.zeros(len(self.task.dataset), int)
        ranks[candidates] = np.arange(len(candidates)) + 1
        return ranks

    @property
    def has_evidence(self) -> bool:
        return self.settings.method.evidence is not None

    def filtered(self, **filters: Any) -> Self:
        """The same scores, listing only the genes that also pass these fields of `Filters`."""
        return replace(self, filters=replace(self.filters, **filters))

    def listed(self, top: int | None, include_known: bool) -> np.ndarray:
        if top is not None and top < 1:
            raise InputError(f"The number of candidates must be 1 or more, not {top}.")
        return (self.order if include_known else self.candidates)[:top].copy()


def gene_table(
    rankings: Iterable[Ranking],
    top: int | None,
    include_known: bool,
    explained: int,
    more: Mapping[str, np.ndarray] | None = None,
) -> pd.DataFrame:
    """Rankings on one dataset, one under another, with no frame made for each.

    `more` are further columns, over all genes.
    """
    keys, parts = [], []
    for ranking in rankings:
        task = ranking.task
        keys.append(task.key)
        parts.append(_columns(ranking, top, include_known, explained, more or {}))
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


def _columns(
    ranking: Ranking,
    top: int | None,
    include_known: bool,
    explained: int,
    more: Mapping[str, np.ndarray],
) -> dict[str, np.ndarray]:
    task, scores, rows = ranking.task, ranking.scores, ranking.listed(top, include_known)
    numbers = {"score": scores.score, "probability": scores.probability}
    flags = {
        "predicted": scores.predicted & ~task.known_negative,
        "known": task.positive,
        "known_negative": task.known_negative if include_known else None,
        "unknown_function": ~task.labels.annotated(task.aspect) if task.aspect else None,
        "took_as_negative": scores.took_as_negative,
    }
    columns = {
        "row": rows,
        **{name: values[rows] for name, values in numbers.items() if values is not None},
        **{name: mask[rows].astype(int) for name, mask in flags.items() if mask is not None},
        **{name: values[rows] for name, values in more.items()},
        "rank": ranking.ranks[rows],
    }
    if explained and (evidence := ranking.settings.method.evidence):
        columns["evidence"] = np.full(len(rows), "", object)
        columns["evidence"][:explained] = evidence(task, scores, rows[:explained])
    return columns
