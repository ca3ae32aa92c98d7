"""A flat map of genes on which a boundary from thousands of dimensions can be drawn exactly."""

import numpy as np
from scipy.spatial import Delaunay

from pucore.playground.shapes import EXTENT

#: Shares of the width: for the genes that are always on the positive side, and at most for those
#: that change sides, of which one alone gets little.
_ALWAYS, _CHANGING, _EACH_CHANGING = 0.2, 0.24, 0.02
_IN_A_COLUMN, _IN_A_NAMED_COLUMN = 16, 8
#: Its multiples spread points evenly.
_GOLDEN_RATIO = (1 + 5**0.5) / 2
_HALF = 0.96 * EXTENT


def gene_map(decisions: np.ndarray, named: bool = False) -> np.ndarray:
    """A position for each column, from a row of decision values for each step.

    Rightmost are those that the last step calls positive. Then a gene is further right the more
    steps did, and the higher they scored it.
    It is above the genes beside it if it lost more, which helps to keep a boundary in one piece.
    The genes that change sides get more room. To be `named`, all stand in even columns.
    """
    steps, genes = decisions.shape
    times = (decisions > 0).sum(axis=0)
    order = np.lexsort((-decisions.mean(axis=0), -times, decisions[-1] <= 0))
    always, ever = int((times == steps).sum()), int((times > 0).sum())
    first = _ALWAYS if always else 0
    second = first + min(_CHANGING, _EACH_CHANGING * (ever - always))
    beyond = np.arange(genes - ever) + 1
    # The genes just outside are the ones that a reader looks for.
    thinned = 0.8 * beyond / max(len(beyond), 1)
    thinned += 0.2 * np.log1p(beyond / 8) / np.log1p(max(len(beyond), 1) / 8)
    across = np.r_[
        np.linspace(0, first, always, endpoint=False),
        np.linspace(first, second, ever - always, endpoint=False),
        second + (1 - second) * thinned,
    ]
    jitter = np.random.default_rng(0).random((2, genes))
    lost = (np.linspace(1, -1, steps) @ decisions)[order] * (steps > 1) + 1e-6 * jitter[0]
    tall = _IN_A_NAMED_COLUMN if named else _IN_A_COLUMN
    column = np.arange(genes) // tall
    height = np.argsort(np.lexsort((lost, column))) % tall
    up = (height + jitter[1]) / np.bincount(column)[column]
    up[:always] = np.arange(always) * _GOLDEN_RATIO % 1
    if named:
        across, up = (
            (column + 0.5) / (column[-1] + 1),
            (height + 0.5 + 0.4 * (column % 2)) / (tall + 0.2),
        )
    places = np.empty((genes, 2))
    places[order] = np.column_stack([1 - 2 * across, 2 * up - 1]) * _HALF
    return places


class Boundaries:
    """Lines that pass halfway between neighbours on different sides.

    So each point is on its true side, and a line moves only where a point has changed sides.
    """

    def __init__(self, places: np.ndarray) -> None:
        # Mirror images above and below lead each line straight out of the picture.
        mirrored = (places * [1, -1] + [0, 2 * edge] for edge in (-EXTENT[1], EXTENT[1]))
        self._places = np.vstack([places, *mirrored])
        triangles = Delaunay(self._places, qhull_options="QJ").simplices
        self._triangles = triangles[(triangles < len(places)).any(axis=1)]

    def around(self, inside: np.ndarray) -> np.ndarray:
        """Segments, with NaN between them."""
        sides = np.tile(inside, 3)[self._triangles]
        crossed = sides != np.roll(sides, 1, axis=1)
        corners = self._places[self._triangles]
        ends = ((corners + np.roll(corners, 1, axis=1)) / 2)[crossed].reshape(-1, 2, 2)
        return np.pad(ends, ((0, 0), (0, 1), (0, 0)), constant_values=np.nan).reshape(-1, 2)
