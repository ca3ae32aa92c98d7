"""Small plots: precision-recall and ROC curves, shares as bars, and degree distributions."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from pucore.evaluation.metrics import Metrics
from pucore.figures import style
from pucore.figures.style import as_text, styled

_UNIT = (-0.02, 1.02)

_LOOKS = (
    (style.KNOWN, "solid", style.KNOWN_MARKER),
    (style.PREDICTED, "dash", style.UNLABELED_MARKER),
)


def pr_figure(metrics: Mapping[str, Metrics], height: int = 260) -> go.Figure:
    """One curve for each named ranking of the same genes, with chance and each one's own cut."""
    figure = go.Figure()
    for index, (name, found) in enumerate(metrics.items()):
        colour = style.SERIES[index % len(style.SERIES)]
        recall, precision = found.pr_curve
        gained = np.diff(recall, prepend=0) > 0
        figure.add_scatter(
            x=np.r_[0, recall[gained]],
            y=np.r_[precision[gained][0], precision[gained]],
            name=as_text(name),
            mode="lines",
            line={"color": colour, "shape": "vh"},
            hovertemplate="finds %{x:.0%}, with %{y:.0%} right",
        )
        figure.add_scatter(
            x=[found.recall],
            y=[found.precision],
            name="Cut",
            mode="markers",
            marker={"color": colour, "size": 9},
            showlegend=index == 0,
            hovertemplate="the cut finds %{x:.0%}, with %{y:.0%} right<extra></extra>",
        )
    chance = next(iter(metrics.values())).chance
    _add_chance(figure, [chance, chance])
    return _on_unit_square(figure, height, "Known genes found (recall)", "Right (precision)")


def roc_figure(metrics: Mapping[str, Metrics], height: int = 260) -> go.Figure:
    figure = go.Figure()
    for name, found in metrics.items():
        false_rate, true_rate = found.roc_curve
        figure.add_scatter(x=false_rate, y=true_rate, name=as_text(name), mode="lines")
    _add_chance(figure, [0, 1])
    return _on_unit_square(figure, height, "Other genes taken", "Known genes found")


def _add_chance(figure: go.Figure, ends: list[float]) -> None:
    line = {"color": style.GUIDE, "dash": "dot", "width": 1.5}
    figure.add_scatter(x=[0, 1], y=ends, name="Chance", mode="lines", line=line, hoverinfo="skip")


def _on_unit_square(figure: go.Figure, height: int, x_title: str, y_title: str) -> go.Figure:
    axis = {"range": _UNIT, "tickformat": ".0%"}
    return styled(
        figure, height, xaxis={"title": x_title, **axis}, yaxis={"title": y_title, **axis}
    )


def shares_figure(shares: Mapping[str, float], title: str) -> go.Figure:
    bars = go.Bar(
        x=list(shares.values()),
        y=[as_text(name) for name in shares],
        orientation="h",
        texttemplate="%{x:.0%}",
        marker_color=style.SERIES[0],
        hoverinfo="skip",
    )
    return styled(
        go.Figure(bars),
        90 + 34 * len(shares),
        xaxis={"title": title, "tickformat": ".0%", "range": (0, 1)},
        yaxis={"autorange": "reversed"},
    )


def degree_figure(degrees: Mapping[str, pd.Series], links: str, nodes: str) -> go.Figure:
    """How many `nodes` have at least so many `links`: known first, then with predictions."""
    figure = go.Figure()
    for (name, counts), (colour, dash, marker) in zip(degrees.items(), _LOOKS, strict=True):
        values, times = np.unique(counts, return_counts=True)
        figure.add_scatter(
            x=values,
            y=times[::-1].cumsum()[::-1],
            name=name,
            mode="lines+markers",
            line={"color": colour, "dash": dash, "width": 1.5},
            marker={"symbol": marker, "size": 6},
            hovertemplate=f"%{{y:,}} {nodes} have %{{x:,}} or more {links}<extra></extra>",
        )
    ticks = [step * 10**power for power in range(5) for step in (1, 2, 5)]
    axis = {"type": "log", "tickvals": ticks, "tickformat": ","}
    return styled(
        figure,
        360,
        xaxis=axis | {"title": links.capitalize()},
        yaxis=axis | {"title": f"{nodes.capitalize()} with at least that many"},
    )
