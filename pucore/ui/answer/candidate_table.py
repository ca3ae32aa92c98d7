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
from pucore.sources.registry import SOURCE_TYPES
from pucore.ui.widgets.display import (
    LEAD_TITLES,
    fitted,
    has_values,
    lead_column,
    number_column,
    share_columns,
)

#: Working out the evidence of every candidate would take seconds.
MOST_EXPLAINED = 200
#: Whole descriptions of the others would double what each answer sends.
_SHORT_DESCRIPTION = 50
#: A column that is empty in so many rows from the top is left out.
_IN_SIGHT = 50
_MARK_WIDTH, _MOST_MARKS = 23, 4
_columns = st.column_config


def candidate_table(
    result: Result, extra: Mapping[str, Any]
) -> tuple[pd.DataFrame, dict[str, Any]]:
    """The table, with the `marked` kinds of source of each row, and the columns to show."""
    table = result.table(explained=1)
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
    top = table.head(_IN_SIGHT)
    config = {
        "rank": number_column("#", top["rank"], help="Its place before any filter."),
        "name": _columns.TextColumn("Gene", width=fitted(top["name"], 150)),
        **share_columns(table),
        **reasons,
        "lead": lead_column(),
        **{name: column for name, column in extra.items() if name != "operon"},
        "description": _columns.TextColumn("Description", width=480),
        **extra,
    }
    shown = {name: column for name, column in config.items() if has_values(top.get(name))}
    return table, shown | {"gene": None}


def _with_reasons(result: Result, table: pd.DataFrame) -> dict[str, Any]:
    """Adds their columns to the table."""
    rows = table.index[:MOST_EXPLAINED]
    words, kinds = zip(*brief_evidence(result, rows), strict=True)
    marked = pd.Series([" ".join(own[:_MOST_MARKS]) for own in kinds], rows, "str")
    table["evidence"] = pd.Series(words, rows, "str").reindex(table.index, fill_value="")
    table["marked"] = marked.reindex(table.index, fill_value="")
    table["sources"] = table["marked"].astype("category").map(_marks)
    most = min(max(map(len, kinds[:_IN_SIGHT])), _MOST_MARKS)
    width = fitted(table["evidence"].head(_IN_SIGHT // 2))
    return {
        "sources": _columns.ImageColumn("From", width=max(_MARK_WIDTH * most + 12, 50)),
        "evidence": _columns.TextColumn("Why", width=width, help="What counts most for it."),
    }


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
        colour = SOURCE_TYPES[kind].colour if kind in SOURCE_TYPES else style.PREDICTED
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
