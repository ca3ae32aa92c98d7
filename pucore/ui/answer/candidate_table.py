"""The candidates as the page lists them: short reasons, a mark for each source, no idle column."""

from collections.abc import Mapping
from html import escape
from typing import Any
from urllib.parse import quote

import numpy as np
import pandas as pd
import streamlit as st

from pucore.api.result import Result
from pucore.auto.evidence import brief_evidence
from pucore.figures import style
from pucore.regulation.predict import SIGN_WORDS
from pucore.sources.registry import source_types
from pucore.tasks.leads import backing_sources
from pucore.tasks.ranking import EXPLAINED
from pucore.ui.widgets.display import (
    LEAD_TITLES,
    fitted,
    has_values,
    lead_column,
    number_column,
    papers_column,
    share_columns,
)

#: Working out the evidence of every candidate would take seconds.
MOST_EXPLAINED = 200
#: Whole descriptions of the others would double what each answer sends.
_SHORT_DESCRIPTION = 50
#: A column that is empty in so many rows from the top is left out.
_IN_SIGHT = 50
_MARK_WIDTH = 23
_BACKED_BY = (
    "The sources that each point to known genes more than chance would, as the lead counts them. "
    "All networks count as one, and so do alignments and protein embeddings."
)
_columns = st.column_config


def candidate_table(
    result: Result, extra: Mapping[str, Any]
) -> tuple[pd.DataFrame, dict[str, Any]]:
    """The table, with the `marked` kinds of source of each row, and the columns to show."""
    table = listed_table(result, explained=1)
    if result.filters.fold_copies:
        marks = pd.Series(
            {row: f" +{len(rows)}" for row, rows in result.copies.items()}, dtype="str"
        )
        table["name"] += marks.reindex(table.index, fill_value="")
    table["lead"] = table["lead"].map(LEAD_TITLES).astype("category")
    if "sign" in table:
        table["sign"] = table["sign"].map(SIGN_WORDS)
    text = table["description"]
    whole = (np.arange(len(table)) < MOST_EXPLAINED) | (text.str.len() <= _SHORT_DESCRIPTION)
    table["description"] = text.where(whole, text.str[:_SHORT_DESCRIPTION] + "…")
    reasons = _with_reasons(result, table) if result.has_evidence else {}
    backing = _with_marks(result, table) if result.has_evidence else {}
    top = table.head(_IN_SIGHT)
    config = {
        "rank": number_column("#", top["rank"], help="Its place before any search or filter."),
        "name": _columns.TextColumn("Gene", width=fitted(top["name"], 150)),
        **share_columns(table),
        **reasons,
        "lead": lead_column(),
        **backing,
        "shared_papers": papers_column(),
        **{name: column for name, column in extra.items() if name != "operon"},
        "description": _columns.TextColumn("Description", width=480),
        **extra,
    }
    shown = {name: column for name, column in config.items() if has_values(top.get(name))}
    return table, shown | {"gene": None}


def listed_table(result: Result, explained: int = EXPLAINED) -> pd.DataFrame:
    """Return all that the page lists. Without a limit, a table would have every electronic lead."""
    return result.table(len(result.task.dataset), explained=explained)


def _with_reasons(result: Result, table: pd.DataFrame) -> dict[str, Any]:
    """Add the column of reasons to the table, and return how it is shown."""
    rows = table.index[:MOST_EXPLAINED]
    words = pd.Series(brief_evidence(result, rows), rows, "str")
    table["evidence"] = words.reindex(table.index, fill_value="")
    width = fitted(table["evidence"].head(_IN_SIGHT // 2))
    told = "The known genes that it is most like, and what else counts most for it."
    return {"evidence": _columns.TextColumn("Why", width=width, help=told)}


def _with_marks(result: Result, table: pd.DataFrame) -> dict[str, Any]:
    """Add a mark for each source that the kind of lead counts, and return how they are shown."""
    task, marked = result.task, np.full(len(table), "", object)
    backers = backing_sources(
        task.dataset, task.labels, task.key, result.settings.all_sources(task)
    )
    for source, backed in backers.items():
        marked[backed[table.index]] += f" {source.partition(':')[0]}"
    table["marked"] = pd.Categorical(marked)
    table["sources"] = table["marked"].map(_marks)
    most = max(len(kinds.split()) for kinds in marked[:MOST_EXPLAINED])
    width = max(_MARK_WIDTH * most + 12, 76)
    return {"sources": _columns.ImageColumn("Backed by", width=width, help=_BACKED_BY)}


def marks_legend(table: pd.DataFrame) -> str:
    """In HTML."""
    kinds = dict.fromkeys(" ".join(table["marked"].head(MOST_EXPLAINED)).split())
    entries = (
        f'<span style="white-space:nowrap"><img alt="" src="{_marks(kind)}" '
        f'style="height:22px;vertical-align:-6px">{escape(kind)}</span>'
        for kind in kinds
    )
    return f'<div style="font-size:0.875rem;opacity:0.85">{" &nbsp; ".join(entries)}</div>'


def _marks(kinds: str) -> str:
    """The address of an image."""
    marks = []
    for at, kind in enumerate(kinds.split()):
        colour = source_types()[kind].colour if kind in source_types() else style.PREDICTED
        box = f'x="{at * _MARK_WIDTH + 1}" y="4" width="{_MARK_WIDTH - 3}" height="16" rx="4"'
        marks.append(
            f'<rect {box} fill="#fff"/><rect {box} fill="{colour}" fill-opacity=".35" '
            f'stroke="{colour}"/><text x="{(at + 0.48) * _MARK_WIDTH:.0f}" y="16">'
            f"{escape(kind[:2].title())}</text>"
        )
    svg = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{_MARK_WIDTH * len(marks)}" height="24" '
        f'font-size="10.5" font-family="sans-serif" text-anchor="middle">{"".join(marks)}</svg>'
    )
    return f"data:image/svg+xml,{quote(svg)}" if marks else ""
