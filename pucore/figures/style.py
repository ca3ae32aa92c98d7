"""What all figures share, with one colour and one marker for each meaning.

The colours are Okabe and Ito's colour-blind-safe set, and read on light and dark backgrounds.
"""

from collections.abc import Iterable, Sequence
from html import escape
from typing import Any

import numpy as np
import plotly.graph_objects as go

KNOWN = "#D55E00"
SYNTHETIC = "#E69F00"
PREDICTED = "#009E73"
UNLABELED = "#9AA0A6"
NEGATIVE = "#0072B2"
BOUNDARY = "#CC79A7"
#: Chance lines, rings and other marks that must not compete with the data.
GUIDE = "#7A7F85"
#: For things told apart only by order, such as methods or runs.
SERIES = ("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00", "#7A7F85", "#B8A800")
#: Light throughout, for cells that hold numbers in `INK`.
SEQUENTIAL = ((0.0, "#F2F7FB"), (1.0, "#56B4E9"))
INK = "#1B1F24"
DIVERGING = ((0.0, NEGATIVE), (0.5, "#F7F7F7"), (1.0, KNOWN))

KNOWN_MARKER = "cross"
SYNTHETIC_MARKER = "diamond"
UNLABELED_MARKER = "circle"
SUPPORT_MARKER = "square-open"


def faint(colour: str, opacity: float) -> str:
    red, green, blue = bytes.fromhex(colour[1:])
    return f"rgba({red},{green},{blue},{opacity})"


def as_text(value: object) -> str:
    """Plotly reads tags and %{...} in labels and tooltips. This keeps a user's text as text."""
    return escape(str(value), quote=False).replace("%{", "%&#123;")


def styled(figure: go.Figure, height: int = 320, **layout: Any) -> go.Figure:
    figure.update_layout(
        height=height,
        margin={"l": 10, "r": 10, "t": 30, "b": 10},
        legend={"orientation": "h", "yanchor": "bottom", "y": 1.0, "x": 0},
        colorway=SERIES,
    )
    return figure.update_layout(**layout)


def player(labels: Sequence[str], active: int = 0, frame_ms: int = 700) -> dict[str, Any]:
    """Layout for playing and scrubbing, in the browser, the frames named "0", "1", and so on."""

    def options(duration: int) -> dict[str, Any]:
        frame = {"duration": duration, "redraw": True}
        return {"frame": frame, "transition": {"duration": 0}, "mode": "immediate"}

    # From the last frame, plotly starts again at the first.
    play = options(frame_ms) | {"fromcurrent": True}
    buttons = [
        {"label": "▶ Play", "method": "animate", "args": [None, play]},
        {"label": "Pause", "method": "animate", "args": [[None], options(0)]},
    ]
    steps = [
        {"label": label, "method": "animate", "args": [[str(index)], options(0)]}
        for index, label in enumerate(labels)
    ]
    below = {"y": 0, "yanchor": "top", "x": 0, "xanchor": "left"}
    return {
        "updatemenus": [
            {"type": "buttons", "direction": "left", "showactive": False, "buttons": buttons}
            | {"pad": {"t": 60}, "bgcolor": "#F0F2F6", "font": {"color": "#222"}, **below}
        ],
        "sliders": [
            {"active": active, "steps": steps, "currentvalue": {"visible": False}}
            | {"pad": {"t": 60, "l": 165, "r": 20}, **below}
        ],
    }


def joined(pieces: Iterable[np.ndarray]) -> np.ndarray:
    """Curves as one array of positions, with NaN between them."""
    gap = np.full((1, 2), np.nan)
    return np.vstack([gap[:0], *(part for one in pieces if len(one) for part in (one, gap))])
