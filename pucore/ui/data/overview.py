"""What a dataset holds, where it came from, and what it can be asked."""

from dataclasses import asdict
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from pucore.cache.decorator import cached
from pucore.datasets.archive import export_zip
from pucore.datasets.catalogue import BUNDLED
from pucore.datasets.coverage import coverage
from pucore.datasets.dataset import Dataset
from pucore.datasets.folder import delete_dataset
from pucore.ui.data.saving import is_own
from pucore.ui.runtime import visitor
from pucore.ui.runtime.markdown import plain
from pucore.ui.runtime.queues import compute
from pucore.ui.runtime.shell import link_to
from pucore.ui.widgets.display import download
from pucore.ui.widgets.pickers import use_dataset

_QUESTIONS = (
    ("genes", "gene_list", "Rank genes against your list"),
    ("annotations", "gene_function", "Predict gene function"),
    ("regulators", "regulation", "Predict a regulator's targets"),
)
_CREDITS = {
    "name": "Source",
    "release": "Release",
    "date": "Date",
    "group": "Group of evidence",
    "licence": "Licence",
    "credit": "Credit",
}
_DETAILS = {
    "name": "Source",
    "kind": "Used as",
    "note": "Note",
    "address": "Address",
    "checksum": "SHA-256",
}
_coverage = cached(keep=8)(coverage)


def show_overview(dataset: Dataset) -> None:
    if st.session_state.pop("just_saved", None) == dataset.reference:
        st.success(plain(f"{dataset.name} is ready. {_where_kept()}"))
    with st.container(horizontal=True, vertical_alignment="center"):
        # The buttons are drawn before any table is read, so that a damaged dataset can be deleted.
        heading = st.container()
        download("Download as a zip", partial(export_zip, dataset), dataset.name, "zip")
        if is_own(dataset):
            with st.popover("Delete", icon=":material/delete:"):
                st.write(plain(f"Delete {dataset.name} for good? Your own files are not touched."))
                st.button("Delete this dataset", type="primary", on_click=_delete, args=(dataset,))
    about = filter(None, [dataset.manifest.organism, f"{len(dataset):,} genes"])
    heading.subheader(plain(f"{dataset.name}: {', '.join(about)}"), anchor=False)
    with st.container(horizontal=True):
        for table, page, question in _QUESTIONS:
            if dataset.has(table):
                link_to(page, question, dataset=dataset.reference)
    _show_coverage(dataset)
    if dataset.reference == "yeast":
        st.caption(
            "The bundled yeast is thin in expression, and predictions improve with more. "
            "Add your own on the next tab"
            + ("." if visitor.is_shared() else ", or get current data on the last.")
        )
    if dataset.manifest.labels_from_sequence:
        st.caption(
            "Annotations with the evidence code SEQ were predicted from sequence, not found by "
            "experiment."
        )
    _show_sources(dataset)


def _where_kept() -> str:
    if visitor.is_shared():
        return "Only you can see it, and it is dropped when you leave: download it to keep it."
    return "It is saved on this computer, and in the Dataset menu of every page."


def _show_coverage(dataset: Dataset) -> None:
    table = compute("Counting", lambda: _coverage(dataset))
    columns: dict[str, Any] = {
        "source": "Data",
        "genes": st.column_config.NumberColumn("Genes covered", format="localized", width=110),
        "share": st.column_config.ProgressColumn(
            "Share of all genes", format="%.0f%%", min_value=0, max_value=100
        ),
        "detail": "Size",
    }
    shown = table.assign(share=100 * table["share"])
    st.dataframe(shown, column_config=columns, hide_index=True, height="content")


def _show_sources(dataset: Dataset) -> None:
    if not dataset.manifest.sources:
        return
    st.subheader("Sources, releases and licences", anchor=False)
    if dataset.reference in BUNDLED:
        st.caption("pucore's MIT licence does not cover the data. Credit each source that you use.")
    table = pd.DataFrame(map(asdict, dataset.manifest.sources))
    _wrapped_table(table, _CREDITS)
    with st.expander("Notes, addresses and checksums"):
        _wrapped_table(table, _DETAILS)


def _wrapped_table(table: pd.DataFrame, titles: dict[str, str]) -> None:
    """Unlike a dataframe, this shows long cells whole. It also renders Markdown."""
    filled = table[[column for column in titles if table[column].any()]].drop_duplicates()
    st.table(filled.map(plain).rename(columns=titles), border="horizontal", hide_index=True)


def _delete(dataset: Dataset) -> None:
    assert dataset.folder
    delete_dataset(dataset.folder)
    use_dataset(BUNDLED[0])
