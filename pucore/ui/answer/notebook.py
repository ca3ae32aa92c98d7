"""All that a visit keeps of the work at the bench: each question's outcomes, pins and strikes.

It is plain data, by gene id. A term's or a regulator's pins and strikes are also in the link.
"""

from dataclasses import dataclass, field
from functools import partial

import streamlit as st

from pucore.datasets.gene_ids import gene_matcher
from pucore.tasks.outcomes import Outcomes, gene_ids
from pucore.tasks.subjects import Subject
from pucore.tasks.task import Task
from pucore.ui.runtime import link
from pucore.ui.widgets import url

#: The two ways to mark a gene, as the link and `shortlist` call them.
MARKS = ("pin", "strike")
_LAST_LINKED = "notebook last linked"


@dataclass(eq=False)
class Entry:
    """A question's outcomes, and by each of `MARKS` its genes."""

    dataset: str
    subject: Subject
    outcomes: Outcomes = ()
    marked: dict[str, list[str]] = field(default_factory=lambda: {mark: [] for mark in MARKS})


def entry_for(task: Task) -> Entry:
    """Return the entry of the question, or of the list that it was edited from.

    It is a new one if there is none, and `keep` then puts it in the notebook.
    """
    subject = Subject.of(task)
    alike = [entry for entry in _entries(task) if entry.subject.likeness(subject)]
    return max(
        alike,
        key=lambda entry: (bool(entry.outcomes), entry.subject.likeness(subject)),
        default=Entry(task.dataset.reference, subject),
    )


def keep(entry: Entry) -> None:
    if entry not in (notebook := st.session_state.setdefault("notebook", [])):
        notebook.append(entry)


def other_lists(task: Task) -> list[Entry]:
    """Return the entries of other lists and modules that have outcomes."""
    own = entry_for(task)
    others = (entry for entry in _entries(task) if entry is not own and entry.outcomes)
    return [entry for entry in others if entry.subject.kind == task.kind == "list"]


def marked(task: Task, mark: str) -> tuple[str, ...]:
    """Return the ids of the genes with this mark that the dataset still has."""
    return tuple(gene for gene in entry_for(task).marked[mark] if gene in task.dataset.genes.index)


def unique_name(task: Task, gene: str) -> str:
    """Return a gene's name, or its id if the name would not lead back to it."""
    matcher = gene_matcher(task.dataset)
    return name if matcher.match(name := matcher.name(gene)).gene == gene else gene


def set_marked(task: Task, mark: str, genes: list[str]) -> None:
    """Pin or strike these genes and no others. A gene that had the other mark loses it."""
    entry = entry_for(task)
    entry.marked = {way: [g for g in own if g not in genes] for way, own in entry.marked.items()}
    entry.marked[mark] = genes
    keep(entry)
    if task.kind != "list":
        _write_link(task)


def follow_link(task: Task) -> None:
    """Take the pins and strikes that a link brings, but not those left by the last question."""
    if task.kind == "list":
        return
    last, last_linked = st.session_state.get(_LAST_LINKED, (None, None))
    is_new = last not in (None, _question(task))
    if not is_new or _linked() not in ({}, last_linked):
        entry = entry_for(task)
        entry.marked = {mark: url.read(mark, [], partial(_parse, task)) for mark in MARKS}
        if any(entry.marked.values()):
            keep(entry)
    _write_link(task)


def _entries(task: Task) -> list[Entry]:
    """Return those of the dataset, even if data have since been added to it."""
    notebook = st.session_state.get("notebook", [])
    return [entry for entry in notebook if entry.dataset == task.dataset.reference]


def _question(task: Task) -> tuple[str, ...]:
    return task.dataset.reference, task.kind, task.key


def _linked() -> dict[str, str]:
    return {key: text for key, text in link.current().items() if key in MARKS}


def _parse(task: Task, text: str) -> list[str]:
    return gene_ids(task.dataset, filter(None, text.split("|")))


def _write_link(task: Task) -> None:
    link.write(
        **{mark: [unique_name(task, g) for g in marked(task, mark)] or None for mark in MARKS}
    )
    st.session_state[_LAST_LINKED] = _question(task), _linked()
