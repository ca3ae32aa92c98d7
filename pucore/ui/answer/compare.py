"""Pinned runs side by side, and the present one where there is room."""

from dataclasses import replace
from string import ascii_uppercase
from typing import Any

import pandas as pd
import streamlit as st

from pucore.analysis.comparison import differing_choices, rank_changes, run_names
from pucore.api.result import Result
from pucore.errors import InputError
from pucore.evaluation.held_out import HeldOut
from pucore.figures.plots import pr_figure
from pucore.records.track_record import TOP
from pucore.ui.answer.results import held_out_of, track_record_of
from pucore.ui.runtime.markdown import plain
from pucore.ui.widgets.display import chart, save_table

MOST_RUNS = 4
_TOP = 50


def pin_button(result: Result) -> None:
    pins = _pins(result)
    same, full = any(_same(one, result) for one in pins), len(pins) >= MOST_RUNS
    st.button(
        "Pinned" if same else "Pin this run",
        icon=":material/keep:",
        disabled=same or full,
        on_click=pins.append,
        args=(result,),
        help=f"{MOST_RUNS} runs are pinned. Let one go on the Compare tab."
        if full
        else "Keep this result, change a control, and open Compare.",
    )


def show_comparison(current: Result) -> None:
    pins = _pins(current)
    runs = [replace(one, filters=current.filters) for one in pins]
    pinned = any(_same(one, current) for one in pins)
    runs = (runs if pinned else [*runs, current])[:MOST_RUNS]
    if len(runs) < 2:
        first = "Now change" if pins else "Press **Pin this run**, then change"
        st.info(f"{first} a control. This tab sets up to {MOST_RUNS} runs side by side.")
        return
    letters = ascii_uppercase[: len(runs)]
    names = [f"{letter}: {name}" for letter, name in zip(letters, run_names(runs), strict=True)]
    with st.container(horizontal=True, vertical_alignment="center"):
        for letter, one in zip(letters, list(pins), strict=False):
            st.button(f"Unpin {letter}", on_click=pins.remove, args=(one,), type="tertiary")
        now = [letter for letter, one in zip(letters, runs, strict=True) if _same(one, current)]
        st.caption(f"{now[0]} is the present run." if now else "Unpin one to see the present run.")
    measures = st.container()
    genes, curves = st.columns([3, 2], gap="medium")
    with genes:
        _compare_ranks(dict(zip(letters, runs, strict=True)), names)
    with measures:
        tests = {name: _tested(run) for name, run in zip(names, runs, strict=True)}
        rows = [_figures(run, test) for run, test in zip(runs, tests.values(), strict=True)]
        table = pd.DataFrame(rows, map(plain, names)).fillna("–").rename_axis("Run")
        st.table(table.reset_index(), border="horizontal", hide_index=True)
        st.caption("Precision, recall, F1 and average precision are of hidden known genes.")
    if drawn := {name[0]: test for name, test in tests.items() if test}:
        with curves:
            chart(pr_figure(drawn, 340), "compared-precision-recall")
    if not (choices := differing_choices(runs)).empty:
        st.markdown("**Every setting that differs**")
        choices = choices.set_axis(list(letters), axis="columns").reset_index(names="Setting")
        st.table(choices.map(plain), border="horizontal", hide_index=True)


def _compare_ranks(runs: dict[str, Result], names: list[str]) -> None:
    ranks = rank_changes(runs, _TOP)
    shared = (ranks[list(runs)] <= _TOP).fillna(False).all(axis="columns").sum()
    top = min(_TOP, *(len(one.candidates) for one in runs.values()))
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(f"**{shared} of the top {top} candidates are the same**", width="stretch")
        titles = dict(zip(runs, names, strict=True))
        save_table(ranks[["name", *runs, "description"]].rename(columns=titles), "compared ranks")
    places = {
        letter: st.column_config.NumberColumn(
            width=56, help=plain(f"Its rank in {name}, if it is a candidate")
        )
        for letter, name in titles.items()
    }
    config: dict[str, Any] = {"name": "Gene", **places, "description": "Description"}
    st.dataframe(
        ranks[list(config)], column_config=config, hide_index=True, height=320, placeholder="–"
    )


def _tested(run: Result) -> HeldOut | None:
    try:
        return held_out_of(run)
    except InputError:
        return None


def _figures(run: Result, test: HeldOut | None) -> dict[str, str]:
    figures = {"Above the cut": f"{run.count_above_cut:,}"}
    if test:
        figures |= {
            "Precision": f"{test.precision:.0%}" if test.predicted.any() else "–",
            "Recall": f"{test.recall:.0%}",
            "F1": f"{test.f1:.2f}",
            "Average precision": f"{test.ap:.2f}",
        }
    record = track_record_of(run)
    for title, tally in record.tallies.items():
        figures[f"Top {TOP} confirmed later: {title.lower()}"] = record.rate_in_words(tally)
    return figures


def _pins(result: Result) -> list[Result]:
    return st.session_state.setdefault(f"pinned {result.task.kind} {hash(result.task.dataset)}", [])


def _same(one: Result, other: Result) -> bool:
    return (one.task.digest, one.settings) == (other.task.digest, other.settings)
