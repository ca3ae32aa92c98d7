"""Pinning a result, and comparing the current one with it."""

from dataclasses import replace

import pandas as pd
import streamlit as st

from pucore.figures.curves import pr_figure
from pucore.ranking.comparison import changed_choices, rank_changes
from pucore.ranking.result import Result
from pucore.ui.charts import chart
from pucore.ui.results import held_out_of

_TOP = 50


def pinned_for(result: Result) -> Result | None:
    pinned = st.session_state.get(f"pinned {result.task.kind}")
    if pinned is None or pinned.task.dataset != result.task.dataset:
        return None
    return replace(pinned, filters=result.filters)


def pin_button(result: Result) -> None:
    pinned = pinned_for(result)
    same = bool(
        pinned and (pinned.task.digest, pinned.settings) == (result.task.digest, result.settings)
    )
    st.button(
        "Pinned" if same else "Pin this run",
        icon=":material/keep:",
        disabled=same,
        on_click=st.session_state.update,
        args=({f"pinned {result.task.kind}": result},),
        help="Keep this result, change a control, and open Compare.",
    )


def show_comparison(current: Result) -> None:
    pinned = pinned_for(current)
    if pinned is None or (changes := changed_choices(pinned, current)).empty:
        first = "Press **Pin this run**, then change" if pinned is None else "Now change"
        st.info(f"{first} a control. This tab will show what the change did.")
        return
    genes, measures = st.columns([3, 2], gap="medium")
    with genes:
        st.markdown("**What you changed**")
        st.dataframe(changes)
        ranks = rank_changes(pinned, current, _TOP)
        shared = (ranks[["pinned", "current"]] <= _TOP).fillna(False).all(axis="columns").sum()
        st.markdown(
            f"**{shared} of the top {min(_TOP, len(current.candidates))} candidates are the same**"
        )
        titles = {
            "name": "Gene",
            "pinned": "Pinned rank",
            "current": "Current rank",
            "description": "Description",
        }
        st.dataframe(
            ranks, column_order=list(titles), column_config=titles, hide_index=True, height=320
        )
    with measures:
        st.markdown("**On held-out genes**")
        tests = {"Pinned": held_out_of(pinned), "Current": held_out_of(current)}
        rows = {
            name: {
                "Right in the top 20": str(test.right_in_top(20)),
                "Precision": f"{test.precision:.0%}" if test.predicted.any() else "–",
                "Recall": f"{test.recall:.0%}",
                "F1": f"{test.f1:.2f}",
                "Average precision": f"{test.ap:.2f}",
            }
            for name, test in tests.items()
        }
        st.dataframe(pd.DataFrame(rows))
        chart(pr_figure(tests), "compared-precision-recall")
