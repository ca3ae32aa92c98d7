"""The tab on how a method learned."""

import streamlit as st

from pucore.api.result import Result
from pucore.auto.scoring import suggested_cut
from pucore.figures.iteration import MOST_UNLABELED, SLICE_NOTE, shown_rounds
from pucore.figures.ranking import rounds_figure, trace_panels, weights_figure
from pucore.learners.base import PULearner
from pucore.ui.runtime.markdown import plain
from pucore.ui.widgets import url
from pucore.ui.widgets.display import chart

_EXACT = "Each gene sits at its true decision value, so here the genes move and the boundary stays."


def show_learning(result: Result) -> None:
    if learner := result.scores.learner:
        _show_iteration(result, learner)
        return
    if result.settings.method.learns_weights:
        _show_what_auto_learned(result)
        return
    method = result.settings.method
    st.markdown(f"{method.idea} It assumes: {method.assumption[0].lower()}{method.assumption[1:]}")


def _show_iteration(result: Result, learner: PULearner) -> None:
    trace, picture = learner.trace_, st.container()
    exact = url.toggle("Exact view", "exact", help=_EXACT)
    with picture:
        chart(rounds_figure(result, learner, exact), "iteration")
    remarks = [_EXACT if exact else SLICE_NOTE]
    if (shown := len(shown_rounds(trace))) < len(trace.rounds):
        remarks.append(f"{shown} of the {len(trace.rounds)} rounds are drawn.")
    if len(trace.unlabeled) > MOST_UNLABELED:
        remarks.append(f"A sample of {MOST_UNLABELED:,} unlabeled genes is drawn.")
    remarks += result.scores.notes[:1] if result.task.dataset.is_large else ()
    st.caption(plain(" ".join(remarks)))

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


def _show_what_auto_learned(result: Result) -> None:
    st.markdown(
        "Auto scores each gene by its similarity to the known genes. It tries this on the known "
        "genes themselves, hiding one at a time, and so learns how much each source is worth."
    )
    chart(weights_figure(result), "source-weights", width=620)
    if result.scores.model.data_score is not None:
        st.markdown(
            "It then reads each candidate's **own annotations**: whether it has this term "
            "electronically, a broader term, or terms that go with this one."
        )
    if result.scores.probability is not None:
        st.markdown("Last, the **track record** turns each score into a probability.")
    cut = suggested_cut(result)
    if share := cut.probability or cut.match:
        st.markdown(
            f"The suggested cut is a {'probability' if cut.probability else 'match'} of "
            f"**{share:.2f}**. It balances missed genes against wrong ones."
        )
    else:
        st.markdown(
            f"The suggested cut is a score of **{cut.score:.2f}**. There is no probability, "
            "because calibrating one takes many terms or regulators."
        )
