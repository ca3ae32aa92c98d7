"""All the plotly figures of one ranking."""

from contextlib import suppress

import plotly.graph_objects as go

from pucore.auto.scoring import source_weights
from pucore.errors import InputError
from pucore.evaluation.held_out import held_out
from pucore.figures.expression import expression_figure
from pucore.figures.iteration import iteration_figure
from pucore.figures.plots import pr_figure, roc_figure, shares_figure
from pucore.figures.rounds import trace_panels
from pucore.learners.base import PULearner
from pucore.methods.estimators import kernel_of
from pucore.tasks.ranking import Ranking


def ranking_figures(ranking: Ranking) -> dict[str, go.Figure]:
    task = ranking.task
    figures: dict[str, go.Figure] = {}
    # A class with too few known genes has no test, and `held_out` says why.
    with suppress(InputError):
        test = {"Held out": held_out(ranking)}
        figures |= {"precision-recall": pr_figure(test), "roc": roc_figure(test)}
    if ranking.settings.method.learns_weights:
        figures["source-weights"] = weights_figure(ranking)
    if learner := ranking.scores.learner:
        figures["iteration"] = rounds_figure(ranking, learner)
        figures |= {name: figure for name, (_, figure) in trace_panels(learner).items()}
    if task.kind == "regulator" and task.dataset.has("expression"):
        figures["expression"] = expression_figure(task, ranking.candidates)
    return figures


def weights_figure(ranking: Ranking) -> go.Figure:
    return shares_figure(source_weights(ranking), "Learned weight")


def rounds_figure(ranking: Ranking, learner: PULearner, exact: bool = False) -> go.Figure:
    names = ranking.task.dataset.genes["name"].to_numpy()
    return iteration_figure(learner.trace_, kernel_of(ranking.task, ranking.settings), names, exact)
