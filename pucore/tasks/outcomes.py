"""A user's own results, added to what a task knows."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from pucore.datasets.dataset import Dataset
from pucore.datasets.gene_ids import gene_matcher
from pucore.errors import InputError
from pucore.formats.identifiers import genes_in_cell
from pucore.tasks.task import Task
from pucore.wording import examples

CANDIDATE, POSITIVE_CONTROL, NEGATIVE_CONTROL = "candidate", "positive control", "negative control"


class Outcomes(NamedTuple):
    """Gene rows, and sentences on what a sheet says that is not learned from."""

    confirmed: Sequence[int] = ()
    refuted: Sequence[int] = ()
    notes: Sequence[str] = ()

    @classmethod
    def joined(cls, parts: Iterable["Outcomes"]) -> "Outcomes":
        fields = zip(cls(), *parts, strict=True)
        return cls(*([item for part in field for item in part] for field in fields))


def gene_rows(dataset: Dataset, genes: str | Iterable[str]) -> list[int]:
    """Each text must name exactly one gene."""
    matcher = gene_matcher(dataset)
    if isinstance(genes, str):
        # A comma parts genes, unless it is part of a name such as ARG5,6.
        words = (word.strip(",;") for word in genes.split())
        genes = [gene for word in words for gene in genes_in_cell(word, matcher.knows)]
    return list(dict.fromkeys(dataset.rows([matcher.gene(str(gene)) for gene in genes]).tolist()))


def sheet_outcomes(task: Task, sheet: pd.DataFrame) -> Outcomes:
    """From what `read_outcomes` gave. Controls only test the assay."""
    ours = sheet["question"].str.casefold().isin(["", task.key.casefold(), task.title.casefold()])
    if len(other := sheet["question"][~ours]):
        titles = (task.labels.classes["name"].get(key, key) for key in other)
        raise InputError(f"These outcomes are for {examples(titles)}, not for {task.title}.")
    role = sheet["role"].str.lower().str.strip(". ")
    confirmed, genes = sheet["confirmed"], sheet["gene"]
    failed = {
        "A positive control failed ({}), so the assay may miss true genes.": (
            (role == POSITIVE_CONTROL) & ~confirmed
        ),
        "A negative control came out positive ({}), so the assay may confirm false genes.": (
            (role == NEGATIVE_CONTROL) & confirmed
        ),
    }
    names = task.dataset.genes["name"].array
    notes = [
        form.format(examples(names[gene_rows(task.dataset, genes[rows])]))
        for form, rows in failed.items()
        if rows.any()
    ]
    tested = ~role.isin([POSITIVE_CONTROL, NEGATIVE_CONTROL])
    rows = (gene_rows(task.dataset, genes[tested & fate]) for fate in (confirmed, ~confirmed))
    return Outcomes(next(rows), next(rows), notes)


def with_outcomes(task: Task, outcomes: Outcomes) -> tuple[Task, list[str]]:
    """The task that also knows these and its earlier outcomes, and what to tell the user."""
    everyone, names = np.arange(len(task.dataset)), task.dataset.genes["name"]
    confirmed = task.confirmed | np.isin(everyone, outcomes.confirmed)
    refuted = task.refuted | np.isin(everyone, outcomes.refuted)
    if (both := confirmed & refuted).any():
        raise InputError(
            f"A gene cannot be both confirmed and refuted: {examples(names[both])}. Keep the "
            "outcome that you trust."
        )
    stated, notes = task.stated, list(outcomes.notes)
    if (doubted := refuted & stated.positive).any():
        notes.append(f"Refuted, but still counted as known: {examples(names[doubted])}.")
    positive, negative = stated.positive | confirmed, stated.known_negative | refuted
    if not (confirmed | refuted)[~stated.positive].any():
        return stated, [*notes, "No outcome is of a candidate, so the ranking is as it was."]
    labels = stated.labels.with_class(task.key, positive, negative & ~positive)
    return replace(stated, labels=labels, before=stated), notes
