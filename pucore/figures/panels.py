"""Laying out pictures of points: one after another in time, or side by side."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from pucore.figures import style
from pucore.figures.style import player
from pucore.playground.shapes import EXTENT

Layer = dict[str, Any]

#: The ringed plus sign of Chen et al. 2010. Only simulated data can show it.
HIDDEN_MARKER = "circle-cross-open"
#: An empty trace would lose its place in the legend, and the picture would jump.
_BLANK: Layer = {"x": [None], "y": [None], "customdata": []}
_BESIDE = {"orientation": "v", "x": 1.01, "y": 0.5, "yanchor": "middle"}
_ABOVE = {"orientation": "h", "x": 0, "y": 1, "yanchor": "top", "yref": "container"}
_AXIS: dict[str, Any] = {
    **dict.fromkeys(["showgrid", "zeroline", "showticklabels"], False),
    **dict.fromkeys(["showline", "mirror", "fixedrange"], True),
    "linecolor": style.faint(style.GUIDE, 0.4),
    "constrain": "domain",
    "ticks": "",
}


@dataclass(frozen=True)
class Picture:
    title: str
    #: The data of those layers that have any, by the name of their style.
    layers: Mapping[str, Layer]


@dataclass(frozen=True)
class Paper:
    #: Stands in a corner.
    note: str = "Simulated"
    #: Whether distances across and up are comparable.
    to_scale: bool = True


_SIMULATED = Paper()


def at(xy: np.ndarray) -> Layer:
    """A trace's positions. NaN, a gap in a line, becomes None, which JSON can hold."""
    x, y = np.where(np.isnan(xy), np.array(None), xy.round(3)).T.tolist()
    return {"x": x, "y": y}


def dots(rank: int, colour: str, symbol: str, size: int) -> Layer:
    marker = {"color": colour, "symbol": symbol, "size": size}
    marker["line"] = {"width": 1.3 if symbol.endswith("-open") else 0}
    return {"mode": "markers", "marker": marker, "legendrank": rank, "hoverinfo": "skip"}


def line(rank: int, colour: str, width: float, dash: str = "solid") -> Layer:
    stroke = {"color": colour, "width": width, "dash": dash}
    return {"mode": "lines", "line": stroke, "legendrank": rank, "hoverinfo": "skip"}


def animation(
    pictures: Sequence[Picture],
    styles: Mapping[str, Layer],
    labels: Sequence[str],
    opening: int,
    paper: Paper = _SIMULATED,
) -> dict[str, Any]:
    """One panel with a player. Frames hold only what changes."""
    names = [name for name in styles if any(name in one.layers for one in pictures)]

    def data(picture: Picture, name: str) -> Layer:
        if kind := styles[name].get("type"):
            return {"type": kind, "visible": name in picture.layers, **picture.layers.get(name, {})}
        return picture.layers.get(name, _BLANK)

    frames: list[dict[str, Any]] = [
        {
            "name": str(index),
            "data": [data(picture, name) for name in names],
            "layout": {"annotations": _titles([picture], paper)},
        }
        for index, picture in enumerate(pictures)
    ]
    controls = player(labels, opening, frame_ms=1100)
    for control in (*controls["updatemenus"], *controls["sliders"]):
        control["pad"] |= {"t": 10}
    return {
        "data": [{"name": name, **styles[name], **data(pictures[opening], name)} for name in names],
        "layout": _layout([pictures[opening]], paper, playing=True) | controls,
        "frames": frames,
    }


def panels(
    pictures: Sequence[Picture], styles: Mapping[str, Layer], paper: Paper = _SIMULATED
) -> dict[str, Any]:
    """Up to two panels a row, with one legend."""
    traces: list[Layer] = []
    for name, look in styles.items():
        if "marker" in look:
            size = look["marker"]["size"] * len(pictures) ** -0.2
            look = look | {"marker": look["marker"] | {"size": size}}
        having = [index for index, picture in enumerate(pictures) if name in picture.layers]
        for index in having:
            listed = index == having[0] and "legendrank" in look
            traces.append(
                {"name": name, "legendgroup": name, "showlegend": listed}
                | {"xaxis": f"x{_suffix(index)}", "yaxis": f"y{_suffix(index)}"}
                | look
                | pictures[index].layers[name]
            )
    return {"data": traces, "layout": _layout(pictures, paper)}


def _layout(pictures: Sequence[Picture], paper: Paper, playing: bool = False) -> dict[str, Any]:
    count = len(pictures)
    grid = {"pattern": "independent", "xgap": 0.04, "ygap": 0.14}
    legend = {"tracegroupgap": 0, "traceorder": "normal", "itemdoubleclick": False}
    # Margins that grew by themselves would cost a second drawing.
    margin = {"l": 2, "r": 2, "t": 28, "b": 68 if playing else 4, "autoexpand": False}
    narrow = {"grid": grid | {"rows": count, "columns": 1}, "legend": legend | _ABOVE}
    layout: dict[str, Any] = {
        "grid": grid | {"rows": (count + 1) // 2, "columns": min(count, 2)},
        "legend": legend | (_ABOVE if count == 2 else _BESIDE),
        "showlegend": True,
        "annotations": _titles(pictures, paper),
        "margin": margin | ({"t": 76} if count == 2 else {"r": 180}),
        "font": {"size": 13},
        "hovermode": "closest",
        # What the page changes on a narrow screen.
        "meta": narrow | {"margin": margin},
    }
    for suffix in map(_suffix, range(count)):
        x, y = ({"range": [-half, half], **_AXIS} for half in EXTENT)
        y |= {"scaleanchor": f"x{suffix}"} if paper.to_scale else {}
        layout |= {f"xaxis{suffix}": x, f"yaxis{suffix}": y}
    return layout


def _titles(pictures: Sequence[Picture], paper: Paper) -> list[dict[str, Any]]:
    corner = {"x": 0, "y": 1, "xanchor": "left", "yanchor": "bottom", "showarrow": False}
    titles = []
    for index, picture in enumerate(pictures):
        name, dot, rest = picture.title.partition(" · ")
        axes = {"xref": f"x{_suffix(index)} domain", "yref": f"y{_suffix(index)} domain"}
        size = 15 if len(pictures) == 1 else 14 if len(pictures) == 2 else 12
        titles.append({"text": f"<b>{name}</b>{dot}{rest}", "font": {"size": size}} | corner | axes)
    note = {"text": paper.note, "x": 1, "y": 0, "xanchor": "right", "opacity": 0.55}
    return titles + [corner | axes | note | {"font": {"size": 11}}] * bool(paper.note)


def _suffix(index: int) -> str:
    return str(index + 1) if index else ""
