"""The Playground's scenes, as frames to play or as panels side by side.

Figures are plain dictionaries in plotly's schema: building `go.Figure` objects would take longer
than fitting the models.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from contourpy import contour_generator

from pucore.figures import style
from pucore.figures.panels import HIDDEN_MARKER, Layer, Picture, animation, at, dots, line, panels
from pucore.figures.style import joined
from pucore.playground.scene import GRID_X, GRID_Y, Scene, on_grid

_SHADES = 50
_SHADING = [
    [0.0, style.faint(style.NEGATIVE, 0.1)],
    [0.5, style.faint(style.UNLABELED, 0)],
    [1.0, style.faint(style.PREDICTED, 0.22)],
]

#: How far an enclosure stands off its points, and the step of the grid it is traced on.
_REACH, _STEP = 0.14, 0.06


def _point(rank: int, colour: str, symbol: str, size: int) -> Layer:
    """Real points answer the pointer, so that they can be selected."""
    return dots(rank, colour, symbol, size) | {
        "hoverinfo": "name",
        "hoverlabel": {"namelength": -1},
    }


#: From back to front. The first number is the place in the legend.
_STYLES: dict[str, Layer] = {
    "Shading": {"type": "heatmap", "x": GRID_X, "y": GRID_Y, "zmin": -_SHADES, "zmax": _SHADES}
    | {"colorscale": _SHADING, "zsmooth": "fast", "showscale": False, "hoverinfo": "skip"},
    "Negatives enclosed": line(8, style.faint(style.NEGATIVE, 0.8), 1.2)
    | {"fill": "toself", "fillcolor": style.faint(style.NEGATIVE, 0.12)},
    "Its segment": line(3, style.faint(style.SYNTHETIC, 0.6), 1),
    "Labelled, left out": _point(2, style.faint(style.KNOWN, 0.15), style.KNOWN_MARKER, 12),
    "Unlabeled": _point(4, style.faint(style.UNLABELED, 0.8), style.UNLABELED_MARKER, 6),
    "Negative earlier": _point(9, style.faint(style.NEGATIVE, 0.55), "circle-open", 5),
    "Chosen as negative": _point(7, style.NEGATIVE, style.UNLABELED_MARKER, 6),
    "Called positive": _point(6, style.PREDICTED, style.UNLABELED_MARKER, 6),
    "Hidden positive": _point(5, style.KNOWN, HIDDEN_MARKER, 9),
    "Hidden, found": _point(6, style.PREDICTED, HIDDEN_MARKER, 9),
    "Hidden, as negative": _point(10, style.NEGATIVE, HIDDEN_MARKER, 9),
    "Support vector": dots(11, style.GUIDE, style.SUPPORT_MARKER, 13),
    "Synthetic positive": dots(2, style.SYNTHETIC, style.SYNTHETIC_MARKER, 7),
    "Labelled positive": _point(1, style.KNOWN, style.KNOWN_MARKER, 12),
    "Held-out positive": dots(12, style.GUIDE, "hexagon-open", 15),
    "In the top: a hit": dots(12, style.PREDICTED, "square-open", 16),
    "In the top: a miss": dots(13, style.NEGATIVE, "diamond-open", 15),
    "Kin across the split": line(13, style.SERIES[4], 1.2),
    "Earlier boundaries": line(15, style.faint(style.BOUNDARY, 0.5), 1.2),
    "Boundary": line(14, style.BOUNDARY, 2.5),
}


def steps_figure(scenes: Sequence[Scene], reveal: bool, opening: int = 0) -> dict[str, Any]:
    """A frame for each scene. With `reveal`, hidden positives are ringed plus signs."""
    labels = [scene.label for scene in scenes]
    return animation([_picture(scene, reveal) for scene in scenes], _STYLES, labels, opening)


def panels_figure(scenes: Sequence[Scene], reveal: bool) -> dict[str, Any]:
    return panels([_picture(scene, reveal) for scene in scenes], _STYLES)


def _picture(scene: Scene, reveal: bool) -> Picture:
    points = scene.points
    lines = {
        "Its segment": joined(scene.segments),
        "Support vector": points.xy[scene.support],
        "Synthetic positive": scene.synthetic,
        "Held-out positive": scene.held_out,
        "In the top: a hit": points.xy[scene.hits],
        "In the top: a miss": points.xy[scene.misses],
        "Kin across the split": joined(scene.leaks),
        "Earlier boundaries": joined([boundary(on_grid(one)) for one in scene.earlier]),
    }
    rows = np.arange(len(points))
    negative, dropped = np.isin(rows, scene.negatives), np.isin(rows, scene.dropped)
    if (negative | points.labelled).all():
        # Every unlabeled point is a negative, so colour is free to show the calls.
        negative &= ~scene.called
    else:
        lines["Negatives enclosed"] = enclosure(points.xy[negative])

    layers: dict[str, Layer] = {}
    if scene.decision is not None:
        lines["Boundary"] = boundary(on_grid(scene.decision))
        layers["Shading"] = {"z": (on_grid(scene.decision).clip(-1, 1) * _SHADES).astype(int)}
    layers |= {name: at(xy) for name, xy in lines.items() if len(xy)}

    hidden = points.hidden & reveal
    plain, called = ~points.labelled & ~hidden, scene.called & ~negative
    for name, mask in {
        "Labelled, left out" if scene.without_labelled else "Labelled positive": points.labelled,
        "Unlabeled": plain & ~negative & ~called & ~dropped,
        "Negative earlier": plain & ~negative & ~called & dropped,
        "Called positive": plain & called,
        "Chosen as negative": plain & negative,
        "Hidden positive": hidden & ~negative & ~called,
        "Hidden, found": hidden & called,
        "Hidden, as negative": hidden & negative,
    }.items():
        if mask.any():
            layers[name] = at(points.xy[mask]) | {"customdata": np.flatnonzero(mask)}
    return Picture(scene.title, layers)


def boundary(values: np.ndarray) -> np.ndarray:
    """Where values on the grid cross zero."""
    return _contour(GRID_X, GRID_Y, values, 0)


def enclosure(xy: np.ndarray) -> np.ndarray:
    """Closed curves that hug the points.

    The paper draws an ellipse, but around real negatives that would take in the positives too.
    """
    xs, ys = (np.arange(grid[0] - 1, grid[-1] + 1, _STEP) for grid in (GRID_X, GRID_Y))
    across = np.exp(-(((xs - xy[:, :1]) / _REACH) ** 2))
    down = np.exp(-(((ys - xy[:, 1:]) / _REACH) ** 2))
    return _contour(xs, ys, down.T @ across, np.exp(-1))


def _contour(xs: np.ndarray, ys: np.ndarray, values: np.ndarray, level: float) -> np.ndarray:
    return joined(map(np.asarray, contour_generator(xs, ys, values).lines(level)))
