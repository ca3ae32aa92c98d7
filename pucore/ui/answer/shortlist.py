"""The Shortlist tab: genes to test, the sheet to take to the bench, and its way back."""

from typing import Any

import streamlit as st

from pucore.analysis.shortlist import CONTROLS, PICKS, Shortlist, shortlist
from pucore.api.result import Result
from pucore.datasets.gene_ids import gene_matcher
from pucore.tasks.popularity import tells_little_studied
from pucore.ui.answer.candidates import filtered_by_link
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
    table_downloads,
)

#: Any other gene can be typed.
_OFFERED = 150
_columns = st.column_config


def show_shortlist(result: Result) -> None:
    task, dataset = result.task, result.task.dataset
    if task.before:
        show_moves(result, result.asked or result.settings)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown("Pick among", width="content")
        result = filtered_by_link(result)
    choices: dict[str, Any] = {}
    with st.container(horizontal=True, vertical_alignment="bottom"):
        for spec in (PICKS, CONTROLS):
            choices[spec.name] = url.parameter(spec, st.number_input, width=135)
        choices["pin"] = _genes(result, "Pin", "pin", "Always picked")
        choices["strike"] = _genes(result, "Strike", "strike", "Never picked")
        with st.container(width="content", gap=None):
            about = "One gene of an operon or of close paralogues, and fewer of a large family."
            if dataset.has("hits") or dataset.has("operons"):
                choices["spread"] = url.toggle("Spread the picks", "spread", True, help=about)
            if tells_little_studied(dataset):
                choices["prefer_little_studied"] = url.toggle("Prefer little studied", "prefer")
    chosen = compute("Picking", lambda: shortlist(result, **choices))
    verdict = st.empty()
    track_record_of(result)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(f"**Yield.** {plain(chosen.summary)}", width="stretch")
        with st.popover("Save the sheet", icon=":material/download:", type="primary"):
            st.caption("With each gene's reason, and an empty column for its outcome")
            tested = (task.confirmed | task.refuted).sum()
            stem = f"{task.title} shortlist" + f" after {tested}" * bool(tested)
            table_downloads(chosen.table, stem)
        place = st.popover("Bring results back", icon=":material/upload:")
    outcome_uploader(task, place)
    _show_sheet(chosen)
    if warning := compute("Checking", lambda: chosen.warning, FOLLOW_UPS, result.scores.held_out):
        verdict.warning(plain(warning))


def _genes(result: Result, label: str, key: str, hint: str) -> list[str]:
    """In the link, unless they would give away a list."""
    task, matcher = result.task, gene_matcher(result.task.dataset)
    genes = task.dataset.genes["name"].iloc[result.candidates[:_OFFERED]]
    names = [name if matcher.match(name).gene == gene else gene for gene, name in genes.items()]
    options: dict[str, Any] = {"placeholder": hint, "accept_new_options": True}
    if task.kind == "list":
        own = f"{key} {task.stated.digest}"
        return st.multiselect(label, names, key=own, persist_state="session", **options)

    def parse(text: str) -> list[str]:
        return [name for name in text.split("|") if name]

    options["options"] = list(dict.fromkeys([*names, *url.read(key, list[str](), parse)]))
    return url.bound(st.multiselect, label, key, [], parse, **options)


def _show_sheet(chosen: Shortlist) -> None:
    table = chosen.table()
    config = {
        "role": _columns.TextColumn("Role", width=112),
        "name": _columns.TextColumn("Gene", width=82),
        "rank": number_column("#", table["rank"], help="Its place among all candidates."),
        "probability": _columns.NumberColumn("Probability", format="≥ %.2f", width=78),
        "lead": lead_column(),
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
    st.dataframe(shown, **compact(shown, config, rows=30))
    for remark in chosen.remarks:
        st.caption(plain(remark))
