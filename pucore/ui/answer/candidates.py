"""The table of candidates: search, filters, downloads, and a closer look at one gene."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from pucore.api.result import Result
from pucore.auto.evidence import evidence
from pucore.datasets.gene_ids import database_name, gene_addresses
from pucore.evaluation.track_record import MATCH, track_record
from pucore.installation import imported
from pucore.regulation.predict import SIGN_WORDS
from pucore.tasks.leads import LEADS
from pucore.tasks.method import ANNOTATIONS
from pucore.tasks.popularity import tells_little_studied
from pucore.tasks.ranking import titles_for
from pucore.tasks.track_record import TOP
from pucore.ui.runtime.markdown import plain
from pucore.ui.runtime.shell import link_to
from pucore.ui.widgets import url
from pucore.ui.widgets.controls import lead_control
from pucore.ui.widgets.display import (
    LEAD_TITLES,
    aspect_in_words,
    chosen_row,
    download,
    lead_column,
    paper_link,
    picture_format_control,
    share_columns,
    table_downloads,
)
from pucore.wording import count, percent

#: Working out the evidence of every candidate would take seconds.
_MOST_EXPLAINED = 200
#: Whole descriptions of the others would double what each answer sends.
_SHORT_DESCRIPTION = 50
_LITTLE_STUDIED = " among the third of genes with the fewest annotations"
_columns = st.column_config
#: Each filter's field, by its name in the link.
_FILTERS = {
    "predicted": "above_cut",
    "unknown_function": "unknown_only",
    "little_studied": "little_studied",
}


def show_candidates(result: Result, columns: Mapping[str, Any]) -> Result:
    """Returns the result as the visitor has filtered it."""
    toolbar = st.container(horizontal=True, vertical_alignment="center")
    body, footer = st.container(), st.container(horizontal=True, vertical_alignment="center")
    with footer:
        about = "Near-identical proteins share one row, marked with +. Tick it to see them all."
        fold = result.task.dataset.has("hits") and url.toggle(
            "Fold copies", "fold", True, help=about
        )
    with toolbar:
        result = filtered_by_link(result).filtered(fold_copies=fold)
        _downloads(result)
    with body:
        _show_table(result, columns)
    if total := len(result.candidates):
        cut_short = result.has_evidence and total > _MOST_EXPLAINED
        among = _LITTLE_STUDIED * result.filters.little_studied
        footer.caption(
            f"{count(total, 'candidate')}{among}. Tick a row for a closer look."
            + (f" The table says why for the best {_MOST_EXPLAINED}." if cut_short else ""),
            width="stretch",
        )
    return result


def _show_table(result: Result, columns: Mapping[str, Any]) -> None:
    shown = result.table(explained=_MOST_EXPLAINED)
    if shown.empty:
        st.info("No candidate matches. Clear the search or a filter.")
        return

    if result.filters.fold_copies:
        marks = pd.Series(
            {row: f" +{len(rows)}" for row, rows in result.copies.items()}, dtype="str"
        )
        shown["name"] += marks.reindex(shown.index, fill_value="")
    shown["lead"] = shown["lead"].map(LEAD_TITLES).astype("category")
    if not result.task.positive.any():
        shown = shown.drop(columns="lead")
    if "sign" in shown:
        shown["sign"] = shown["sign"].map(SIGN_WORDS)
    text = shown["description"]
    whole = (np.arange(len(shown)) < _MOST_EXPLAINED) | (text.str.len() <= _SHORT_DESCRIPTION)
    shown = shown.assign(description=text.where(whole, text.str[:_SHORT_DESCRIPTION] + "…"))
    dataset = result.task.dataset
    if dataset.manifest.gene_url:
        shown["link"] = gene_addresses(dataset)[shown.index]
    if "unknown_function" in shown:
        shown["status"] = shown["unknown_function"].map({0: "", 1: "unknown"})
    chosen = chosen_row(shown, _column_config(result, shown, columns), "candidates", rows=7)
    gene_details(result, chosen.name)


def filtered_by_link(result: Result) -> Result:
    """Draws the search box and the filters."""
    offered = {
        "predicted": True,
        "unknown_function": bool(result.task.aspect),
        "little_studied": tells_little_studied(result.task.dataset),
    }
    search = url.search_box("Search candidates", "search", "Search genes")
    chosen = url.choices(
        "Show only",
        "only",
        {key: titles_for(result.task)[name] for key, name in _FILTERS.items() if offered[key]},
        (),
        st.pills,
        selection_mode="multi",
        label_visibility="collapsed",
    )
    switches = {_FILTERS[key]: True for key in chosen}
    return result.filtered(search=search, lead=lead_control(), **switches)


def _downloads(result: Result) -> None:
    stem = f"{result.task.title} {result.settings.method_name}"
    with st.popover("Save", icon=":material/download:"):
        st.caption("The table, as searched and filtered, best first")
        table_downloads(result.table, stem)
        st.caption("Figures, table, methods and how to reproduce them, in one file")
        download(
            "Report", lambda: imported("pucore.api.report").result_report(result), stem, "html"
        )
        picture_format_control()


def _column_config(result: Result, table: pd.DataFrame, extra: Mapping[str, Any]) -> dict[str, Any]:
    config = {
        "rank": _columns.NumberColumn("#", width=38, help="Its place before any filter."),
        "name": _columns.TextColumn("Gene", width=82),
        **share_columns(table),
        "lead": lead_column(),
        "evidence": _columns.TextColumn("Why", width=260, help="What counts most for it."),
        **extra,
        "status": _columns.TextColumn(
            aspect_in_words(result.task.aspect),
            width=76,
            help="Unknown: the gene has no term at all of this kind.",
        ),
        "link": _columns.LinkColumn(
            database_name(result.task.dataset), display_text="open", width=52
        ),
        "description": _columns.TextColumn("Description", width=520),
        "took_as_negative": _columns.CheckboxColumn(
            "Taken as negative",
            help="The method trained against this gene, which lowers its score.",
        ),
        "gene": _columns.TextColumn("Id"),
    }
    config.setdefault("match", _columns.NumberColumn("Match", format="%.2f", help=MATCH))
    return {name: column for name, column in config.items() if name in table}


def gene_details(result: Result, row: int) -> None:
    gene = result.task.dataset.genes.iloc[row]
    with st.container(border=True):
        st.markdown(f"**{plain(gene['name'])}** &nbsp;{plain(gene['description'])}")
        show_evidence(result, row)
        if copies := result.copies.get(row):
            _show_copies(result, copies)
        view = "regulators" if result.task.kind == "regulator" else None
        link_to("gene", f"All about {gene['name']}", gene=gene.name, view=view)


def _record_of_kind(result: Result, kind: str) -> str:
    """Only where the record is at hand: no gene's details are to wait for a fit."""
    if result.scores.probability is None or not (tally := track_record(result).by_lead().get(kind)):
        return ""
    return f" Of such leads in a top {TOP}, strong or not, {percent(tally.rate)} were confirmed."


def _show_copies(result: Result, copies: list[int]) -> None:
    genes = result.task.dataset.genes.iloc[copies]
    title = "1 near-identical copy" if len(copies) == 1 else f"{len(copies)} near-identical copies"
    with st.expander(title, expanded=True):
        table = {
            "#": result.ranks[copies],
            "Gene": genes["name"],
            "Description": genes["description"],
        }
        st.dataframe(pd.DataFrame(table), hide_index=True)


def show_evidence(result: Result, row: int) -> None:
    if kind := result.leads[row]:
        lead = LEADS[kind]
        st.markdown(f"**{lead.title}.** {lead.meaning}{_record_of_kind(result, kind)}")
    if not result.has_evidence:
        return
    reasons = evidence(result, row)
    if reasons.empty:
        st.caption("No single known gene stands behind this score.")
        return
    lines = [
        f"- **{'Its annotations' if reason.source == ANNOTATIONS else plain(reason.name)}**: "
        f"{plain(reason.detail)} ({reason.share:.0%} of the support) "
        f"{paper_link(reason.papers)}".strip()
        for reason in reasons.itertuples()
        if reason.share >= 0.005
    ]
    st.markdown("\n".join(["What counts most for it:", *lines]))
