"""Showing figures and tables, and saving them. Files are made only when clicked."""

import re
from collections.abc import Callable, Iterable, Mapping
from contextvars import copy_context
from functools import partial
from typing import Any

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from pucore import progress
from pucore.evaluation.track_record import MATCH, NOT_WRONG
from pucore.formats.export import table_bytes
from pucore.formats.papers import paper_address
from pucore.tasks.leads import LEADS
from pucore.tasks.method import SHARES
from pucore.wording import count, probability_in_words

LEAD_TITLES = {kind: lead.title for kind, lead in LEADS.items()}
_TABLE_FORMATS = {"xlsx": "Excel", "csv": "CSV", "tsv": "TSV"}

_ROW_PIXELS, _HEADING_PIXELS = 27, 36
#: In a table's font: an average letter, a digit or capital, and a cell's margins.
_LETTER, _DIGIT, _MARGINS = 5.6, 7.6, 20


def chart(figure: go.Figure, name: str, **options: Any) -> Any:
    """`name` is unique on the page, and names the picture that the camera button saves."""
    picture = {"format": st.session_state.get("picture_format", "PNG").lower(), "filename": name}
    config = {
        "displaylogo": False,
        "modeBarButtons": [["toImage", "resetScale2d"]],
        "toImageButtonOptions": picture | {"scale": 2},
    }
    return st.plotly_chart(figure, key=name, config=config | options.pop("config", {}), **options)


def picture_format_control() -> None:
    st.segmented_control(
        "A figure's camera button saves",
        ("PNG", "SVG"),
        default="PNG",
        required=True,
        key="picture_format",
        persist_state="session",
    )


def download(label: str, make: Callable[[], bytes | str], stem: str, suffix: str) -> None:
    name = f"{re.sub(r'[^A-Za-z0-9]+', '-', stem).strip('-')[:80] or 'pucore'}.{suffix}"
    # The click is served on another thread, which must know whose data this is.
    context = copy_context()

    def made() -> bytes | str:
        with progress.listening(None):
            return make()

    st.download_button(
        label,
        lambda: context.copy().run(made),
        name,
        on_click="ignore",
        key=f"download {label} {stem}",
    )


def table_downloads(make: Callable[[], pd.DataFrame], stem: str) -> None:
    def made(suffix: str) -> bytes:
        return table_bytes(make(), suffix)

    with st.container(horizontal=True):
        for suffix, label in _TABLE_FORMATS.items():
            download(label, partial(made, suffix), stem, suffix)


def compact(table: pd.DataFrame, columns: Mapping[str, Any], rows: int) -> dict[str, Any]:
    """Options of `st.dataframe` for low rows, of which so many are in view."""
    return {
        "row_height": _ROW_PIXELS,
        "placeholder": "",
        "column_config": dict(columns),
        "hide_index": True,
        "height": "content" if len(table) <= rows else _ROW_PIXELS * rows + _HEADING_PIXELS,
    }


def chosen_row(
    table: pd.DataFrame, columns: Mapping[str, Any], key: str, rows: int = 12
) -> pd.Series:
    """Show the `columns` of a table that has rows. Returns the ticked row, or else the first.

    Give it every row: a click on a heading sorts only those that the browser has.
    """
    # The index and the first two columns say which row is which.
    content = int(pd.util.hash_pandas_object(table[list(columns)[:2]]).cumsum().sum())
    ticked = st.dataframe(
        table[list(columns)],
        **compact(table, columns, rows),
        lazy=False,
        on_select="rerun",
        selection_mode="single-row",
        # Row numbers mean other things once the rows change, so the tick must not carry over.
        key=f"{key} {content}",
    ).selection.rows
    return table.iloc[ticked[0] if ticked else 0]


def fitted(texts: pd.Series, most: int = 400) -> int:
    """The width of a column that shows all of these, up to the `most` pixels."""
    texts = texts.astype("str").fillna("")
    widths = _LETTER * texts.str.len() + (_DIGIT - _LETTER) * texts.str.count("[A-Z0-9]")
    return round(min(max([30, *widths]) + _MARGINS, most))


def number_column(title: str, numbers: pd.Series, unit: str = "", **options: Any) -> Any:
    """Of whole numbers, and wide enough for the largest."""
    width = fitted(pd.Series([title, f"{max([0, *numbers.dropna()]):,.0f}{unit}{unit}"]))
    return st.column_config.NumberColumn(title, format=f"%,.0f{unit}", width=width, **options)


def has_values(column: pd.Series | None) -> bool:
    return column is not None and bool((column.notna() & (column.astype("str") != "")).any())


def save_table(table: pd.DataFrame, stem: str) -> None:
    with st.popover("Save table", icon=":material/download:"):
        table_downloads(lambda: table, stem)


def share_columns(table: pd.DataFrame) -> dict[str, Any]:
    """The probability with its gain; for rows without one the match; and failing that the score."""
    has = table.reindex(columns=list(SHARES)).notna()
    bar = partial(st.column_config.ProgressColumn, min_value=0, max_value=1, width=105)
    columns: dict[str, Any] = {}
    if has["probability"].any():
        about = probability_help(table.attrs["horizon"])
        columns["probability"] = bar("Probability", format="%.2f", help=about)
        columns["gain"] = number_column(
            "Gain", table["gain"], "×", help="How many times that of any gene."
        )
    if (has["match"] & ~has["probability"]).any():
        columns["match"] = bar("Match", format="%.2f", help=MATCH)
    score = st.column_config.NumberColumn(
        "Score", format="%.2f", width=60, help="Higher is more likely."
    )
    return columns or {"score": score}


def probability_help(horizon: str) -> str:
    learned = "It is learned from equally strong candidates of the past."
    return f"{probability_in_words(horizon)} {learned} {NOT_WRONG}"


def papers_column() -> Any:
    about = "The papers that name it together with a known gene. With none, the question is open."
    return st.column_config.NumberColumn("Shared papers", format="%,d", width=100, help=about)


def linked_papers(table: pd.DataFrame) -> tuple[pd.DataFrame, dict[str, Any]]:
    """The table with addresses for its `papers`, and their column if there are any."""
    if "papers" not in table or not (table["papers"] != "").any():
        return table, {}
    column = st.column_config.LinkColumn("Papers", display_text="PubMed", width=75)
    return table.assign(papers=[paper_address(p) for p in table["papers"]]), {"papers": column}


def paper_link(papers: str) -> str:
    """In Markdown. Empty without any."""
    address = paper_address(papers)
    return f"[{count(papers.count('|') + 1, 'paper')}]({address})" if address else ""


def lead_meanings(kinds: Iterable[str] = LEADS) -> str:
    return "\n".join(f"- **{LEADS[kind].title}**: {LEADS[kind].meaning}" for kind in kinds)


def lead_column() -> Any:
    return st.column_config.TextColumn("Lead", width=102, help=lead_meanings())


def aspect_in_words(aspect: str) -> str:
    """Such as "Function" for molecular_function."""
    return aspect.rpartition("_")[2].capitalize()
