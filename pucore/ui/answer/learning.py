"""How a method learned: a PU learner's rounds, or `auto`'s weights and cut."""

import streamlit as st

from pucore.api.result import Result
from pucore.auto.scoring import suggested_cut
from pucore.figures.iteration import MOST_UNLABELED, SLICE_NOTE, shown_rounds
from pucore.figures.ranking import rounds_figure, weights_figure
from pucore.figures.rounds import trace_panels
from pucore.learners.base import PULearner
from pucore.ui.runtime.markdown import plain
from pucore.ui.widgets import url
from pucore.ui.widgets.display import chart

_EXACT = "Each gene sits at its true decision value, so here the genes move and the boundary stays."


def show_iteration(result: Result, learner: PULearner) -> None:
    trace, picture = learner.trace_, st.container()
    exact = url.toggle("Exact view", "exact", help=_EXACT)
    with picture:
        chart(rounds_figure(result, learner, exact), "iteration")
    remarks = [_EXACT if exact else SLICE_NOTE]
    if (shown := len(shown_rounds(trace))) < len(trace.rounds):
        remarks.append(f"{shown} of the {len(trace.rounds)} rounds are drawn.")
    if len(trace.unlabeled) > MOST_UNLABELED:
        remarks.append(f"A sample of {MOST_UNLABELED:,} unlabeled genes is drawn.")
    st.caption(" ".join(remarks))

    choice = ""
    if trace.validated and trace.chosen is not None:
        choice = (
            f" {trace.rounds[trace.chosen].title} did best on the validation genes and was kept."
        )
    st.markdown(plain(trace.stop_reason + choice))
    with st.container(horizontal=True):
        for name, (title, figure) in trace_panels(learner).items():
            with st.container(width=310):
                st.markdown(f"**{title}**")
                chart(figure, name)


def show_what_auto_learned(result: Result) -> None:
    st.markdown(
        "Auto scores each gene by its similarity to the known genes. It tries this on the known "
        "genes themselves, hiding one at a time, and so learns how much each source is worth."
    )
    chart(weights_figure(result), "source-weights", width=620)
    cut = suggested_cut(result)
    if cut.probability is None:
        st.markdown(
            f"The suggested cut is a score of **{cut.score:.2f}**. There is no probability, "
            "because calibrating one takes many terms or regulators."
        )
    else:
        st.markdown(
            f"The suggested cut is a probability of **{cut.probability:.2f}**. It balances "
            "missed genes against wrong ones."
        )
