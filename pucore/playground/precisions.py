"""One ranking read twice: as a held-out test reads it, and as a table of candidates does."""

from dataclasses import dataclass

import numpy as np

from pucore.playground.runs import run
from pucore.playground.scene import Scene
from pucore.playground.setup import Setup
from pucore.wording import count


@dataclass(frozen=True, eq=False)
class Top:
    """The rows at the head of a list, split by whether they count as found."""

    hits: np.ndarray
    misses: np.ndarray

    @classmethod
    def of(cls, rows: np.ndarray, wanted: np.ndarray) -> "Top":
        return cls(rows[wanted[rows]], rows[~wanted[rows]])

    def __len__(self) -> int:
        return len(self.hits) + len(self.misses)

    @property
    def precision(self) -> float:
        return len(self.hits) / len(self)


def held_out_and_candidates(setup: Setup) -> tuple[Top, Top]:
    """The top of all points against the labels, and of the unlabeled ones against the truth."""
    # PosOnly scores each point by an SVM that never saw it, so one ranking serves for both.
    fitted = run(setup, "posonly")
    points, order = fitted.points, np.argsort(-fitted.learner.scores_, kind="stable")
    return (
        Top.of(order[: setup.top], points.labelled),
        Top.of(order[~points.labelled[order]][: setup.top], points.truth),
    )


def two_precisions(setup: Setup) -> list[Scene]:
    points, (test, table) = run(setup, "posonly").points, held_out_and_candidates(setup)
    missed = points.hidden[test.misses].sum()
    unfairly = f", and {count(missed, 'hidden positive')} that the test cannot tell from negatives"
    return [
        Scene(
            points,
            f"Held-out test · precision {test.precision:.0%}",
            f"Held-out test: the top {len(test)} of all points include "
            f"{count(len(test.hits), 'labelled positive')}{unfairly if missed else ''}.",
            hits=test.hits,
            misses=test.misses,
        ),
        Scene(
            points,
            f"Candidates · precision {table.precision:.0%}",
            f"Candidates: with the {points.labelled.sum()} labelled points left out, the top "
            f"{len(table)} include {count(len(table.hits), 'true positive')}, with "
            f"{points.hidden.sum()} to be found in all.",
            hits=table.hits,
            misses=table.misses,
            without_labelled=True,
        ),
    ]
