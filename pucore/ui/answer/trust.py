"""How well a method finds known genes that were hidden from it."""

import streamlit as st

from pucore.evaluation.held_out import HeldOut
from pucore.figures.plots import pr_figure, roc_figure
from pucore.ui.widgets.display import chart

_BARE = {"showlegend": False, "margin_t": 5}


def show_quality(test: HeldOut, with_roc: bool = False) -> None:
    st.markdown(test.top_counts, help=test.protocol)
    st.caption(test.caveat)
    precision = f"{test.precision:.0%}" if test.predicted.any() else "–"
    with st.container(horizontal=True, gap="small"):
        for label, value, meaning in (
            (
                "Precision",
                precision,
                "Of the held-out genes above the cut, the share that is known.",
            ),
            (
                "Recall",
                f"{test.recall:.0%}",
                "Of the known genes, the share that came above the cut.",
            ),
            ("F1", f"{test.f1:.2f}", "Precision and recall in one number, from 0 to 1."),
        ):
            st.metric(label, value, help=meaning, width="content")
    st.markdown(
        f"Average precision **{test.ap:.2f}**, against {test.chance:.2g} by chance. "
        f"{test.beside_popular}".strip(),
        help="AP: the mean precision at each known gene down the ranking. It needs no cut.",
    )
    chart(pr_figure({"Held out": test}, 210).update_layout(**_BARE), "precision-recall")
    if with_roc:
        st.markdown(f"Area under the ROC curve **{test.auroc:.2f}**, against 0.5 by chance.")
        chart(roc_figure({"Held out": test}, 210).update_layout(**_BARE), "roc")
    st.caption("The dot is this test's cut, the dotted line chance.")
