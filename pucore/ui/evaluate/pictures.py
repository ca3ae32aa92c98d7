"""The figures of each experiment, with the controls that change only what is drawn."""

from collections.abc import Callable

import pandas as pd
import streamlit as st

from pucore.evaluation.experiments import known_positives, published, sweep
from pucore.evaluation.experiments.chen import found_by_size
from pucore.evaluation.experiments.findings import Findings, title_of
from pucore.evaluation.tables import ALL, WITHOUT_SIGMA, by_size
from pucore.figures import experiments as figures
from pucore.ui.runtime.markdown import plain
from pucore.ui.widgets import url
from pucore.ui.widgets.display import chart

MEASURES = {"ap": "Average precision", "auroc": "ROC area", "f1": "F1"}
_SCOPES = {ALL: "All regulators", WITHOUT_SIGMA: "Without sigma factors"}
_SHARE = {"range": (-0.02, 1.02), "tickformat": ".0%"}


def chosen_measure() -> str:
    return url.read("measure", "ap", url.one_of("the measure", list(MEASURES)))


def show_pictures(findings: Findings) -> None:
    _PICTURES[findings.request.experiment_name](findings)


def _comparison(findings: Findings) -> None:
    rows = findings.rows
    names = {name: title_of(name) for name in rows["method"].unique()}
    first, *others = names
    left, right = st.columns(2, gap="medium")
    with left:
        measure = url.choice("Measure", "measure", MEASURES, label_visibility="collapsed")
        chart(figures.means_figure(rows, measure, MEASURES[measure]), "method-means")
        st.caption(f"The mean over {findings.kind}s, with its 95% interval.")
    if others:
        with right:
            other = url.choice(
                "Compare with",
                f"{findings.request.experiment_name}.versus",
                {name: f"{names[first]} against {names[name]}" for name in others},
                label_visibility="collapsed",
            )
            chart(figures.paired_figure(rows, measure, other, first), "method-against-method")
            better = f"Above the line, {names[first]} did better."
            st.caption(plain(f"Each point is a {findings.kind}. {better}"))
    if findings.kind == "regulator":
        _pooled(findings)


def _pooled(findings: Findings) -> None:
    curves, top = findings.tables["curves"], findings.tables["top"]
    curves = _in_scope(curves)
    left, right = st.columns(2, gap="medium")
    with left:
        axes = {"title": "Known links found (recall)"}, {"title": "Right (precision)"}
        figure = figures.lines_figure(curves, "x", "precision", *(a | _SHARE for a in axes))
        chart(figure, "precision-recall")
    with right:
        axes = {"title": "Other pairs taken"}, {"title": "Known links found"}
        chart(figures.lines_figure(curves, "x", "true_rate", *(a | _SHARE for a in axes)), "roc")
    scopes = {scope: _SCOPES.get(scope, scope) for scope in top["scope"].unique()}
    key = f"{findings.request.experiment_name}.top"
    scope = url.choice("Known links among the top N, for", key, scopes, width=300)
    axes = {"title": "Top N predicted links"}, {"title": "Known links among them"}
    chart(figures.lines_figure(top[top["scope"] == scope], "depth", "right", *axes), "top-n")


def _sweep(findings: Findings) -> None:
    labels = [parameter.label for parameter in sweep.axes(findings.request)]
    for column, measure in zip(st.columns(2, gap="medium"), ("f1", "ap"), strict=True):
        with column:
            spread = sweep.spread(findings, measure)
            chart(figures.sweep_figure(spread, labels, MEASURES[measure]), f"sweep-{measure}")


def _mean_f1(findings: Findings) -> None:
    chart(figures.groups_figure(by_size(findings.rows), published.MEAN_F1, "Mean F1"), "mean-f1")


def _later(findings: Findings) -> None:
    auroc, found = by_size(findings.rows, "auroc"), found_by_size(findings.rows)
    chart(figures.groups_figure(auroc, published.LATER_AUROC, "Mean ROC area"), "table-5")
    chart(figures.groups_figure(found, pd.DataFrame(), "Genes rightly predicted a term"), "fig-1")


def _known_positives(findings: Findings) -> None:
    rows = _in_scope(findings.rows)
    across = {"title": "Links known", "ticksuffix": "%"}
    for column, measure in zip(st.columns(2), ("pooled_auroc", "pooled_f1"), strict=True):
        with column:
            up = {"title": known_positives.MEASURES[measure]}
            chart(figures.lines_figure(rows, "known", measure, across, up), measure)


def _in_scope(table: pd.DataFrame) -> pd.DataFrame:
    if table["scope"].nunique() == 1:
        return table
    options = {"required": True, "label_visibility": "collapsed"}
    scope = url.choice("Regulators", "scope", _SCOPES, None, st.segmented_control, **options)
    return table[table["scope"] == scope]


_PICTURES: dict[str, Callable[[Findings], None]] = {
    "function": _comparison,
    "targets": _comparison,
    "sweep": _sweep,
    "chen": _mean_f1,
    "chen-later": _later,
    "cerulo": _pooled,
    "known-positives": _known_positives,
    "leak-enlarging": _mean_f1,
    "leak-operons": _pooled,
}
