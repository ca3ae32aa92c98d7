"""Motif negatives on a small graph: as arrows on the left, and as a table of pairs on the right."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from pucore.figures import style
from pucore.figures.panels import HIDDEN_MARKER, Layer, Picture, animation, at, dots, line
from pucore.figures.style import joined
from pucore.playground.motifs import GENES, NetworkScene

_AROUND = np.pi / 2 - 2 * np.pi * np.arange(len(GENES)) / len(GENES)
_NODES = np.column_stack([1.3 * np.cos(_AROUND) - 1.45, 1.7 * np.sin(_AROUND) - 0.05])
_NODE_RADIUS = 0.17
_COLUMNS, _ROWS = np.linspace(0.65, 2.8, len(GENES)), np.linspace(1.0, -1.4, len(GENES))
_HEADINGS = [
    *((gene, x, _ROWS[0] + 0.3) for gene, x in zip(GENES, _COLUMNS, strict=True)),
    *((gene, _COLUMNS[0] - 0.3, y) for gene, y in zip(GENES, _ROWS, strict=True)),
    ("Does the row regulate the column?", _COLUMNS.mean() - 0.15, _ROWS[0] + 0.65),
    *((gene, x, y) for gene, (x, y) in zip(GENES, _NODES, strict=True)),
]
_UNLISTED = {"showlegend": False}

_STYLES: dict[str, Layer] = {
    "The subnetwork": line(9, style.faint(style.BOUNDARY, 0), 0)
    | {"fill": "toself", "fillcolor": style.faint(style.BOUNDARY, 0.25)},
    "Absent link": line(6, style.NEGATIVE, 1.5),
    "Hidden link": line(4, style.KNOWN, 1.5, "dot"),
    "Known link": line(2, style.KNOWN, 2),
    "Genes": dots(0, style.faint(style.UNLABELED, 0.35), "circle", 26) | _UNLISTED,
    "Unlabeled pair": dots(5, style.faint(style.UNLABELED, 0.8), style.UNLABELED_MARKER, 7),
    "Chosen as negative": dots(7, style.NEGATIVE, style.UNLABELED_MARKER, 11),
    "Hidden positive": dots(3, style.KNOWN, HIDDEN_MARKER, 12),
    "Hidden, as negative": dots(8, style.NEGATIVE, HIDDEN_MARKER, 14),
    "Labelled positive": dots(1, style.KNOWN, style.KNOWN_MARKER, 13),
    "Headings": {"mode": "text", "hoverinfo": "skip"} | _UNLISTED,
}


def motif_figure(scenes: Sequence[NetworkScene], reveal: bool, opening: int = 0) -> dict[str, Any]:
    labels = [scene.label for scene in scenes]
    return animation([_picture(scene, reveal) for scene in scenes], _STYLES, labels, opening)


def _picture(scene: NetworkScene, reveal: bool) -> Picture:
    network, negatives = scene.network, scene.negatives
    hidden = network.hidden & reveal
    places = {
        "The subnetwork": _NODES[list(scene.triad)],
        "Absent link": _arrows(scene.drawn),
        "Hidden link": _arrows(hidden),
        "Known link": _arrows(network.known),
        "Genes": _NODES,
        "Unlabeled pair": _cells(network.unlabeled & ~hidden & ~negatives),
        "Chosen as negative": _cells(negatives & ~hidden),
        "Hidden positive": _cells(hidden & ~negatives),
        "Hidden, as negative": _cells(hidden & negatives),
        "Labelled positive": _cells(network.known),
    }
    layers = {name: at(xy) for name, xy in places.items() if len(xy)}
    layers["Headings"] = dict(zip(("text", "x", "y"), zip(*_HEADINGS, strict=True), strict=True))
    return Picture(scene.title, layers)


def _cells(pairs: np.ndarray) -> np.ndarray:
    sources, targets = pairs.nonzero()
    return np.column_stack([_COLUMNS[targets], _ROWS[sources]])


def _arrows(pairs: np.ndarray) -> np.ndarray:
    """Each keeps to its own side, so that a link and its reverse can both be seen."""
    strokes = []
    for start, end in _NODES[np.argwhere(pairs)]:
        along = (end - start) / np.linalg.norm(end - start)
        side = 0.045 * np.array([along[1], -along[0]])
        tail, tip = start + _NODE_RADIUS * along + side, end - _NODE_RADIUS * along + side
        barb = tip - 0.13 * along
        strokes += [np.array([tail, tip]), np.array([barb + side, tip, barb - side])]
    return joined(strokes)
