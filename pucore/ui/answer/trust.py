"""How far to trust a list, alone or beside one that was pinned."""

from dataclasses import replace

import pandas as pd
import streamlit as st

from pucore.analysis.comparison import changed_choices, rank_changes
from pucore.api.result import Result
from pucore.evaluation.held_out import HeldOut
from pucore.figures.plots import pr_figure, roc_figure
from pucore.tasks.track_record import TOP
from pucore.ui.answer.results import held_out_of, track_record_of
from pucore.ui.widgets.display import chart
from pucore.wording import percent

_BARE = {"showlegend": False, "margin_t": 5}

_TOP = 50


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
        _compare_records({"Pinned": pinned, "Current": current})
        st.markdown("**Finding hidden known genes**")
        tests = {"Pinned": held_out_of(pinned), "Current": held_out_of(current)}
        rows = {
            name: {
                "Known in the top 20": str(test.right_in_top(20)),
                "Precision": f"{test.precision:.0%}" if test.predicted.any() else "–",
                "Recall": f"{test.recall:.0%}",
                "F1": f"{test.f1:.2f}",
                "Average precision": f"{test.ap:.2f}",
            }
            for name, test in tests.items()
        }
        st.dataframe(pd.DataFrame(rows))
        chart(pr_figure(tests), "compared-precision-recall")


def _compare_records(results: dict[str, Result]) -> None:
    rows: dict[str, dict[str, str]] = {}
    for name, result in results.items():
        tallies = track_record_of(result).tallies
        rows[name] = {title: percent(tally.rate) for title, tally in tallies.items()}
    if any(rows.values()):
        st.markdown(f"**Track record: the share of the top {TOP} that was confirmed later**")
        st.dataframe(pd.DataFrame(rows, dtype="str").fillna("–"))
