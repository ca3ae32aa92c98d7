"""Where a trace's genes and boundaries fall in the picture of its rounds."""

import numpy as np
from scipy.spatial import ConvexHull, QhullError

from pucore.learners.trace import Round, Trace, plane_coordinates, slice_line

_LINE_POINTS = 24
#: The stretch covers at least this share of the axis, so that a still boundary is not magnified.
_NARROWEST_STRETCH = 0.04


def hull(points: np.ndarray) -> np.ndarray:
    """The closed outline around `points`, or the points themselves if they enclose no area."""
    try:
        corners = ConvexHull(points).vertices
    except (QhullError, ValueError):
        return points
    return points[np.r_[corners, corners[0]]]


class ExactView:
    """Each round's decision value is the horizontal axis: the genes move, the boundary stays."""

    x_title = "Decision value"
    genes_move = True

    def __init__(self, trace: Trace, gram: np.ndarray) -> None:
        self._trace = trace
        self._plane = plane_coordinates(trace, gram)
        self._drawn = np.r_[trace.positives, trace.unlabeled]
        self.y_range = _padded(self._plane[self._drawn, 1])

    @property
    def x_range(self) -> tuple[float, float]:
        parts = [(self.genes(one)[self._drawn], self.boundary(one)) for one in self._trace.rounds]
        return _padded(np.concatenate([points[:, 0] for pair in parts for points in pair]))

    def genes(self, one: Round) -> np.ndarray:
        return np.column_stack([one.decision, self._plane[:, 1]])

    def synthetic(self, one: Round) -> np.ndarray:
        # An RBF decision is not linear along a segment, so the mix would not be exact.
        return self._trace.synthetic.mix(self.genes(one))[: 0 if one.machine.gamma else None]

    def boundary(self, one: Round) -> np.ndarray:
        return np.column_stack([[0, 0], self.y_range])


class SliceView(ExactView):
    """The genes stay where the plane puts them, and each hyperplane cuts it in a line.

    With thousands of dimensions the lines differ by a few percent of the genes' spread, so the
    horizontal axis is stretched where they are. No point changes side by that.
    """

    x_title = "Direction the boundaries share (stretched near them)"
    genes_move = False

    def __init__(self, trace: Trace, gram: np.ndarray) -> None:
        super().__init__(trace, gram)
        self._extent = _padded(self._plane[self._drawn, 0])
        cuts = [self._line(one)[:, 0] for one in trace.rounds if one.machine.gamma is None]
        xs = np.nan_to_num(np.concatenate(cuts or [np.zeros(1)])).clip(*self._extent)
        self._centre = xs.mean()
        self._width = max(np.ptp(xs), _NARROWEST_STRETCH * np.ptp(self._extent))

    @property
    def x_range(self) -> tuple[float, float]:
        return _padded(self._stretched(self._plane[self._drawn])[:, 0])

    def genes(self, one: Round) -> np.ndarray:
        return self._stretched(self._plane)

    def synthetic(self, one: Round) -> np.ndarray:
        return self._stretched(self._trace.synthetic.mix(self._plane))

    def boundary(self, one: Round) -> np.ndarray:
        """A curved boundary misses the plane, so it is drawn around the genes inside it."""
        if one.machine.gamma is None:
            return self._stretched(self._line(one))
        return hull(self.genes(one)[self._drawn[one.decision[self._drawn] > 0]])

    def _line(self, one: Round) -> np.ndarray:
        return slice_line(one.machine, self._plane, np.linspace(*self.y_range, _LINE_POINTS))

    def _stretched(self, points: np.ndarray) -> np.ndarray:
        xs = np.arcsinh((points[:, 0] - self._centre) / self._width)
        return np.column_stack([xs, points[:, 1]])


def _padded(values: np.ndarray) -> tuple[float, float]:
    margin = 0.05 * (np.ptp(values) or 1)
    return float(values.min() - margin), float(values.max() + margin)
