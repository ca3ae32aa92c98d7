"""The search and the filters of an answer, which its tabs share through the link."""

import streamlit as st

from pucore.api.question import ONLY
from pucore.api.result import Result
from pucore.sources.literature import LITERATURE
from pucore.tasks.popularity import tells_little_studied
from pucore.tasks.ranking import about_left_out, titles_for
from pucore.ui.runtime.markdown import message
from pucore.ui.widgets import url
from pucore.ui.widgets.controls import electronic_toggle, lead_control
from pucore.wording import count


def filtered_by_link(result: Result, searched: bool = True) -> Result:
    """Draw the filters, and the search box if the list can be `searched`."""
    offered = {
        "predicted": True,
        "unknown_function": bool(result.task.aspect),
        "little_studied": tells_little_studied(result.task.dataset),
        "no_paper": result.task.dataset.has(LITERATURE),
    }
    search = url.search_box("Search candidates", "search", "Search genes") if searched else ""
    chosen = url.choices(
        "Show only",
        "only",
        {key: titles_for(result.task)[name] for key, name in ONLY.items() if offered[key]},
        (),
        st.pills,
        selection_mode="multi",
        label_visibility="collapsed",
    )
    switches = {ONLY[key]: True for key in chosen}
    return result.filtered(search=search, lead=lead_control(), **switches)


def show_electronic(result: Result, of_then: bool = False) -> None:
    """Say how many genes have the term electronically, beside the switch that lists them.

    The lists `of_then` may have had some, even if today's has none.
    """
    task, number = result.task, int(result.task.electronic.sum())
    if not (number or result.filters.with_electronic or (of_then and task.labels.electronic.nnz)):
        return
    having = (
        f"{count(number, 'gene')} {'has' if number == 1 else 'have'}" if number else "no gene has"
    )
    said = f"In this release, {having} the term only by electronic annotation (IEA)."
    with st.container(horizontal=True, vertical_alignment="center", width="content"):
        electronic_toggle(task.labels)
        st.caption(message(about_left_out(result.electronic_left_out) or said), width="content")
