"""Why a candidate ranks where it does, and what `auto` learned."""

import streamlit as st

from pucore.auto.evidence import evidence
from pucore.auto.scoring import source_weights, suggested_cut
from pucore.auto.tables import has_evidence
from pucore.figures.shares import shares_figure
from pucore.ranking.result import Result
from pucore.ui.charts import chart
from pucore.ui.shell import link_to
from pucore.ui.text import plain


def gene_details(result: Result, row: int) -> None:
    gene = result.task.dataset.genes.iloc[row]
    with st.container(border=True):
        st.markdown(f"**{plain(gene['name'])}** &nbsp;{plain(gene['description'])}")
        if has_evidence(result):
            show_evidence(result, row)
        view = "regulators" if result.task.kind == "regulator" else None
        link_to("gene", f"All about {gene['name']}", gene=gene.name, view=view)


def show_evidence(result: Result, row: int) -> None:
    reasons = evidence(result, row)
    if reasons.empty:
        st.caption("No single known gene stands behind this score.")
        return
    lines = [
        f"- **{plain(reason.name)}**: {plain(reason.detail)} ({reason.share:.0%} of the support)"
        for reason in reasons.itertuples()
    ]
    st.markdown("\n".join(["The known genes that count most for it:", *lines]))


def show_what_auto_learned(result: Result) -> None:
    st.markdown(
        "Auto scores each gene by its similarity to the known genes. It tries this on the known "
        "genes themselves, hiding one at a time, and so learns how much each source is worth."
    )
    chart(shares_figure(source_weights(result), "Learned weight"), "source-weights", width=620)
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
