"""Which of a result's genes are listed. Pages, reports, commands and Python share these."""

from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from pucore.ranking.task import Task

#: Each switch by its field, as pages and reports call it.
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
