"""Figures of an experiment's tables: methods side by side, curves and sweeps."""

from collections.abc import Iterable
from itertools import cycle
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from pucore.evaluation.contenders import BASELINES
from pucore.evaluation.experiments.findings import LEAK, title_of
from pucore.evaluation.tables import class_column, method_means
from pucore.figures import style
from pucore.figures.style import as_text, styled

#: Known positives has one more line than the palette has colours.
_EIGHTH = "#8C6BB1"
_BELOW = {"orientation": "h", "yref": "container", "yanchor": "bottom", "y": 0, "x": 0}


def means_figure(rows: pd.DataFrame, measure: str, title: str) -> go.Figure:
    """Each method's mean over classes with its 95% interval, best first."""
    colours = _colours(rows["method"])
    means = method_means(rows).sort_values(measure)
    mean, low, high = (means[measure + end] for end in ("", "_low", "_high"))
    bars = go.Bar(
        x=mean,
        y=[_label(name) for name in means["method"]],
        orientation="h",
        marker_color=[colours[name] for name in means["method"]],
        error_x={"array": high - mean, "arrayminus": mean - low, "color": style.GUIDE},
        hovertemplate="%{y}: %{x:.3f}<extra></extra>",
    )
    return styled(go.Figure(bars), 320, xaxis={"title": title, "rangemode": "tozero"})


def paired_figure(rows: pd.DataFrame, measure: str, across: str, up: str) -> go.Figure:
    """A point for each class. Above the diagonal, `up` did better than `across`."""
    kind = class_column(rows)
    wide = rows.pivot(index=kind, columns="method", values=measure)
    about = rows.drop_duplicates(kind).set_index(kind).loc[wide.index]
    figure = go.Figure()
    guide = {"color": style.GUIDE, "dash": "dot", "width": 1.5}
    figure.add_scatter(x=[0, 1], y=[0, 1], mode="lines", line=guide, hoverinfo="skip")
    figure.add_scatter(
        x=wide[across],
        y=wide[up],
        mode="markers",
        marker={"color": style.faint(style.SERIES[0], 0.7), "size": 8},
        text=[f"{as_text(one.name)} ({one.genes:,} genes)" for one in about.itertuples()],
        hovertemplate="%{text}<br>%{y:.2f} against %{x:.2f}<extra></extra>",
    )
    x, y = ({"title": _label(name), "range": (-0.03, 1.03)} for name in (across, up))
    return styled(figure, 320, xaxis=x, yaxis=y, showlegend=False)


def groups_figure(measured: pd.DataFrame, printed: pd.DataFrame, title: str) -> go.Figure:
    """Bars for methods by size group, with a diamond where the paper printed a figure."""
    figure, marks = go.Figure(), []
    groups = [as_text(group) for group in measured.columns]
    for name, colour in _colours(measured.index).items():
        look = {"color": colour, "pattern_shape": "/" if name.endswith(LEAK) else ""}
        shared = {"x": groups, "offsetgroup": name}
        figure.add_bar(y=measured.loc[name], name=_label(name), marker=look, **shared)
        if name in printed.index:
            marks.append({"y": printed.loc[name, measured.columns], **shared})
    diamond = {"symbol": "diamond", "size": 10, "color": "white", "line_width": 2}
    for at, mark in enumerate(marks):
        figure.add_scatter(
            name="As printed",
            mode="markers",
            marker=diamond | {"line_color": "black"},
            legendgroup="printed",
            showlegend=at == 0,
            **mark,
        )
    axes = {
        "xaxis": {"title": "Known genes of the term", "type": "category"},
        "yaxis": {"title": title, "hoverformat": ".3f"},
    }
    return styled(figure, 340, scattermode="group", scattergap=0.2, bargap=0.2, **axes)


def lines_figure(
    table: pd.DataFrame, x: str, y: str, x_axis: dict[str, Any], y_axis: dict[str, Any]
) -> go.Figure:
    """A line for each `method` of a long table. Baselines are dotted, and leaks dashed."""
    figure = go.Figure()
    for name, colour in _colours(table["method"]).items():
        part = table[table["method"] == name].sort_values(x)
        dash = "dot" if name in BASELINES else "dash" if name.endswith(LEAK) else "solid"
        figure.add_scatter(
            x=part[x],
            y=part[y],
            name=_label(name),
            mode="lines" if len(part) > 20 else "lines+markers",
            line={"color": colour, "dash": dash},
        )
    return styled(figure, 380, xaxis=x_axis, yaxis=y_axis, legend=_BELOW)


def sweep_figure(spread: pd.DataFrame, labels: list[str], title: str) -> go.Figure:
    """A curve for one parameter and a heat map for two, with the range over seeds."""
    if len(labels) == 1:
        x, colour = spread.index.to_numpy(), style.SERIES[0]
        band = go.Scatter(
            x=np.r_[x, x[::-1]],
            y=np.r_[spread["max"], spread["min"].iloc[::-1]],
            name="Lowest to highest seed",
            mode="none",
            fill="toself",
            fillcolor=style.faint(colour, 0.2),
            hoverinfo="skip",
        )
        line = go.Scatter(x=x, y=spread["mean"], name="Mean over seeds", line_color=colour)
        axes = {"xaxis": {"title": labels[0], "tickvals": x}, "yaxis": {"title": title}}
        return styled(go.Figure([band, line]), 340, **axes)
    mean = spread["mean"].unstack(0)
    cells = spread.apply("<b>{0[mean]:.2f}</b><br>{0[min]:.2f}–{0[max]:.2f}".format, axis=1)
    heat = go.Heatmap(
        x=mean.columns,
        y=mean.index,
        z=mean,
        # On the scale of the seeds' spread, differences that are only luck stay faint.
        zmin=spread["min"].min(),
        zmax=spread["max"].max(),
        text=cells.unstack(0),
        texttemplate="%{text}",
        textfont={"color": style.INK},
        colorscale=style.SEQUENTIAL,
        showscale=False,
        hoverinfo="skip",
    )
    x_axis, y_axis = ({"title": label, "type": "category"} for label in labels)
    heading = {"text": f"{title} (range of seeds)", "font": {"size": 14}}
    return styled(go.Figure(heat), 340, xaxis=x_axis, yaxis=y_axis, title=heading)


def _colours(names: Iterable[str]) -> dict[str, str]:
    series = cycle([*(colour for colour in style.SERIES if colour != style.GUIDE), _EIGHTH])
    greys = cycle([style.GUIDE, *(style.faint(style.UNLABELED, share) for share in (0.6, 0.3))])
    return {name: next(greys if name in BASELINES else series) for name in dict.fromkeys(names)}


def _label(name: str) -> str:
    return as_text(title_of(name))
