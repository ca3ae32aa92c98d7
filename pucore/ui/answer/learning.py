"""The tab on how a method learned."""

import re

import streamlit as st

from pucore.api.result import Result
from pucore.auto.scoring import suggested_cut
from pucore.figures.iteration import RoundsMap
from pucore.figures.ranking import trace_panels, weights_figure
from pucore.learners.base import PULearner
from pucore.ui.runtime import link
from pucore.ui.runtime.markdown import plain
from pucore.ui.runtime.queues import compute
from pucore.ui.widgets import url
from pucore.ui.widgets.display import chart
from pucore.ui.widgets.stage import stage

_SWITCH_PIXELS = 46
_PICTURES = {"map": "All genes", "margin": "The margin, by name", "still": "Four panels"}
_STILL = (
    "Steps of this run, after Figures 2 to 5 of Chen et al. 2010. ★ marks the round that is kept."
)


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
    picture = st.container(gap=None)
    with st.container(horizontal=True, vertical_alignment="top"):
        options = {"required": True, "label_visibility": "collapsed"}
        view = url.choice("Picture", "picture", _PICTURES, None, st.segmented_control, **options)
        remarks = st.container()
    with picture:
        rounds = compute("Drawing", lambda: RoundsMap(result, learner, margin=view == "margin"))
        name = re.sub(r"\W+", "-", f"{result.task.title} {result.settings.method_name}")
        if view == "still":
            stage(rounds.still(), {"": _STILL}, f"{name}-still", below=_SWITCH_PIXELS)
        else:
            sentences = {step.name: step.sentence for step in rounds.steps}
            stage(rounds.played(link.current().get("step")), sentences, name, below=_SWITCH_PIXELS)
    trace, notes = learner.trace_, [rounds.note, learner.trace_.stop_reason]
    if len(trace.shown) < len(trace.rounds):
        notes.append(f"{len(trace.shown)} of the {len(trace.rounds)} rounds are drawn.")
    if result.task.aspect and not (result.task.unlabeled | result.task.positive).all():
        notes.append("Genes with no term of this kind are scored, but never taken as negatives.")
    notes += result.scores.notes[:1] if result.task.dataset.is_large else ()
    remarks.caption(plain(" ".join(notes)))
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
    if result.scores.model.model.family.annotations:
        what = "this term electronically, a broader term, or terms that go with this one"
        if result.task.kind == "list":
            what = "the listed genes' terms. They count only as far as some term explains the list"
        st.markdown(f"It then reads each candidate's **own annotations**: whether it has {what}.")
    if result.scores.probability is not None:
        st.markdown(
            "Last, the **track record** turns each score into the probability of being confirmed "
            f"{result.scores.horizon}."
        )
    cut = suggested_cut(result)
    if share := cut.probability or cut.match:
        st.markdown(
            f"The suggested cut is a {'probability' if cut.probability else 'match'} of "
            f"**{share:.2f}**. It balances missed genes against wrong ones."
        )
    else:
        why = "calibrating one takes many terms or regulators"
        if result.task.before and result.task.kind != "list":
            why = "no track record covers scores that your outcomes have moved"
        st.markdown(
            f"The suggested cut is a score of **{cut.score:.2f}**. There is no probability, "
            f"because {why}."
        )
