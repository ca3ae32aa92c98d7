"""A user's own results, kept by gene id and added to what a task knows."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from pucore.datasets.dataset import Dataset
from pucore.datasets.gene_ids import gene_matcher
from pucore.errors import InputError
from pucore.formats.identifiers import genes_in_cell
from pucore.formats.outcomes import CANDIDATE, NEGATIVE_CONTROL, POSITIVE_CONTROL
from pucore.tasks.subjects import Subject
from pucore.tasks.task import Task
from pucore.wording import examples

#: The reason that a sheet gives for a positive control from a list.
ON_YOUR_LIST = "On your list"
#: The words for an outcome, by whether the gene was confirmed.
FATES = {True: "confirmed", False: "refuted"}
_FAILURES = {
    POSITIVE_CONTROL: "A positive control failed ({}), so the assay may miss true genes.",
    NEGATIVE_CONTROL: (
        "A negative control came out positive ({}), so the assay may confirm false genes."
    ),
}


class Tested(NamedTuple):
    """One gene's outcome. That of a control only tests the assay, and is not learned from."""

    gene: str
    confirmed: bool
    role: str = CANDIDATE

    @property
    def reversed(self) -> "Tested":
        return self._replace(confirmed=not self.confirmed)

    @property
    def is_failed_control(self) -> bool:
        return self.role != CANDIDATE and self.confirmed != (self.role == POSITIVE_CONTROL)


Outcomes = tuple[Tested, ...]


def gene_rows(dataset: Dataset, genes: str | Iterable[str]) -> list[int]:
    """Each text must name exactly one gene."""
    matcher = gene_matcher(dataset)
    if isinstance(genes, str):
        # A comma parts genes, unless it is part of a name such as ARG5,6.
        words = (word.strip(",;") for word in genes.split())
        genes = [gene for word in words for gene in genes_in_cell(word, matcher.knows)]
    return list(dict.fromkeys(dataset.rows([matcher.gene(str(gene)) for gene in genes]).tolist()))


def gene_ids(dataset: Dataset, genes: str | Iterable[str]) -> list[str]:
    return dataset.genes.index[gene_rows(dataset, genes)].tolist()


def candidates_with(outcomes: Outcomes, confirmed: bool) -> list[str]:
    """Return the ids of the candidates that were confirmed, or else of those that were refuted."""
    return [one.gene for one in outcomes if one == Tested(one.gene, confirmed, CANDIDATE)]


def count_outcomes(outcomes: Outcomes) -> tuple[int, int]:
    """Return how many candidates were confirmed, and how many refuted."""
    return len(candidates_with(outcomes, True)), len(candidates_with(outcomes, False))


def corrected(earlier: Outcomes, later: Outcomes) -> Outcomes:
    """Return both together, where a gene's later outcome replaces its earlier one."""
    kept = (one for one in earlier if one.reversed not in later)
    return tuple(dict.fromkeys([*kept, *later]))


def sheet_outcomes(task: Task, rounds: Sequence[pd.DataFrame]) -> tuple[Outcomes, list[str]]:
    """Return the outcomes that `read_outcomes` found, and a note on rounds of other questions."""
    matcher, outcomes, others = gene_matcher(task.dataset), [], []
    for rows in rounds:
        if other := _other_question(task, rows):
            others.append(other)
            continue
        decided = rows.loc[rows["confirmed"].notna(), ["gene", "confirmed", "role"]]
        for gene, confirmed, role in decided.itertuples(index=False):
            own = role if role in _FAILURES else CANDIDATE
            outcomes.append(Tested(matcher.gene(gene), bool(confirmed), own))
    if not outcomes:
        raise InputError(
            f"These outcomes are for {' and '.join(dict.fromkeys(others))}, not for "
            f"{Subject.of(task).in_words(task.dataset)}. If they hold for both, give a table with "
            "only the columns role, gene and outcome."
        )
    return tuple(outcomes), [f"Left out the sheet for {other}." for other in dict.fromkeys(others)]


def _other_question(task: Task, rows: pd.DataFrame) -> str:
    """Return the question of a sheet in words, or nothing if it is the task's or is not stated."""
    ours = rows["question"].str.casefold().isin(["", task.key.casefold(), task.title.casefold()])
    # A remark under the table may stand in this column too.
    if len(other := rows["question"][~ours & rows["confirmed"].notna()]):
        return examples(task.labels.classes["name"].get(key, key) for key in other)
    asked, written = Subject.of(task), Subject.of_cells(rows["list"])
    if written.genes:
        is_ours = asked.likeness(written) > 0
    else:
        # Without that column, the positive controls are all that tells of the list.
        controls = tuple(rows["gene"][rows["reason"].str.startswith(ON_YOUR_LIST)])
        written = written._replace(title="a list", genes=controls)
        is_ours = not controls or not set(controls).isdisjoint(asked.genes)
    return "" if is_ours else written.in_words(task.dataset)


def with_outcomes(task: Task, outcomes: Outcomes) -> tuple[Task, list[str]]:
    """Return the task as it was stated with these outcomes added, and what to tell the user."""
    stated, names = task.without_outcomes, task.dataset.genes["name"]
    confirmed = names.index.isin(candidates_with(outcomes, True))
    refuted = names.index.isin(candidates_with(outcomes, False))
    if (both := confirmed & refuted).any():
        raise InputError(
            f"A gene cannot be both confirmed and refuted: {examples(names[both])}. Keep the "
            "outcome that you trust."
        )
    notes = []
    for role, form in _FAILURES.items():
        if failed := [one.gene for one in outcomes if one.is_failed_control and one.role == role]:
            notes.append(form.format(examples(names[failed])))
    if (doubted := refuted & stated.positive).any():
        notes.append(f"Refuted, but still counted as known: {examples(names[doubted])}.")
    positive, negative = stated.positive | confirmed, stated.known_negative | refuted
    if not np.any((confirmed | refuted) & ~stated.positive):
        return stated, [*notes, "No outcome is of a candidate, so the ranking is as it was."]
    labels = stated.labels.with_class(task.key, positive, negative & ~positive)
    return replace(stated, labels=labels, before=stated), notes
