"""The term, regulator or list that a user's outcomes, pins and sheets belong to.

A list stays the same subject while it is edited or cut anew. Each of its modules is another.
"""

from collections.abc import Iterable
from itertools import cycle, islice
from math import ceil
from typing import NamedTuple, Self

from pucore.datasets.dataset import Dataset
from pucore.tasks.gene_lists import MODULE
from pucore.tasks.task import Task

#: Two lists, or two modules, are one subject if they share this much of the smaller.
_OF_SMALLER = 0.5
#: A module is the same subject as a whole list only if they share this much of the larger.
_OF_LARGER = 0.8
#: How many of a list's genes a row of a sheet names. A spreadsheet's cell must hold them.
_FEWEST_IN_A_ROW, _MOST_IN_A_ROW = 30, 1000


class Subject(NamedTuple):
    """What a question is about, whatever its method, settings and filters."""

    kind: str
    #: A term's id or a regulator's name. For a list, whether it is whole or a module.
    key: str
    title: str
    #: The ids of a list's genes.
    genes: tuple[str, ...] = ()

    @classmethod
    def of(cls, task: Task) -> Self:
        listed = (
            task.dataset.genes.index[task.without_outcomes.positive] if task.kind == "list" else ()
        )
        return cls(task.kind, task.key, task.title, tuple(listed))

    @classmethod
    def of_cells(cls, cells: Iterable[str]) -> Self:
        """Return the list that `cells` wrote. It has no genes if the cells hold something else."""
        parts = [cell.split(": ", 1) for cell in cells if ": " in cell] or [["", ""]]
        genes = dict.fromkeys(gene for _, some in parts for gene in some.split(", ") if gene)
        title = parts[0][0]
        return cls("list", MODULE if title.startswith(MODULE) else "list", title, tuple(genes))

    def cells(self, rows: int) -> list[str]:
        """Return a sheet's `list` column. Each row names some genes, since any may be deleted."""
        size = min(max(ceil(len(self.genes) / rows), _FEWEST_IN_A_ROW), _MOST_IN_A_ROW)
        step = ceil(len(self.genes) / size)
        parts = (f"{self.title}: {', '.join(self.genes[at::step])}" for at in range(step))
        return list(islice(cycle(parts), rows))

    def in_words(self, dataset: Dataset) -> str:
        """Return the title, with two of a list's genes to tell it by."""
        names = [dataset.genes["name"].get(gene, gene) for gene in self.genes[:2]]
        return self.title + f" with {' and '.join(names)}" * bool(names)

    def likeness(self, other: "Subject") -> float:
        """Return 0 for another subject, and up to 1 the less a list has been edited."""
        if self.kind != "list" or other.kind != "list":
            return float((self.kind, self.key) == (other.kind, other.key))
        shared = len(set(self.genes) & set(other.genes))
        smaller, larger = sorted((len(self.genes), len(other.genes)))
        needed = _OF_SMALLER * smaller if self.key == other.key else _OF_LARGER * larger
        return shared / (smaller + larger - shared) if shared >= needed else 0.0
