"""The Shortlist tab: genes to test, the sheet to take to the bench, and its way back."""

from typing import Any

import streamlit as st

from pucore.analysis.shortlist import CONTROLS, PICKS, Shortlist, shortlist
from pucore.api.result import Result
from pucore.errors import InputError
from pucore.tasks.outcomes import count_outcomes, gene_ids
from pucore.tasks.popularity import tells_little_studied
from pucore.ui.answer import notebook
from pucore.ui.answer.filters import filtered_by_link, show_electronic
from pucore.ui.answer.outcomes import outcome_uploader, show_moves
from pucore.ui.answer.results import track_record_of
from pucore.ui.runtime.markdown import plain
from pucore.ui.runtime.queues import FOLLOW_UPS, compute
from pucore.ui.widgets import url
from pucore.ui.widgets.display import (
    LEAD_TITLES,
    compact,
    has_values,
    lead_column,
    number_column,
    papers_column,
    probability_help,
    table_downloads,
)
from pucore.wording import examples

#: Any other gene can be typed.
_OFFERED = 150
_PROBLEM = "shortlist_problem"
_columns = st.column_config


def show_shortlist(result: Result) -> None:
    task, dataset = result.task, result.task.dataset
    if task.before:
        show_moves(result, result.asked or result.settings)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown("Pick among", width="content")
        result = filtered_by_link(result)
    show_electronic(result)
    choices: dict[str, Any] = {}
    with st.container(horizontal=True, vertical_alignment="bottom"):
        for spec in (PICKS, CONTROLS):
            choices[spec.name] = url.parameter(spec, st.number_input, width=135)
        _mark_menu(result, "pin", result.pins, "Always picked")
        _mark_menu(result, "strike", result.strikes, "Never picked")
        with st.container(width="content", gap=None):
            about = "One gene of an operon or of close paralogues, and fewer of a large family."
            if dataset.has("hits") or dataset.has("operons"):
                choices["spread"] = url.toggle("Spread the picks", "spread", True, help=about)
            if tells_little_studied(dataset):
                choices["prefer_little_studied"] = url.toggle("Prefer little studied", "prefer")
    if problem := st.session_state.pop(_PROBLEM, None):
        st.warning(plain(problem))
    choices["pin"] = _still_candidates(result)
    chosen = compute("Picking", lambda: shortlist(result, **choices))
    verdict = st.empty()
    track_record_of(result)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(f"**Yield.** {plain(chosen.summary)}", width="stretch")
        with st.popover("Save the sheet", icon=":material/download:", type="primary"):
            st.caption("With each gene's reason, and an empty column for its outcome")
            tested = sum(count_outcomes(result.outcomes))
            stem = f"{task.title} shortlist" + f" after {tested}" * bool(tested)
            table_downloads(chosen.table_to_save, stem)
        place = st.popover("Bring results back", icon=":material/upload:")
    outcome_uploader(task, place)
    _show_sheet(chosen)
    if warning := compute("Checking", lambda: chosen.warning, FOLLOW_UPS, result.scores.held_out):
        verdict.warning(plain(warning))


def _mark_menu(result: Result, mark: str, ids: tuple[str, ...], hint: str) -> None:
    """Draw the menu that gives genes this mark, which those with these `ids` have now."""
    task = result.task
    offered = task.dataset.genes.index[result.candidates[:_OFFERED]]
    marked = [notebook.unique_name(task, gene) for gene in ids]
    names = dict.fromkeys([*(notebook.unique_name(task, gene) for gene in offered), *marked])

    def changed(typed: list[str]) -> None:
        genes = []
        for text in typed:
            try:
                genes += gene_ids(task.dataset, [text] if text in names else text)
            except InputError as error:
                st.session_state[_PROBLEM] = str(error)
        notebook.set_marked(task, mark, list(dict.fromkeys(genes)))

    options = {"options": list(names), "placeholder": hint, "accept_new_options": True}
    url.control(st.multiselect, mark.capitalize(), mark, marked, changed, **options)


def _still_candidates(result: Result) -> list[str]:
    """An edited list or another release may know a pinned gene, which must not block the rest."""
    task = result.task.without_outcomes
    known = task.dataset.genes.index[task.positive | task.known_negative]
    if settled := [notebook.unique_name(task, gene) for gene in result.pins if gene in known]:
        st.info(plain(f"Pinned, but already known and so not picked: {examples(settled)}."))
    return [gene for gene in result.pins if gene not in known]


def _show_sheet(chosen: Shortlist) -> None:
    table = chosen.table()
    config = {
        "role": _columns.TextColumn("Role", width=112),
        "name": _columns.TextColumn("Gene", width=82),
        "rank": number_column("#", table["rank"], help="Its place before any filter."),
        "probability": _columns.NumberColumn(
            "Probability",
            format="%.2f",
            width=84,
            help=probability_help(chosen.ranking.scores.horizon),
        ),
        "lead": lead_column(),
        "shared_papers": papers_column(),
        "close_paralogues": _columns.TextColumn(
            "Close paralogues",
            width=120,
            help="One of these may cover for the gene, so that only a double knockout shows.",
        ),
        "reason": _columns.TextColumn("Why", width=520),
        "description": _columns.TextColumn("Description", width=520),
    }
    shown = table.assign(role=table["role"].str.capitalize(), lead=table["lead"].map(LEAD_TITLES))
    shown = shown[[name for name in config if has_values(shown.get(name))]]
    st.container(key="sheet").dataframe(shown, **compact(shown, config, rows=30))
    for remark in chosen.remarks:
        st.caption(plain(remark))
