"""Download buttons. Their files are made only when clicked."""

import re
from collections.abc import Callable
from contextvars import copy_context
from functools import partial

import pandas as pd
import streamlit as st

from pucore import progress
from pucore.formats.export import table_bytes

_TABLE_FORMATS = {"xlsx": "Excel", "csv": "CSV", "tsv": "TSV"}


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
