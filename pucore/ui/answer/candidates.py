"""The table of candidates: search, filters, downloads, and a closer look at one gene."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from pucore.api.report import result_report
from pucore.api.result import Result
from pucore.auto.evidence import evidence
from pucore.datasets.gene_ids import database_name, gene_addresses
from pucore.regulation.predict import SIGN_WORDS
from pucore.tasks.ranking import TITLES
from pucore.ui.runtime.markdown import plain
from pucore.ui.runtime.shell import link_to
from pucore.ui.widgets import url
from pucore.ui.widgets.display import (
    aspect_in_words,
    chosen_row,
    download,
    picture_format_control,
    table_downloads,
)
from pucore.wording import count

#: Working out the evidence of every candidate would take seconds.
_MOST_EXPLAINED = 200
#: Whole descriptions of the others would double what each answer sends.
_SHORT_DESCRIPTION = 50
_columns = st.column_config
#: Each filter's field, by its name in the link.
_FILTERS = {"predicted": "above_cut", "unknown_function": "unknown_only"}


def show_candidates(result: Result, columns: Mapping[str, Any]) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        result = _filtered(result)
        _downloads(result)
    shown = result.table(explained=_MOST_EXPLAINED)
    if shown.empty:
        st.info("No candidate matches. Clear the search or a filter.")
        return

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
    cut_short = "evidence" in shown and len(shown) > _MOST_EXPLAINED
    st.caption(
        f"{count(len(shown), 'candidate')}. Tick a row for a closer look."
        + (f" The table says why for the best {_MOST_EXPLAINED}." if cut_short else "")
    )


def _filtered(result: Result) -> Result:
    aspect = result.task.aspect
    search = url.search_box("Search candidates", "search", "Search genes")
    chosen = url.choices(
        "Show only",
        "only",
        {key: TITLES[name] for key, name in _FILTERS.items() if key == "predicted" or aspect},
        (),
        st.pills,
        selection_mode="multi",
        label_visibility="collapsed",
    )
    return result.filtered(search=search, **{_FILTERS[key]: True for key in chosen})


def _downloads(result: Result) -> None:
    stem = f"{result.task.title} {result.settings.method_name}"
    with st.popover("Save", icon=":material/download:"):
        st.caption("The table, as searched and filtered, best first")
        table_downloads(result.table, stem)
        st.caption("Figures, table, methods and how to reproduce them, in one file")
        download("Report", lambda: result_report(result), stem, "html")
        picture_format_control()


def _column_config(result: Result, table: pd.DataFrame, extra: Mapping[str, Any]) -> dict[str, Any]:
    score = _columns.NumberColumn("Score", format="%.2f", width=60, help="Higher is more likely.")
    config = {
        "rank": _columns.NumberColumn("#", width=38, help="Its place before any filter."),
        "name": _columns.TextColumn("Gene", width=82),
        "probability": _columns.ProgressColumn(
            "Probability", format="%.2f", min_value=0, max_value=1, width=90
        ),
        **({} if "probability" in table else {"score": score}),
        **extra,
        "status": _columns.TextColumn(
            aspect_in_words(result.task.aspect),
            width=76,
            help="Unknown: the gene has no term at all in this aspect of GO.",
        ),
        "link": _columns.LinkColumn(
            database_name(result.task.dataset), display_text="open", width=52
        ),
        "evidence": _columns.TextColumn("Why", width=175, help="The known genes that count most."),
        "description": _columns.TextColumn("Description", width=520),
        "took_as_negative": _columns.CheckboxColumn(
            "Taken as negative",
            help="The method trained against this gene, which lowers its score.",
        ),
        "gene": _columns.TextColumn("Id"),
    }
    return {name: column for name, column in config.items() if name in table}


def gene_details(result: Result, row: int) -> None:
    gene = result.task.dataset.genes.iloc[row]
    with st.container(border=True):
        st.markdown(f"**{plain(gene['name'])}** &nbsp;{plain(gene['description'])}")
        if result.has_evidence:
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
