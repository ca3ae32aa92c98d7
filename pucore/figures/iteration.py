"""A learner's rounds as an animation, after Figures 2 to 5 of Chen et al. 2010."""

from typing import Any

import numpy as np
import plotly.graph_objects as go
from scipy.spatial import ConvexHull, QhullError

from pucore.figures import style
from pucore.figures.style import as_text, joined, player, styled
from pucore.learners.trace import Round, Trace, plane_coordinates, slice_line

_LINE_POINTS = 24
#: The stretch covers at least this share of the axis, so that a still boundary is not magnified.
_NARROWEST_STRETCH = 0.04

MOST_FRAMES = 30
#: Beyond this the browser redraws too slowly to play.
MOST_UNLABELED = 5000
SLICE_NOTE = (
    "The boundary is a slice through a space with thousands of dimensions, so a gene can appear on "
    "its wrong side. Colour shows each gene's true side. A curved starting boundary is drawn as "
    "the outline of the genes inside it."
)


Layer = dict[str, Any]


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


def shown_rounds(trace: Trace) -> list[int]:
    """All rounds, or an even sample that keeps the first two, the chosen and the last."""
    last = len(trace.rounds) - 1
    spread = np.linspace(0, last, min(last + 1, MOST_FRAMES)).round().astype(int).tolist()
    return sorted({*spread, min(1, last), trace.chosen or 0})


def iteration_figure(
    trace: Trace, gram: np.ndarray, names: np.ndarray, exact: bool = False
) -> go.Figure:
    """Genes on fixed axes, with a frame for each round. It opens on the chosen round.

    With `exact`, the horizontal axis is each round's decision value, so the genes move and the
    boundary stands still.
    """
    view = (ExactView if exact else SliceView)(trace, gram)
    scene = _Scene(trace, view, names)
    shown = shown_rounds(trace)
    frames = [scene.layers(at, shown) for at in shown]
    titles = [{"title": {"text": _caption(trace, at)}} for at in shown]
    opening = shown.index(trace.chosen or 0)
    figure = go.Figure(
        data=[_merged(*pair) for pair in zip(scene.styles(), frames[opening], strict=True)],
        frames=[
            {"name": str(index), "data": layers, "layout": title}
            for index, (layers, title) in enumerate(zip(frames, titles, strict=True))
        ],
    )
    key = {"x": [None], "y": [None], "mode": "markers"}
    figure.add_scatter(name="Unlabeled, on the positive side", marker_color=style.PREDICTED, **key)
    figure.add_scatter(name="Unlabeled, on the other side", marker_color=style.UNLABELED, **key)
    known = {"color": style.KNOWN, "symbol": style.KNOWN_MARKER, "size": 9}
    figure.add_scatter(name="Known gene", marker=known, legendrank=1, **key)
    axis = {"showgrid": False, "zeroline": False, "ticks": ""}
    y_title = "Direction they differ in"
    return styled(
        figure,
        450,
        title={**titles[opening]["title"], "font": {"size": 14}, "x": 0, "y": 0.985},
        margin={"t": 40},
        legend={"orientation": "v", "x": 1.01, "y": 1, "yanchor": "top"},
        xaxis={"title": view.x_title, "range": view.x_range, "showticklabels": exact, **axis},
        yaxis={"title": y_title, "range": view.y_range, "showticklabels": False, **axis},
        hovermode="closest",
        **(player([round_label(trace, at) for at in shown], opening) if len(shown) > 1 else {}),
    )


def round_label(trace: Trace, at: int) -> str:
    return trace.rounds[at].title.split()[-1] + (" ★" if at == trace.chosen else "")


def _caption(trace: Trace, at: int) -> str:
    one = trace.rounds[at]
    return (
        f"{one.title}{' (chosen)' if at == trace.chosen else ''}: {len(one.negatives):,} "
        f"negatives, {one.unlabeled_left:,} unlabeled left"
    )


def _merged(style: Layer, layer: Layer) -> Layer:
    markers = {"marker": style["marker"] | layer["marker"]} if "marker" in layer else {}
    return style | layer | markers


class _Scene:
    """`styles` holds what never changes and `layers` what does, which keeps the frames small."""

    def __init__(self, trace: Trace, view: ExactView, names: np.ndarray) -> None:
        self.trace, self.view, self.names = trace, view, names
        sample = np.random.default_rng(0).permutation(trace.unlabeled)[:MOST_UNLABELED]
        self.unlabeled = np.sort(sample)

    def styles(self) -> list[Layer]:
        def dots(name: str, colour: str, symbol: str = "circle", size: int = 5) -> Layer:
            marker = {"color": colour, "symbol": symbol, "size": size}
            return {"name": name, "mode": "markers", "marker": marker, "hoverinfo": "skip"}

        def line(name: str, colour: str, width: float) -> Layer:
            stroke = {"color": colour, "width": width}
            return {"name": name, "mode": "lines", "line": stroke, "hoverinfo": "skip"}

        known = {"symbol": style.KNOWN_MARKER, "size": 9}
        return [
            self._genes(self.unlabeled, style.PREDICTED, {"size": 5, "opacity": 0.6}),
            dots("Support vector", style.GUIDE, style.SUPPORT_MARKER, 8) | {"opacity": 0.6},
            dots("Negatives of this round", style.NEGATIVE, size=4),
            line("Their outline", style.NEGATIVE, 1.5)
            | {"fill": "toself", "fillcolor": style.faint(style.NEGATIVE, 0.08)},
            dots("Synthetic positive", style.SYNTHETIC, style.SYNTHETIC_MARKER)
            | {"legendrank": 2, "showlegend": len(self.trace.synthetic) > 0},
            self._genes(self.trace.positives, style.KNOWN, known),
            line("Earlier boundaries", style.faint(style.BOUNDARY, 0.5), 1)
            | {"showlegend": not self.view.genes_move},
            line("Boundary", style.BOUNDARY, 3),
        ]

    def layers(self, at: int, shown: list[int]) -> list[Layer]:
        one, view = self.trace.rounds[at], self.view
        positions = view.genes(one)

        def genes(rows: np.ndarray) -> Layer:
            decision = one.decision[rows].astype(np.float32)
            moved = {"x": decision} if view.genes_move else {}
            marker = {"color": (decision > 0).astype(np.uint8)}
            return {"type": "scatter", "customdata": decision, "marker": marker, **moved}

        before = [self.trace.rounds[earlier] for earlier in shown if earlier < at]
        lines = [view.boundary(earlier) for earlier in before if earlier.machine.gamma is None]
        return [
            genes(self.unlabeled),
            _scatter(positions[one.support]),
            _scatter(positions[one.negatives]),
            _scatter(hull(positions[one.negatives])),
            _scatter(view.synthetic(one)),
            genes(self.trace.positives),
            _scatter(joined([np.full((1, 2), np.nan), *lines])),
            _scatter(view.boundary(one)),
        ]

    def _genes(self, rows: np.ndarray, colour: str, marker: Layer) -> Layer:
        sides = {"colorscale": [[0, style.UNLABELED], [1, colour]], "cmin": 0, "cmax": 1}
        return _scatter(self.view.genes(self.trace.rounds[0])[rows]) | {
            "mode": "markers",
            "marker": marker | sides,
            "text": np.array([as_text(name) for name in self.names[rows]], object),
            "hovertemplate": "%{text}<br>decision %{customdata:.2f}<extra></extra>",
            "showlegend": False,
        }


def _scatter(points: np.ndarray) -> Layer:
    x, y = points.astype(np.float32).T
    return {"type": "scatter", "x": x, "y": y}
