"""What all figures share, with one colour and one marker for each meaning."""

from collections.abc import Sequence
from html import escape
from typing import Any

import plotly.graph_objects as go

from pucore.figures import palette


def as_text(value: object) -> str:
    """Plotly reads tags and %{...} in labels and tooltips. This keeps a user's text as text."""
    return escape(str(value), quote=False).replace("%{", "%&#123;")


def styled(figure: go.Figure, height: int = 320, **layout: Any) -> go.Figure:
    figure.update_layout(
        height=height,
        margin={"l": 10, "r": 10, "t": 30, "b": 10},
        legend={"orientation": "h", "yanchor": "bottom", "y": 1.0, "x": 0},
        colorway=palette.SERIES,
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
