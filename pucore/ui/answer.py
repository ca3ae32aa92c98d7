"""The answer to one task, laid out the same for a term, a regulator and a gene list."""

from collections.abc import Callable, Mapping
from typing import Any

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from pucore.auto.tables import has_evidence
from pucore.errors import InputError
from pucore.evaluation.wording import at_chance
from pucore.formats.reading import count
from pucore.ranking.result import Result
from pucore.ui import link, url
from pucore.ui.candidates import show_candidates
from pucore.ui.compare import pin_button, show_comparison
from pucore.ui.evidence import show_what_auto_learned
from pucore.ui.iteration import show_iteration
from pucore.ui.quality import show_quality
from pucore.ui.results import held_out_of
from pucore.ui.text import plain

#: A page's own tabs: by key in the link, the tab's title and what draws it.
Views = Mapping[str, tuple[str, Callable[[], None]]]


def show_answer(
    result: Result,
    table: Callable[[], pd.DataFrame] | None = None,
    columns: Mapping[str, Any] | None = None,
    views: Views | None = None,
) -> None:
    """The summary line and the tabs. Only the open tab is computed. Call it last on a page.

    `table` stands in for `result.table`, to add `columns`.
    """
    verdict = st.empty()
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(_summary(result), width="stretch")
        if not hasattr(result.scores.model, "trace_"):
            st.button(
                "Watch SPE-RNE",
                icon=":material/play_circle:",
                on_click=link.write,
                kwargs={"method": "spe-rne", "view": "learning"},
                help="Run the published method on these genes and see its boundary move.",
            )
        pin_button(result)
    tabs: Views = {
        "candidates": ("Candidates", lambda: _candidates(result, table, columns or {}, verdict)),
        "learning": ("How it learned", lambda: _learning(result)),
        **(views or {}),
        "known": ("Known genes", lambda: _known_genes(result)),
        "compare": ("Compare", lambda: show_comparison(result)),
    }
    key, tab = url.open_tab({key: title for key, (title, _) in tabs.items()})
    with tab:
        tabs[key][1]()


def _summary(result: Result) -> str:
    above = int(result.scores.predicted[result.candidates].sum())
    method, known = result.settings.method, result.task.positive.sum()
    basis = f"**{count(known, 'known gene')}**"
    mates = ", not counting operon mates" if result.filters.hide_operon_mates else ""
    return (
        f"From {basis if method.supervised else 'expression alone'}, {method.title} puts "
        f"**{count(above, 'candidate')}** above its cut{mates}."
    )


def _candidates(
    result: Result,
    table: Callable[[], pd.DataFrame] | None,
    columns: Mapping[str, Any],
    verdict: DeltaGenerator,
) -> None:
    listing, trust = st.columns([7, 3], gap="medium")
    with listing:
        show_candidates(result, (table or result.table)(), columns)
        for note in result.scores.notes:
            st.caption(plain(note))
    with trust:
        st.markdown("**How far to trust it**")
        try:
            test = held_out_of(result)
        except InputError as error:
            st.info(plain(error))
            return
        show_quality(test, with_roc=result.task.kind == "regulator")
    if not test.beats_chance:
        verdict.warning(at_chance(test, result.task.kind))


def _learning(result: Result) -> None:
    if hasattr(result.scores.model, "trace_"):
        show_iteration(result)
        return
    if has_evidence(result):
        show_what_auto_learned(result)
        return
    method = result.settings.method
    st.markdown(f"{method.idea} It assumes: {method.assumption[0].lower()}{method.assumption[1:]}")


def _known_genes(result: Result) -> None:
    table = result.table(include_known=True)
    if not result.settings.method.supervised:
        st.caption("This method was not told which genes are known.")
    elif result.scores.held_out:
        st.caption("Each was scored with its own label hidden, so the lowest fit the others least.")
    else:
        st.caption("The method learned from these genes, which flatters their scores.")
    score = st.column_config.NumberColumn("Score", format="%.2f")
    titles: dict[str, Any] = {
        "name": "Gene",
        "gene": "Id",
        "score": score,
        "description": "Description",
    }
    st.dataframe(
        table[table["known"] == 1], column_order=list(titles), column_config=titles, hide_index=True
    )
