"""The figures of one ranking, with how its learner's rounds and grid search went."""

from contextlib import suppress

import numpy as np
import plotly.graph_objects as go

from pucore.auto.scoring import source_weights
from pucore.errors import InputError
from pucore.evaluation.held_out import held_out
from pucore.evaluation.track_record import track_record
from pucore.figures import style
from pucore.figures.expression import expression_figure
from pucore.figures.iteration import RoundsMap
from pucore.figures.plots import pr_figure, roc_figure, shares_figure
from pucore.figures.style import styled
from pucore.figures.track_record import record_figure
from pucore.learners.base import PULearner
from pucore.learners.spe_rne import Grid
from pucore.learners.trace import Trace
from pucore.tasks.ranking import Ranking


def ranking_figures(ranking: Ranking) -> dict[str, go.Figure]:
    task = ranking.task
    figures: dict[str, go.Figure] = {}
    if (record := track_record(ranking)).tallies:
        figures["track-record"] = record_figure(record)
    # A class with too few known genes has no test, and `held_out` says why.
    with suppress(InputError):
        test = {"Held out": held_out(ranking)}
        figures |= {"precision-recall": pr_figure(test), "roc": roc_figure(test)}
    if ranking.settings.method.learns_weights:
        figures["source-weights"] = weights_figure(ranking)
    if learner := ranking.scores.learner:
        rounds = RoundsMap(ranking, learner)
        figures["iteration"] = go.Figure(rounds.played())
        figures["four-panels"] = go.Figure(rounds.still())
        figures |= {name: figure for name, (_, figure) in trace_panels(learner).items()}
    if task.kind == "regulator" and task.dataset.has("expression"):
        figures["expression"] = expression_figure(task, ranking.candidates)
    return figures


def weights_figure(ranking: Ranking) -> go.Figure:
    return shares_figure(source_weights(ranking), "Learned weight")


def trace_panels(learner: PULearner) -> dict[str, tuple[str, go.Figure]]:
    """A title and a figure, by name, for whatever this learner has to show."""
    trace, panels = learner.trace_, {}
    if trace.validated:
        panels["validation"] = ("How each round did", validation_figure(trace))
    if len(trace.rounds) > 1:
        panels["counts"] = ("Where the genes went", counts_figure(trace))
    if grid := getattr(learner, "grid_", None):
        title = "Grid search chose C {:g}, gamma {:g}".format(*grid.best)
        panels["grid-search"] = (title, grid_figure(grid))
    return panels


def validation_figure(trace: Trace) -> go.Figure:
    figure = go.Figure()
    numbers = _numbers(trace)
    figure.add_scatter(x=numbers, y=[one.validation_f1 for one in trace.rounds], name="F1")
    figure.add_scatter(
        x=numbers, y=[one.validation_ap for one in trace.rounds], name="AP", line_dash="dot"
    )
    return _by_round(figure, trace, {"title": "On validation genes", "range": (-0.03, 1.03)})


def counts_figure(trace: Trace) -> go.Figure:
    figure = go.Figure()
    for name, colour, counts in (
        ("Negatives", style.NEGATIVE, [len(one.negatives) for one in trace.rounds]),
        ("Unlabeled left", style.UNLABELED, [one.unlabeled_left for one in trace.rounds]),
    ):
        figure.add_scatter(x=_numbers(trace), y=counts, name=name, line_color=colour)
    return _by_round(figure, trace, {"title": "Genes", "rangemode": "tozero"})


def grid_figure(grid: Grid) -> go.Figure:
    best = grid.best
    labels = [
        [
            f"{f1:.2f}{' ★' if (C, gamma) == best else ''}"
            for C, f1 in zip(grid.Cs, row, strict=True)
        ]
        for gamma, row in zip(grid.gammas, grid.f1, strict=True)
    ]
    heat = go.Heatmap(
        z=grid.f1,
        x=[f"{C:g}" for C in grid.Cs],
        y=[f"{gamma:g}" for gamma in grid.gammas],
        text=labels,
        texttemplate="%{text}",
        textfont={"color": style.INK},
        customdata=grid.ap,
        hovertemplate="C %{x}, gamma %{y}<br>F1 %{z:.2f}, AP %{customdata:.2f}<extra></extra>",
        colorscale=style.SEQUENTIAL,
        zmin=0,
        zmax=1,
        colorbar={"title": "F1", "thickness": 10},
    )
    axes = {
        "xaxis": {"title": "C", "type": "category"},
        "yaxis": {"title": "gamma", "type": "category"},
    }
    return styled(go.Figure(heat), 260, **axes)


def _numbers(trace: Trace) -> np.ndarray:
    """A starting step that is not itself a round counts as round 0."""
    return np.arange(len(trace.rounds)) + (not trace.has_start)


def _by_round(figure: go.Figure, trace: Trace, yaxis: dict[str, object]) -> go.Figure:
    figure.update_traces(mode="lines+markers", marker_size=5)
    if trace.chosen is not None:
        figure.add_scatter(
            x=[_numbers(trace)[trace.chosen]] * 2,
            y=[0, max(np.nanmax([1, *series.y]) for series in figure.data)],
            name="Chosen",
            mode="lines",
            line={"color": style.BOUNDARY, "dash": "dash"},
        )
    xaxis = {"title": "Round", "dtick": max(1, len(trace.rounds) // 6)}
    return styled(figure, 260, xaxis=xaxis, yaxis=yaxis)
