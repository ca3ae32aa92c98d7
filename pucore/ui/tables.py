"""What tables on pages share: ticking a row for a closer look, saving, and common columns."""

from collections.abc import Mapping
from typing import Any

import pandas as pd
import streamlit as st

from pucore.ui.downloads import table_downloads

_ROW_PIXELS = 35


def chosen_row(
    table: pd.DataFrame, columns: Mapping[str, Any], key: str, rows: int = 9
) -> pd.Series:
    """Show the `columns` of a table that has rows. Returns the ticked row, or else the first.

    Give it every row: a click on a heading sorts only those that the browser has.
    """
    # The index and the first two columns say which row is which.
    content = int(pd.util.hash_pandas_object(table[list(columns)[:2]]).cumsum().sum())
    ticked = st.dataframe(
        table[list(columns)],
        column_config=dict(columns),
        hide_index=True,
        lazy=False,
        height="content" if len(table) <= rows else _ROW_PIXELS * (rows + 1),
        on_select="rerun",
        selection_mode="single-row",
        # Row numbers mean other things once the rows change, so the tick must not carry over.
        key=f"{key} {content}",
    ).selection.rows
    return table.iloc[ticked[0] if ticked else 0]


def save_table(table: pd.DataFrame, stem: str) -> None:
    with st.popover("Save table", icon=":material/download:"):
        table_downloads(lambda: table, stem)


def probability_column(table: pd.DataFrame) -> dict[str, Any]:
    """The probability as a bar or, where there is none, the score."""
    if table["probability"].isna().all() and table["score"].notna().any():
        return {"score": st.column_config.NumberColumn("Score", format="%.2f", width=70)}
    bar = st.column_config.ProgressColumn(
        "Probability", format="%.2f", min_value=0, max_value=1, width=120
    )
    return {"probability": bar}


def aspect_in_words(aspect: str) -> str:
    """Such as "Function" for molecular_function."""
    return aspect.rpartition("_")[2].capitalize()
