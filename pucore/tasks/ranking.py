"""Genes in the order of their scores, which of them are listed, and their table."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd

from pucore.cache.decorator import cached
from pucore.datasets.gene_ids import gene_matcher
from pucore.errors import InputError
from pucore.sources.copies import copy_groups
from pucore.sources.literature import LITERATURE
from pucore.tasks.leads import ELECTRONIC, LEAD_NAMES, LEADS, checked_leads, lead_kinds
from pucore.tasks.method import Scores, Settings
from pucore.tasks.outcomes import Outcomes
from pucore.tasks.papers import count_shared_papers
from pucore.tasks.popularity import little_studied
from pucore.tasks.task import Task
from pucore.wording import count

#: Far down a list there is nothing to explain, and a line for every gene would take seconds.
EXPLAINED = 500
#: Each switch of `Filters` by its field, as pages and reports call it.
TITLES = {
    "above_cut": "Above the cut",
    "unknown_only": "No known function",
    "little_studied": "Little studied",
    "no_paper": "No shared paper",
    "with_electronic": "With electronic",
    "hide_operon_mates": "No operon mate of a known target",
    "fold_copies": "Copies as one row",
}

_batch_leads = cached(keep=1)(lead_kinds)


def titles_for(task: Task) -> dict[str, str]:
    """Return the titles of a table's columns.

    Outside GO, a gene may lack a phenotype, say, and not a function.
    """
    noun = "function" if task.key.startswith("GO:") else task.aspect.rpartition("_")[2]
    return TITLES | {"unknown_only": f"No known {noun or 'function'}"}


def about_left_out(number: int, terms: int = 1, way: str = "--with-electronic") -> str:
    """Return a sentence on so many electronic leads and the `way` to list them, or empty text."""
    if not number:
        return ""
    genes = f"{count(number, 'gene')} that {'has' if number == 1 else 'have'} the term already"
    in_all = f", summed over {terms:,} terms" * (terms > 1)
    return f"Left out {genes} by unreviewed electronic annotation, IEA{in_all} ({way})."


@dataclass(frozen=True)
class Filters:
    above_cut: bool = False
    #: Only genes with no known term in the aspect of the one asked about.
    unknown_only: bool = False
    #: Leave out genes that share an operon with a known one.
    hide_operon_mates: bool = False
    #: Text that a gene's id, name, aliases or description must hold, in any case.
    search: str = ""
    #: Only candidates of these kinds, from `LEADS`.
    lead: tuple[str, ...] = ()
    #: Of candidates that are near-identical copies of one another, only the best.
    fold_copies: bool = False
    #: Only the third of all genes that has the fewest papers, or without any, annotations.
    little_studied: bool = False
    #: Only genes that no paper names together with a known one.
    no_paper: bool = False
    #: List the genes that have the term electronically too.
    with_electronic: bool = False

    def __post_init__(self) -> None:
        object.__setattr__(self, "lead", checked_leads(self.lead))

    @property
    def chosen(self) -> dict[str, Any]:
        return {name: value for name, value in asdict(self).items() if value}

    @property
    def kinds(self) -> tuple[str, ...]:
        """These are the kinds of lead that are listed."""
        return tuple(
            kind
            for kind in self.lead or LEADS
            if (kind != ELECTRONIC or self.lead or self.with_electronic)
            and not (kind == "operon-mate" and self.hide_operon_mates)
        )

    def in_words(self, task: Task) -> str:
        kinds = " or ".join(LEADS[kind].title.lower() for kind in self.lead)
        titles = titles_for(task) | {
            "search": f'Search for "{self.search}"',
            "lead": f"Kind of lead: {kinds}",
        }
        return "; ".join(titles[name] for name in self.chosen)

    def passing(self, task: Task, predicted: np.ndarray) -> np.ndarray:
        """Return the mask of the genes that pass those filters that need no ranking."""
        kept = np.ones(len(task.dataset), bool)
        if ELECTRONIC not in self.kinds:
            kept &= ~task.electronic
        if self.no_paper:
            kept &= count_shared_papers(task) == 0
        if self.above_cut:
            kept &= predicted & ~task.known_negative
        if self.unknown_only:
            kept &= ~task.labels.annotated(task.aspect)
        if self.little_studied:
            kept &= little_studied(task.dataset, task.labels, task.aspect)
        if self.hide_operon_mates:
            kept &= ~task.operon_mates
        if self.search:
            genes = task.dataset.genes
            text = (
                genes.index
                + "\t"
                + genes["name"]
                + "\t"
                + genes["aliases"]
                + "\t"
                + genes["description"]
            )
            kept &= text.str.contains(self.search, case=False, regex=False).to_numpy() | (
                genes.index == gene_matcher(task.dataset).match(self.search).gene
            )
        return kept


@dataclass(frozen=True, eq=False)
class Ranking:
    """A ranking holds a method's scores for one task, with all that is needed to get them again."""

    task: Task
    settings: Settings
    scores: Scores
    filters: Filters = field(default_factory=Filters)
    #: All that the user has tested. The task has learned from those that are no controls.
    outcomes: Outcomes = ()
    #: The ids of the genes that a shortlist always picks, and of those that it never does.
    pins: tuple[str, ...] = ()
    strikes: tuple[str, ...] = ()

    @cached_property
    def order(self) -> np.ndarray:
        """These are the rows of all genes that pass the filters, best first."""
        order = self._unfolded
        if not self.filters.fold_copies:
            return order
        groups = np.where(self._settled, -1 - np.arange(len(self._settled)), self._copy_groups)
        return order[~pd.Index(groups[order]).duplicated()]

    @cached_property
    def candidates(self) -> np.ndarray:
        """These are the rows of the genes known neither to belong nor not to, best first."""
        return self.order[~self._settled[self.order]]

    @property
    def count_above_cut(self) -> int:
        return int(self.scores.predicted[self.candidates].sum())

    @property
    def electronic_left_out(self) -> int:
        """So many genes have the term electronically, and `with_electronic` would list them."""
        chosen = self.filters.with_electronic or self.filters.lead
        return 0 if chosen else int(self.task.electronic.sum())

    @cached_property
    def leads(self) -> np.ndarray:
        """Each candidate's kind of lead, and empty text for any other gene."""
        task, keys = self.task, self.scores.batch or (self.task.key,)
        kinds_of = _batch_leads if self.scores.batch else lead_kinds
        kinds = kinds_of(task.dataset, task.labels, keys, self.settings.all_sources(task))
        # A lead points to known genes, and a regulator may have none.
        return np.where(
            self._settled | ~task.positive.any(), "", LEAD_NAMES[kinds[keys.index(task.key)]]
        )

    @cached_property
    def copies(self) -> dict[int, list[int]]:
        """For each candidate's row, these are the near-identical other candidates, best first."""
        return self._copies_among(self._unfolded)

    def _copies_among(self, wanted: np.ndarray) -> dict[int, list[int]]:
        """Return the part of `copies` that holds the genes in the `wanted` rows."""
        groups, together = self._copy_groups, defaultdict(list)
        kept = ~self._settled & np.isin(groups, groups[wanted], kind="table")
        rows = self._unfolded[kept[self._unfolded]]
        sizes = np.bincount(groups[rows], minlength=len(groups))
        for row in rows[sizes[groups[rows]] > 1].tolist():
            together[groups[row]].append(row)
        return {row: [r for r in same if r != row] for same in together.values() for row in same}

    @cached_property
    def _unfolded(self) -> np.ndarray:
        kept = self.filters.passing(self.task, self.scores.predicted)
        if self.filters.lead:
            kept &= np.isin(self.leads, self.filters.lead)
        # A stable sort takes five times as long, and is needed only where scores tie.
        order = np.argsort(-self.scores.score)
        if not np.diff(self.scores.score[order]).all():
            order = np.argsort(-self.scores.score, kind="stable")
        return order[kept[order]]

    @cached_property
    def _settled(self) -> np.ndarray:
        return self.task.positive | self.task.known_negative

    @cached_property
    def _copy_groups(self) -> np.ndarray:
        return copy_groups(self.task.dataset)

    @cached_property
    def ranks(self) -> np.ndarray:
        """Each candidate's place from 1, and 0 for any other gene.

        Electronic leads count where they are listed. No other filter changes a place.
        """
        wide = Filters(with_electronic=ELECTRONIC in self.filters.kinds)
        candidates = (self if self.filters == wide else replace(self, filters=wide)).candidates
        ranks = np.zeros(len(self.task.dataset), int)
        ranks[candidates] = np.arange(len(candidates)) + 1
        return ranks

    @property
    def has_evidence(self) -> bool:
        return self.settings.method.evidence is not None

    def filtered(
        self,
        *,
        above_cut: bool | None = None,
        unknown_only: bool | None = None,
        hide_operon_mates: bool | None = None,
        search: str | None = None,
        lead: str | Iterable[str] | None = None,
        fold_copies: bool | None = None,
        little_studied: bool | None = None,
        no_paper: bool | None = None,
        with_electronic: bool | None = None,
    ) -> Self:
        """Change which genes are listed. A filter that is left out stays as it was.

        Parameters
        ----------
        above_cut : bool, optional
            If true, only the genes above the method's cut are listed.
        unknown_only : bool, optional
            If true, only the genes with no known term in the aspect asked about are listed.
        hide_operon_mates : bool, optional
            If true, the genes that share an operon with a known one are left out.
        search : str, optional
            A gene's id, name, aliases or description must hold this text, in any case.
        lead : str or iterable of str, optional
            Only the candidates with one of these kinds of lead, such as "independent", are listed.
        fold_copies : bool, optional
            If true, only the best of several near-identical candidates is listed.
        little_studied : bool, optional
            If true, only the third of all genes that has the fewest papers is listed. In a dataset
            without literature, annotations are counted instead.
        no_paper : bool, optional
            If true, only the genes that no paper names together with a known one are listed.
        with_electronic : bool, optional
            If true, the genes that have the term by electronic annotation (IEA) are listed too.

        Returns
        -------
        Result
            The new result has the same scores. Its ranks differ only by any electronic leads.

        Examples
        --------
        >>> result = pucore.predict_targets("ecoli", "LexA").filtered(search="lacZ")
        >>> "lacZ" in result.table()["name"].tolist()
        True
        """
        given = {name: value for name, value in locals().items() if value is not None}
        del given["self"]
        return replace(self, filters=replace(self.filters, **given))

    def listed(self, top: int | None, include_known: bool) -> np.ndarray:
        """Return the rows in `dataset.genes` of the genes that `table` lists.

        Parameters
        ----------
        top : int or None
            At most this many genes are listed. None lists all, the electronic leads too.
        include_known : bool
            If true, the genes that are known to belong, or known not to, are listed too.

        Returns
        -------
        ndarray of int
            The rows pass the filters, and the best comes first.

        Examples
        --------
        >>> result = pucore.predict_targets("ecoli", "LexA")
        >>> result.listed(3, False).tolist() == result.table(3).index.tolist()
        True
        """
        if top is not None and top < 1:
            raise InputError(f"The number of candidates must be 1 or more, not {top}.")
        shown = self._as_listed(top)
        return (shown.order if include_known else shown.candidates)[:top].copy()

    def _as_listed(self, top: int | None) -> Self:
        """A list that has no end leaves out no gene unless a filter asks for that."""
        widened = top is None and not self.filters.with_electronic and self.task.electronic.any()
        return self.filtered(with_electronic=True) if widened else self


def gene_table(
    rankings: Iterable[Ranking],
    top: int | None,
    include_known: bool,
    explained: int,
    more: Mapping[str, np.ndarray] | None = None,
) -> pd.DataFrame:
    """Return one table of rankings on one dataset, each under the one before.

    `more` are further columns, over all genes.
    """
    keys, parts, horizons = [], [], set()
    for ranking in rankings:
        task = ranking.task
        keys.append(task.key)
        horizons.add(ranking.scores.horizon)
        parts.append(_columns(ranking._as_listed(top), top, include_known, explained, more or {}))
    columns = {
        name: np.concatenate([part.get(name, part["row"] * np.nan) for part in parts])
        for name in dict.fromkeys(name for part in parts for name in part)
    }
    rows = columns.pop("row")
    genes = task.dataset.genes.iloc[rows]
    questions = pd.array(keys, "str").repeat([len(part["row"]) for part in parts])
    named = {"gene": genes.index.array, "name": genes["name"].array}
    first = {} if task.kind == "list" else {task.kind: questions}
    table = pd.DataFrame(
        first | named | columns | {"description": genes["description"].array}, rows
    )
    table.attrs["horizon"] = " or ".join(sorted(horizons - {""}))
    return table


def _columns(
    ranking: Ranking,
    top: int | None,
    include_known: bool,
    explained: int,
    more: Mapping[str, np.ndarray],
) -> dict[str, np.ndarray]:
    task, scores, rows = ranking.task, ranking.scores, ranking.listed(top, include_known)
    numbers = {"score": scores.score, **scores.shares()}
    flags = {
        "predicted": scores.predicted & ~task.known_negative,
        "known": task.positive,
        "known_negative": task.known_negative if include_known else None,
        "unknown_function": ~task.labels.annotated(task.aspect) if task.aspect else None,
        "took_as_negative": scores.took_as_negative,
    }
    columns = {
        "row": rows,
        **{name: values[rows] for name, values in numbers.items()},
        **{name: mask[rows].astype(int) for name, mask in flags.items() if mask is not None},
        **{name: values[rows] for name, values in more.items()},
        "rank": ranking.ranks[rows],
    }
    if explained:
        names, copies = task.dataset.gene_names, ranking._copies_among(rows)
        others = (", ".join(names[at] for at in copies.get(row, ())) for row in rows.tolist())
        columns["lead"], columns["copies"] = ranking.leads[rows], np.fromiter(others, object)
    if explained and task.dataset.has(LITERATURE):
        columns["shared_papers"] = count_shared_papers(task, rows)
    if explained and (evidence := ranking.settings.method.evidence):
        columns["evidence"] = np.full(len(rows), "", object)
        columns["evidence"][:explained] = evidence(task, scores, rows[:explained])
    return columns
