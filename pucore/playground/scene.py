"""One picture of the points, in terms that any figure can draw."""

from dataclasses import dataclass, field

import numpy as np

from pucore.playground.points import Calls, Points
from pucore.playground.shapes import EXTENT
from pucore.wording import count

GRID_X, GRID_Y = (np.linspace(-half, half, round(20 * half) + 1) for half in EXTENT)
GRID = np.stack(np.meshgrid(GRID_X, GRID_Y), axis=-1).reshape(-1, 2)


def _nothing(*shape: int) -> np.ndarray:
    return np.zeros((0, *shape), int)


@dataclass(frozen=True, eq=False)
class Scene:
    points: Points
    title: str
    sentence: str = ""
    #: The scene's name in a link, and its label on the player.
    step: str = ""
    label: str = ""
    #: A model's value at `probes(points)`: above 0 is positive, and ±1 is sure.
    decision: np.ndarray | None = None
    earlier: tuple[np.ndarray, ...] = ()
    #: Rows of `points`. Dropped ones were negatives of an earlier round.
    negatives: np.ndarray = field(default_factory=_nothing)
    dropped: np.ndarray = field(default_factory=_nothing)
    support: np.ndarray = field(default_factory=_nothing)
    #: Rows at the top of a ranking, by whether they count as found.
    hits: np.ndarray = field(default_factory=_nothing)
    misses: np.ndarray = field(default_factory=_nothing)
    #: Whether the ranking leaves out the labelled points.
    without_labelled: bool = False
    #: Positions, and pairs of positions.
    synthetic: np.ndarray = field(default_factory=lambda: _nothing(2))
    held_out: np.ndarray = field(default_factory=lambda: _nothing(2))
    segments: np.ndarray = field(default_factory=lambda: _nothing(2, 2))
    leaks: np.ndarray = field(default_factory=lambda: _nothing(2, 2))

    @property
    def called(self) -> np.ndarray:
        """The points on the positive side."""
        if self.decision is None:
            return np.zeros(len(self.points), bool)
        return self.decision[len(GRID) :] > 0

    @property
    def tally(self) -> Calls:
        return Calls.of(self.points, self.called)

    @property
    def contaminated(self) -> str:
        """A sentence on the hidden positives among the negatives."""
        if not self.points.hidden.any():
            return "No positive is hidden, so the negatives are clean."
        taken = count(self.points.hidden[self.negatives].sum(), "hidden positive")
        return f"The negatives include {taken} ({self._contamination})."

    def scored(self, name: str) -> str:
        """A title: `name`, the true F1 and, if negatives were chosen, their contamination."""
        parts = [name, self.tally.headline, self._contamination]
        return " · ".join(parts if len(self.negatives) and self.tally.hidden else parts[:2])

    @property
    def _contamination(self) -> str:
        return f"contamination {self.points.contamination(self.negatives):.0%}"


def probes(points: Points) -> np.ndarray:
    """Where a model is read: on the grid, then at the points. One reading gives both the boundary
    and the counts, so the two always agree."""
    return np.vstack([GRID, points.xy])


def on_grid(decision: np.ndarray) -> np.ndarray:
    return decision[: len(GRID)].reshape(len(GRID_Y), len(GRID_X))
